% The ISO predicates on atoms that can have several answers.

%! atom_concat(?Start, ?End, ?Whole) is iso
% Whole is Start followed by End; given only Whole, it is split in every way.
atom_concat(Start, End, Whole) :-
    (   var(Start), var(End)
    ->  require_atom_text(Whole),
        sub_atom(Whole, 0, Length, _, Start),
        sub_atom(Whole, Length, _, 0, End)
    ;   concatenate_atoms(Start, End, Whole)
    ).

%! sub_atom(+Atom, ?Before, ?Length, ?After, ?Part) is iso
% Part is the Length characters of Atom that have Before others before them and After after them.
sub_atom(Atom, Before, Length, After, Part) :-
    first_slice(atom, Atom, Before, Length, After, Part, Cursor),
    ( Cursor == [] -> true ; slices(atom, Atom, Before, Length, After, Part, Cursor) ).

slices(Kind, Atom, Before, Length, After, Part, Cursor) :-
    (   next_slice(Atom, Before, Length, After, Part, Cursor, Next)
    ->  (   take_slice(Kind, Atom, Before, Length, After, Part, Cursor)
        ;   slices(Kind, Atom, Before, Length, After, Part, Next)
        )
    ;   take_slice(Kind, Atom, Before, Length, After, Part, Cursor)
    ).
