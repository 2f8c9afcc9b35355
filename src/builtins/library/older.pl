% Names from Quintus Prolog, GNU Prolog and older versions of SWI-Prolog, for control, terms and
% numbers.

%! otherwise
% Succeeds; it reads well as the last condition of an if-then-else.
otherwise.

%! on_exception(?Catcher, :Goal, :Recovery)
% An older form of catch/3.
on_exception(Catcher, Goal, Recovery) :-
    catch(Goal, Catcher, Recovery).

%! raise_exception(+Ball)
% An older name for throw/1.
raise_exception(Ball) :-
    throw(Ball).

%! catch_with_backtrace(:Goal, ?Catcher, :Recovery)
% The same as catch/3.
catch_with_backtrace(Goal, Catcher, Recovery) :-
    catch(Goal, Catcher, Recovery).

%! unknown(-Old, +New)
% Old is the flag unknown, which is then set to New; trace stands for error.
unknown(Old, New) :-
    current_prolog_flag(unknown, Current),
    ( Current == error -> Old = trace ; Old = Current ),
    ( New == trace -> Value = error ; Value = New ),
    set_prolog_flag(unknown, Value).

%! prolog_flag(?Flag, ?Value)
% An older name for current_prolog_flag/2.
prolog_flag(Flag, Value) :-
    current_prolog_flag(Flag, Value).

%! feature(?Flag, ?Value)
% An older name for current_prolog_flag/2.
feature(Flag, Value) :-
    current_prolog_flag(Flag, Value).

%! set_feature(+Flag, +Value)
% An older name for set_prolog_flag/2.
set_feature(Flag, Value) :-
    set_prolog_flag(Flag, Value).

%! abolish(+Name, +Arity)
% An older form of abolish/1.
abolish(Name, Arity) :-
    abolish(Name/Arity).

%! checklist(:Goal, ?Xs) is meta(1, ?)
% An older name for maplist/2.
checklist(Goal, Xs) :-
    maplist(Goal, Xs).

%! sublist(:Goal, +List, -Included) is meta(1, ?, ?)
% An older name for include/3.
sublist(Goal, List, Included) :-
    include(Goal, List, Included).

%! merge(+Left, +Right, -Merged)
% Merged has all the elements of two sorted lists, in order.
merge(Left, Right, Merged) :-
    require(list, Left),
    require(list, Right),
    merge_sorted(Left, Right, Merged).

merge_sorted(Left, Right, Merged) :-
    (   Left = [X|Xs], Right = [Y|Ys]
    ->  (   X @=< Y
        ->  Merged = [X|Rest],
            merge_sorted(Xs, Right, Rest)
        ;   Merged = [Y|Rest],
            merge_sorted(Left, Ys, Rest)
        )
    ;   append(Left, Right, Merged)
    ).

%! merge_set(+Left, +Right, -Union)
% An older name for ord_union/3.
merge_set(Left, Right, Union) :-
    ord_union(Left, Right, Union).

%! proper_list(@Term)
% An older name for is_list/1.
proper_list(Term) :-
    is_list(Term).

%! list(@Term)
% GNU Prolog's name for is_list/1.
list(Term) :-
    is_list(Term).

%! partial_list(@Term)
% Term is a variable, or a list that ends in one.
partial_list(Term) :-
    skip_list(Term, _, Tail),
    var(Tail).

%! list_or_partial_list(@Term)
% Term is a list, or could become one.
list_or_partial_list(Term) :-
    is_of_type(list_or_partial_list, Term).

%! simple(@Term)
% Term is a variable or atomic.
simple(Term) :-
    \+ compound(Term).

%! text(@Term)
% Term is an atom, a string, or a list of characters or codes.
text(Term) :-
    is_of_type(text, Term).

%! genarg(?Position, +Term, ?Argument)
% Like arg/3, but can give every Position.
genarg(Position, Term, Argument) :-
    require(compound, Term),
    functor(Term, _, Arity),
    between(1, Arity, Position),
    arg(Position, Term, Argument).

%! hash_term(@Term, -Hash)
% An older name for term_hash/2.
hash_term(Term, Hash) :-
    term_hash(Term, Hash).

%! 'C'(?List, ?Head, ?Tail)
% List is [Head|Tail]: the terminal of older grammar rules.
'C'([Head|Tail], Head, Tail).

%! concat(?Start, ?End, ?Whole)
% Like atom_concat/3, but also takes numbers.
concat(Start, End, Whole) :-
    (   nonvar(Start), nonvar(End)
    ->  atomic_concat(Start, End, Whole)
    ;   atom_or_unbound(Start, StartAtom),
        atom_or_unbound(End, EndAtom),
        atom_or_unbound(Whole, WholeAtom),
        atom_concat(StartAtom, EndAtom, WholeAtom)
    ).

atom_or_unbound(Term, Atom) :-
    ( var(Term) -> Atom = Term ; text_atom(Term, Atom) ).

%! atomic_concat(+Start, +End, -Atom)
% Atom is the two atoms or numbers, joined.
atomic_concat(Start, End, Atom) :-
    atomic_list_concat([Start, End], Atom).

%! atom_prefix(+Atom, +Prefix)
% Atom starts with Prefix.
atom_prefix(Atom, Prefix) :-
    require(atom, Prefix),
    sub_atom(Atom, 0, _, _, Prefix).

%! substring(+Text, +Start, +Length, -String)
% String is the Length characters of Text from Start, counting from 1.
substring(Text, Start, Length, String) :-
    Before is Start - 1,
    sub_string(Text, Before, Length, _, String).

%! pow(+Base, +Exponent, -Power)
% Power is Base ^ Exponent, or a float if Exponent is negative.
pow(Base, Exponent, Power) :-
    ( Exponent < 0 -> Power is Base ** Exponent ; Power is Base ^ Exponent ).

%! sqrt(+Number, -Root)
% Root is sqrt(Number).
sqrt(Number, Root) :- Root is sqrt(Number).

%! log(+Number, -Logarithm)
% Logarithm is log(Number).
log(Number, Logarithm) :- Logarithm is log(Number).

%! log10(+Number, -Logarithm)
% Logarithm is log10(Number).
log10(Number, Logarithm) :- Logarithm is log10(Number).

%! sin(+Angle, -Sine)
% Sine is sin(Angle).
sin(Angle, Sine) :- Sine is sin(Angle).

%! cos(+Angle, -Cosine)
% Cosine is cos(Angle).
cos(Angle, Cosine) :- Cosine is cos(Angle).

%! tan(+Angle, -Tangent)
% Tangent is tan(Angle).
tan(Angle, Tangent) :- Tangent is tan(Angle).

%! asin(+Sine, -Angle)
% Angle is asin(Sine).
asin(Sine, Angle) :- Angle is asin(Sine).

%! acos(+Cosine, -Angle)
% Angle is acos(Cosine).
acos(Cosine, Angle) :- Angle is acos(Cosine).

%! atan(+Tangent, -Angle)
% Angle is atan(Tangent).
atan(Tangent, Angle) :- Angle is atan(Tangent).

%! atan2(+Y, +X, -Angle)
% Angle is atan2(Y, X).
atan2(Y, X, Angle) :- Angle is atan2(Y, X).

%! floor(+Number, -Integer)
% Integer is floor(Number).
floor(Number, Integer) :- Integer is floor(Number).

%! ceiling(+Number, -Integer)
% Integer is ceiling(Number).
ceiling(Number, Integer) :- Integer is ceiling(Number).

%! round(+Number, -Integer)
% Integer is round(Number).
round(Number, Integer) :- Integer is round(Number).

%! sign(+Number, -Sign)
% Sign is sign(Number).
sign(Number, Sign) :- Sign is sign(Number).

%! sort(+List)
% GNU Prolog's sort/2 in place, until backtracking.
sort(List) :-
    sort(List, Sorted),
    overwrite_list(List, Sorted).

%! msort(+List)
% GNU Prolog's msort/2 in place, until backtracking.
msort(List) :-
    msort(List, Sorted),
    overwrite_list(List, Sorted).

%! keysort(+Pairs)
% GNU Prolog's keysort/2 in place, until backtracking.
keysort(Pairs) :-
    keysort(Pairs, Sorted),
    overwrite_list(Pairs, Sorted).

overwrite_list(List, Sorted) :-
    (   Sorted = [Head|Tail]
    ->  setarg(1, List, Head),
        setarg(2, List, Tail)
    ;   true
    ).

%! setarg(+Position, +Term, ?Value, +Undo)
% GNU Prolog's setarg/3 if Undo is true, and nb_setarg/3 if it is false.
setarg(Position, Term, Value, Undo) :-
    require(boolean, Undo),
    ( Undo == true -> setarg(Position, Term, Value) ; nb_setarg(Position, Term, Value) ).

%! new_atom(-Atom)
% Atom is made by gensym/2 from term_.
new_atom(Atom) :-
    new_atom(term_, Atom).

%! new_atom(+Prefix, -Atom)
% GNU Prolog's name for gensym/2.
new_atom(Prefix, Atom) :-
    require(atom, Prefix),
    require(var, Atom),
    gensym(Prefix, Atom).

%! call_with_args(:Name)
% GNU Prolog's call/1, where the goal is an atom.
call_with_args(Name) :-
    call(Name).

%! call_with_args(:Name, ?A) is meta(1, ?)
% GNU Prolog's call/2, where the goal is an atom.
call_with_args(Name, A) :-
    call(Name, A).

%! call_with_args(:Name, ?A, ?B) is meta(2, ?, ?)
% GNU Prolog's call/3, where the goal is an atom.
call_with_args(Name, A, B) :-
    call(Name, A, B).

%! call_with_args(:Name, ?A, ?B, ?C) is meta(3, ?, ?, ?)
% GNU Prolog's call/4, where the goal is an atom.
call_with_args(Name, A, B, C) :-
    call(Name, A, B, C).

%! call_with_args(:Name, ?A, ?B, ?C, ?D) is meta(4, ?, ?, ?, ?)
% GNU Prolog's call/5, where the goal is an atom.
call_with_args(Name, A, B, C, D) :-
    call(Name, A, B, C, D).

%! call_with_args(:Name, ?A, ?B, ?C, ?D, ?E) is meta(5, ?, ?, ?, ?, ?)
% GNU Prolog's call/6, where the goal is an atom.
call_with_args(Name, A, B, C, D, E) :-
    call(Name, A, B, C, D, E).

%! call_with_args(:Name, ?A, ?B, ?C, ?D, ?E, ?F) is meta(6, ?, ?, ?, ?, ?, ?)
% GNU Prolog's call/7, where the goal is an atom.
call_with_args(Name, A, B, C, D, E, F) :-
    call(Name, A, B, C, D, E, F).

%! call_with_args(:Name, ?A, ?B, ?C, ?D, ?E, ?F, ?G) is meta(7, ?, ?, ?, ?, ?, ?, ?)
% GNU Prolog's call/8, where the goal is an atom.
call_with_args(Name, A, B, C, D, E, F, G) :-
    call(Name, A, B, C, D, E, F, G).

%! call_with_args(:Name, ?A, ?B, ?C, ?D, ?E, ?F, ?G, ?H) is meta(8, ?, ?, ?, ?, ?, ?, ?, ?)
% GNU Prolog's call/9, where the goal is an atom.
call_with_args(Name, A, B, C, D, E, F, G, H) :-
    call(Name, A, B, C, D, E, F, G, H).

%! call_with_args(:Name, ?A, ?B, ?C, ?D, ?E, ?F, ?G, ?H, ?I) is meta(9, ?, ?, ?, ?, ?, ?, ?, ?, ?)
% GNU Prolog's call/10, where the goal is an atom.
call_with_args(Name, A, B, C, D, E, F, G, H, I) :-
    call(Name, A, B, C, D, E, F, G, H, I).

%! call_with_args(:Name, ?A, ?B, ?C, ?D, ?E, ?F, ?G, ?H, ?I, ?J) is meta(10, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
% GNU Prolog's call/11, where the goal is an atom.
call_with_args(Name, A, B, C, D, E, F, G, H, I, J) :-
    call(Name, A, B, C, D, E, F, G, H, I, J).
