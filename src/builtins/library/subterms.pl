% Searching and rewriting the parts of a term: SWI-Prolog's libraries occurs, terms and varnumbers.

%! free_of_term(@Part, @Term)
% Nothing in Term unifies with Part.
free_of_term(Part, Term) :-
    \+ sub_term(Part, Term).

%! contains_var(@Part, @Term)
% Part is identical to Term, or to something inside it.
contains_var(Part, Term) :-
    \+ free_of_var(Part, Term).

%! sub_var(@Part, @Term)
% Another name for contains_var/2.
sub_var(Part, Term) :-
    contains_var(Part, Term).

%! free_of_var(@Part, @Term)
% Nothing in Term is identical to Part.
free_of_var(Part, Term) :-
    \+ ( sub_term(Found, Term), Found == Part ).

%! occurrences_of_term(@Part, @Term, ?Count)
% Count parts of Term unify with Part.
occurrences_of_term(Part, Term, Count) :-
    findall(x, sub_term(Part, Term), Marks),
    length(Marks, Count).

%! occurrences_of_var(@Part, @Term, ?Count)
% Count parts of Term are identical to Part.
occurrences_of_var(Part, Term, Count) :-
    findall(x, ( sub_term(Found, Term), Found == Part ), Marks),
    length(Marks, Count).

%! sub_term_shared_variables(@Part, @Term, -Variables)
% Variables are those of Part, a part of Term, that also occur outside it.
sub_term_shared_variables(Part, Term, Variables) :-
    term_variables(Part, Candidates),
    variables_outside(Candidates, Part, Term, Variables).

variables_outside([], _, _, []).
variables_outside([Variable|Candidates], Part, Term, Variables) :-
    occurrences_of_var(Variable, Part, Inside),
    occurrences_of_var(Variable, Term, All),
    ( All > Inside -> Variables = [Variable|Rest] ; Variables = Rest ),
    variables_outside(Candidates, Part, Term, Rest).

%! mapargs(:Goal, ?Term, ?Mapped) is meta(2, ?, ?)
% The terms have the same functor, and call(Goal, X, Y) holds for their arguments.
mapargs(Goal, Term, Mapped) :-
    same_functor(Term, Mapped),
    Term =.. [_|Arguments],
    Mapped =.. [_|MappedArguments],
    maplist(Goal, Arguments, MappedArguments).

%! mapsubterms(:Goal, +Term, -Mapped) is meta(2, ?, ?)
% Mapped is Term with each outermost X for which call(Goal, X, Y) succeeds replaced by Y; variables
% stay.
mapsubterms(Goal, Term, Mapped) :-
    rewrite_term(map(Goal), Term, Mapped, _, _).

%! mapsubterms_var(:Goal, +Term, -Mapped) is meta(2, ?, ?)
% Like mapsubterms/3, but Goal is also called for variables.
mapsubterms_var(Goal, Term, Mapped) :-
    rewrite_term(map_all(Goal), Term, Mapped, _, _).

%! foldsubterms(:Goal, +Term, +Start, -End) is meta(3, ?, ?, ?)
% Like foldl/4, over each outermost part of Term for which Goal succeeds; variables are passed over.
foldsubterms(Goal, Term, Start, End) :-
    rewrite_term(fold(Goal), Term, _, Start, End).

%! foldsubterms(:Goal, +Term, -Mapped, +Start, -End) is meta(4, ?, ?, ?, ?)
% Does mapsubterms/3 and foldsubterms/4 together, with call(Goal, X, Y, Before, After).
foldsubterms(Goal, Term, Mapped, Start, End) :-
    rewrite_term(map_fold(Goal), Term, Mapped, Start, End).

rewrite_term(Rule, Term, Rewritten) -->
    { require(acyclic, Term) },
    rewrite_parts([Term], [Rewritten], Rule).

rewrite_parts([], [], _) --> [].
rewrite_parts([Part|Parts], [New|Rest], Rule) -->
    (   rewrite_step(Rule, Part, Found)
    ->  { New = Found }
    ;   { compound(Part) }
    ->  { Part =.. [Name|Arguments] },
        rewrite_parts(Arguments, NewArguments, Rule),
        { New =.. [Name|NewArguments] }
    ;   { New = Part }
    ),
    rewrite_parts(Parts, Rest, Rule).

rewrite_step(map(Goal), X, Y) --> { nonvar(X), call(Goal, X, Y) }.
rewrite_step(map_all(Goal), X, Y) --> { call(Goal, X, Y) }.
rewrite_step(fold(Goal), X, X) --> { nonvar(X) }, call(Goal, X).
rewrite_step(map_fold(Goal), X, Y) --> { nonvar(X) }, call(Goal, X, Y).
rewrite_step(unnumber(Kind), X, Variable, Known, NowKnown) :-
    nonvar(X),
    X = '$VAR'(Label),
    (   Kind = from(Start)
    ->  integer(Label), Label >= Start
    ;   atom(Label)
    ),
    (   look_up(Known, Label, Variable)
    ->  NowKnown = Known
    ;   put_assoc(Label, Known, Variable, NowKnown)
    ).

%! same_functor(?Left, ?Right)
% The terms have the same name and arity; one of them must be given.
same_functor(Left, Right) :-
    same_functor(Left, Right, _, _).

%! same_functor(?Left, ?Right, ?Arity)
% As same_functor/2, with that Arity.
same_functor(Left, Right, Arity) :-
    same_functor(Left, Right, _, Arity).

%! same_functor(?Left, ?Right, ?Name, ?Arity)
% Both terms have that Name and Arity.
same_functor(Left, Right, Name, Arity) :-
    (   nonvar(Left)
    ->  functor(Left, Name, Arity),
        functor(Right, Name, Arity)
    ;   functor(Right, Name, Arity),
        functor(Left, Name, Arity)
    ).

%! subsumes(?General, @Specific)
% Like subsumes_term/2, but also unifies the terms.
subsumes(General, Specific) :-
    subsumes_term(General, Specific),
    General = Specific.

%! term_subsumer(@Left, @Right, -General)
% General is the most specific term of which both terms are instances.
term_subsumer(Left, Right, General) :-
    require(acyclic, Left-Right),
    subsumers([Left], [Right], [Found], t, _),
    General = Found.

% Each pair of parts that differ becomes a variable, and the same one wherever that pair occurs.
subsumers([], [], [], Known, Known).
subsumers([Left|Lefts], [Right|Rights], [General|Generals], Known0, Known) :-
    (   Left == Right
    ->  General = Left,
        Known1 = Known0
    ;   compound(Left), compound(Right), same_functor(Left, Right)
    ->  Left =.. [Name|LeftArguments],
        Right =.. [_|RightArguments],
        subsumers(LeftArguments, RightArguments, Arguments, Known0, Known1),
        General =.. [Name|Arguments]
    ;   look_up(Known0, Left-Right, General)
    ->  Known1 = Known0
    ;   put_assoc(Left-Right, Known0, General, Known1)
    ),
    subsumers(Lefts, Rights, Generals, Known1, Known).

%! term_factorized(@Term, -Skeleton, -Bindings)
% Skeleton is Term with a variable for each compound part that is repeated, and Bindings has each
% Variable = Part.
term_factorized(Term, Skeleton, Bindings) :-
    require(acyclic, Term),
    count_factors([Term], t, Factors),
    factored_parts([Term], Factors, [Found]),
    assoc_to_list(Factors, Pairs),
    factor_bindings(Pairs, Factors, Bindings),
    Skeleton = Found.

% Maps each compound part to `once` or to repeated(Variable).
count_factors([], Factors, Factors).
count_factors([Part|Parts], Factors0, Factors) :-
    (   \+ compound(Part)
    ->  Factors2 = Factors0
    ;   look_up(Factors0, Part, _)
    ->  put_assoc(Part, Factors0, repeated(_), Factors2)
    ;   put_assoc(Part, Factors0, once, Factors1),
        Part =.. [_|Arguments],
        count_factors(Arguments, Factors1, Factors2)
    ),
    count_factors(Parts, Factors2, Factors).

factored_parts([], _, []).
factored_parts([Part|Parts], Factors, [New|Rest]) :-
    (   \+ compound(Part)
    ->  New = Part
    ;   look_up(Factors, Part, repeated(Variable))
    ->  New = Variable
    ;   factored_inside(Part, Factors, New)
    ),
    factored_parts(Parts, Factors, Rest).

factored_inside(Part, Factors, New) :-
    Part =.. [Name|Arguments],
    factored_parts(Arguments, Factors, NewArguments),
    New =.. [Name|NewArguments].

factor_bindings([], _, []).
factor_bindings([Part-Count|Pairs], Factors, Bindings) :-
    (   Count = repeated(Variable)
    ->  factored_inside(Part, Factors, New),
        Bindings = [Variable = New|Rest]
    ;   Bindings = Rest
    ),
    factor_bindings(Pairs, Factors, Rest).

%! varnumbers(+Term, -Copy)
% Undoes numbervars/1: Copy has a variable for each '$VAR'(N) in Term.
varnumbers(Term, Copy) :-
    varnumbers(Term, 0, Copy).

%! varnumbers(+Term, +Start, -Copy)
% Like varnumbers/2, for each N from Start up.
varnumbers(Term, Start, Copy) :-
    require(integer, Start),
    rewrite_term(unnumber(from(Start)), Term, Copy, t, _).

%! varnumbers_names(+Term, -Copy, -Bindings)
% Like varnumbers/2, for each '$VAR'(Name); Bindings has each Name = Variable.
varnumbers_names(Term, Copy, Bindings) :-
    rewrite_term(unnumber(names), Term, Copy, t, Known),
    assoc_to_list(Known, Pairs),
    pairs_as_equations(Pairs, Bindings).

pairs_as_equations([], []).
pairs_as_equations([Key-Value|Pairs], [Key = Value|Equations]) :-
    pairs_as_equations(Pairs, Equations).

%! max_var_number(@Term, +Start, -Max)
% Max is the greatest of Start and each N of a '$VAR'(N) in Term.
max_var_number(Term, Start, Max) :-
    findall(N, ( sub_term(Part, Term), var_number(Part, N), integer(N) ), Numbers),
    max_list([Start|Numbers], Max).

%! var_number(@Term, -Number)
% Term is '$VAR'(Number), as numbervars/3 makes it.
var_number(Term, Number) :-
    nonvar(Term),
    Term = '$VAR'(Number).
