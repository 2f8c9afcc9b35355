% Machine code hands the unseen branch to the interpreter, which must not undo any older binding.

shape(Term, Shape) :-
    (   Term = pair(Same, Same)
    ->  Shape = twins
    ;   functor(Term, Name, Arity), atom(Name), Arity > 0, Size is Arity + 1, Shape = Name/Size
    ).

heat :- between(1, 4000, _), shape(pair(_, _), _), fail.
heat.

% Fills the interpreter's registers with what would pass for the bottom of the trail.
zeros(_, _, _, _, _, _, _, _) :- atom(a).

late(Old, Shape) :-
    member(Old, [bound, again]),
    zeros(0, 0, 0, 0, 0, 0, 0, 0),
    shape(pair(1, 2), Shape),
    !.

?- heat, late(Old, Shape).
% expect: Old = bound, Shape = pair/3
