% Looking at terms, beyond what the builtins do.

%! numbervars(?Term)
% Like numbervars/3, starting from 0.
numbervars(Term) :-
    numbervars(Term, 0, _).

%! term_variables(@Term, -Variables, ?Tail)
% Like term_variables/2, but the list ends in Tail.
term_variables(Term, Variables, Tail) :-
    term_variables(Term, Found),
    append(Found, Tail, Variables).

%! ?=(@Left, @Right)
% The terms are identical or cannot unify, so no binding can change how they compare for equality.
?=(Left, Right) :-
    (   Left == Right
    ->  true
    ;   Left \= Right
    ).

%! compound_name_arguments(?Compound, ?Name, ?Arguments)
% Like =../2, for compound terms only.
compound_name_arguments(Compound, Name, Arguments) :-
    (   in_swi_dialect, has_no_arguments(Compound, Name, Arguments, [])
    ->  Arguments = []
    ;   Compound =.. [Name|Arguments],
        require(compound, Compound)
    ).

%! compound_name_arity(?Compound, ?Name, ?Arity)
% Like functor/3, for compound terms only.
compound_name_arity(Compound, Name, Arity) :-
    (   in_swi_dialect, has_no_arguments(Compound, Name, Arity, 0)
    ->  Arity = 0
    ;   functor(Compound, Name, Arity),
        require(compound, Compound)
    ).

% Compound is SWI-Prolog's Name(), or is to be made so.
has_no_arguments(Compound, Name, Given, None) :-
    ( var(Compound) -> Given == None, require(atom, Name) ; true ),
    Compound = '$no_arguments'(Name).

%! sub_term(?Part, @Term)
% Part is Term, or is inside it at any depth.
sub_term(Part, Term) :-
    require(acyclic, Term),
    part_of(Part, Term).

part_of(Term, Term).
part_of(Part, Term) :-
    compound(Term),
    Term =.. [_|Arguments],
    member(Argument, Arguments),
    part_of(Part, Argument).

%! gensym(+Base, -Atom)
% Atom is Base followed by 1, then 2, and so on with each call.
gensym(Base, Atom) :-
    next_serial_number(Base, Number),
    atomic_list_concat([Base, Number], Atom).

%! contains_term(@Part, @Term)
% Part unifies with Term, or with something inside it.
contains_term(Part, Term) :-
    \+ \+ sub_term(Part, Term).

%! duplicate_term(@Term, -Copy)
% Like copy_term/2; setarg/3 on either leaves the other as it was.
duplicate_term(Term, Copy) :-
    findall(Term, true, [Copy]).

%! variant(@Left, @Right)
% Another name for =@=/2.
variant(Left, Right) :-
    Left =@= Right.

%! subsumes_chk(@General, @Specific)
% An older name for subsumes_term/2.
subsumes_chk(General, Specific) :-
    subsumes_term(General, Specific).
