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
    \+ unifiable(Left, Right, [_|_]).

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

%! reset_gensym(+Base)
% Has gensym/2 count from 1 again for Base.
reset_gensym(Base) :-
    reset_serial_numbers([Base]).

%! reset_gensym
% Has gensym/2 count from 1 again for every base.
reset_gensym :-
    reset_serial_numbers(all).

%! functor(?Term, ?Name, ?Arity, ?Type)
% As functor/3, where Type is atom, compound, callable or atomic.
functor(Term, Name, Arity, Type) :-
    functor(Term, Name, Arity),
    (   nonvar(Type) -> require(oneof([atom, compound, callable, atomic]), Type), is_of_type(Type, Term)
    ;   compound(Term) -> Type = compound
    ;   atom(Term) -> Type = atom
    ;   Type = atomic
    ).

%! same_term(@Left, @Right)
% The terms are one and the same, so that setarg/3 on either changes both.
same_term(Left, Right) :-
    same_cell(Left, Right).

%! term_size(@Term, -Cells)
% A copy of Term takes that many words of memory.
term_size(Term, Cells) :-
    stored_size(Term, Cells).

%! term_hash(@Term, +Depth, +Range, -Hash)
% Like term_hash/2, looking only Depth levels down (-1 for all); Hash is below Range, unless that is 0.
term_hash(Term, Depth, Range, Hash) :-
    require(integer, Depth),
    require(not_less_than_zero, Range),
    ( Depth < 0 -> Top = Term ; top_levels([Term], Depth, [Top]) ),
    term_hash(Top, Full),
    (   var(Full) -> true
    ;   Range =:= 0 -> Hash = Full
    ;   Hash is Full mod Range
    ).

top_levels([], _, []).
top_levels([Term|Terms], Depth, [Top|Tops]) :-
    (   Depth =:= 0
    ->  Top = []
    ;   compound(Term)
    ->  Term =.. [Name|Arguments],
        Less is Depth - 1,
        top_levels(Arguments, Less, Inner),
        Top =.. [Name|Inner]
    ;   Top = Term
    ),
    top_levels(Terms, Depth, Tops).

%! variant_hash(@Term, -Hash)
% Hash is an integer that is the same for all variants of Term.
variant_hash(Term, Hash) :-
    variant_hash_code(Term, Hash).

%! rational(@Term)
% Term is an integer, since there are no other rational numbers.
rational(Term) :-
    integer(Term).

%! nb_linkarg(+Position, +Term, ?Value)
% Like nb_setarg/3, but does not copy Value.
nb_linkarg(Position, Term, Value) :-
    link_argument(Position, Term, Value).

%! nb_linkval(+Name, ?Value)
% Like nb_setval/2, but does not copy Value.
nb_linkval(Name, Value) :-
    link_global(Name, [Value]).

%! nb_delete(+Name)
% Removes the global variable Name.
nb_delete(Name) :-
    link_global(Name, []).

%! copy_term(+Variables, @Term, -NewVariables, -Copy)
% Copy is Term with NewVariables in place of the variables in Variables; it shares the others.
copy_term(Variables, Term, NewVariables, Copy) :-
    term_variables(Variables, Renamed),
    term_variables(Renamed-Term, All),
    append(Renamed, Shared, All),
    copy_term_nat(Shared-Variables-Term, Shared-NewVariables-Copy).
