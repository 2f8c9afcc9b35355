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
    Compound =.. [Name|Arguments],
    require(compound, Compound).

%! compound_name_arity(?Compound, ?Name, ?Arity)
% Like functor/3, for compound terms only.
compound_name_arity(Compound, Name, Arity) :-
    functor(Compound, Name, Arity),
    require(compound, Compound).

%! sub_term(?Part, @Term)
% Part is Term, or is inside it at any depth.
sub_term(Term, Term).
sub_term(Part, Term) :-
    compound(Term),
    Term =.. [_|Arguments],
    member(Argument, Arguments),
    sub_term(Part, Argument).

%! gensym(+Base, -Atom)
% Atom is Base followed by 1, then 2, and so on with each call.
gensym(Base, Atom) :-
    next_serial_number(Base, Number),
    atomic_list_concat([Base, Number], Atom).
