% A meta-interpreter over clause/2, with cut, negation and if-then-else, that builds proof trees.
% A second one deepens its search step by step, so that it can run a left-recursive program.

:- dynamic(derivative/3).
:- dynamic(simplified/2).
:- dynamic(reduced/2).
:- dynamic(sorted/3).
:- dynamic(split/4).
:- dynamic(queens/3).
:- dynamic(pick/3).
:- dynamic(attacks/3).
:- dynamic(route/3).
:- dynamic(road/2).

result([Calculus, Sorting, Placings, Route]) :-
    proof_size(( derivative((x + 1) * (x ^ 2 + 2) * (x ^ 3 + 3) / log(x), x, First),
                 derivative(First, x, Second),
                 simplified(Second, _) ), Calculus),
    findall(Number, ( between(1, 120, Index), Number is Index * 7919 mod 251 ), Numbers),
    proof_size(sorted(Numbers, _, []), Sorting),
    findall(Rows, prove(queens([1, 2, 3, 4, 5, 6], [], Rows), _), Solutions),
    length(Solutions, Placings),
    between(1, 20, Depth),
    prove_within(route(ash, larch, Route), Depth, _),
    !.

proof_size(Goal, Size) :-
    prove(Goal, Proof),
    !,
    nodes(Proof, 0, Size).

prove(true, true) :- !.
prove((First, Second), (Left, Right)) :- !,
    prove(First, Left),
    prove(Second, Right).
prove((If -> Then ; Else), Proof) :- !,
    (   prove(If, Reason)
    ->  Proof = (Reason, Rest), prove(Then, Rest)
    ;   prove(Else, Proof)
    ).
prove(\+ Goal, unprovable(Goal)) :- !,
    \+ prove(Goal, _).
prove(Goal, computed(Goal)) :-
    primitive(Goal), !,
    call(Goal).
prove(Goal, rule(Goal, Proof)) :-
    clause(Goal, Body),
    (   around_cut(Body, Before, After)
    ->  prove(Before, Guard), !,
        Proof = (Guard, Rest),
        prove(After, Rest)
    ;   prove(Body, Proof)
    ).

around_cut(!, true, true).
around_cut((First, Second), Before, After) :-
    (   First == !
    ->  Before = true, After = Second
    ;   Before = (First, Rest), around_cut(Second, Rest, After)
    ).

primitive(_ = _).
primitive(_ is _).
primitive(_ =< _).
primitive(_ =:= _).
primitive(_ == _).
primitive(atomic(_)).
primitive(integer(_)).
primitive(_ =.. _).

prove_within(true, Steps, Steps) :- !.
prove_within((First, Second), Steps0, Steps) :- !,
    prove_within(First, Steps0, Steps1),
    prove_within(Second, Steps1, Steps).
prove_within(Goal, Steps0, Steps) :-
    Steps0 > 0,
    Steps1 is Steps0 - 1,
    clause(Goal, Body),
    prove_within(Body, Steps1, Steps).

nodes(true, Count, Count).
nodes((Left, Right), Count0, Count) :- nodes(Left, Count0, Count1), nodes(Right, Count1, Count).
nodes(unprovable(_), Count0, Count) :- Count is Count0 + 1.
nodes(computed(_), Count0, Count) :- Count is Count0 + 1.
nodes(rule(_, Proof), Count0, Count) :- Count1 is Count0 + 1, nodes(Proof, Count1, Count).

% The programs that are interpreted.

derivative(U + V, X, DU + DV) :- !, derivative(U, X, DU), derivative(V, X, DV).
derivative(U - V, X, DU - DV) :- !, derivative(U, X, DU), derivative(V, X, DV).
derivative(U * V, X, DU * V + U * DV) :- !, derivative(U, X, DU), derivative(V, X, DV).
derivative(U / V, X, (DU * V - U * DV) / V ^ 2) :- !, derivative(U, X, DU), derivative(V, X, DV).
derivative(U ^ N, X, DU * N * U ^ M) :- !, M is N - 1, derivative(U, X, DU).
derivative(log(U), X, DU / U) :- !, derivative(U, X, DU).
derivative(X, X, 1) :- !.
derivative(_, _, 0).

simplified(Term, Term) :- atomic(Term), !.
simplified(log(U), log(V)) :- !, simplified(U, V).
simplified(Term, Simple) :-
    Term =.. [Operator, U, V],
    simplified(U, X),
    simplified(V, Y),
    Rebuilt =.. [Operator, X, Y],
    ( reduced(Rebuilt, Smaller) -> Simple = Smaller ; Simple = Rebuilt ).

reduced(0 + X, X).
reduced(X + 0, X).
reduced(X - 0, X).
reduced(0 * _, 0).
reduced(_ * 0, 0).
reduced(1 * X, X).
reduced(X * 1, X).
reduced(X ^ 1, X).
reduced(_ ^ 0, 1).
reduced(X * Y, Z) :- integer(X), integer(Y), Z is X * Y.

sorted([], Tail, Tail).
sorted([Pivot|Numbers], Sorted, Tail) :-
    split(Numbers, Pivot, Small, Large),
    sorted(Small, Sorted, [Pivot|Rest]),
    sorted(Large, Rest, Tail).

split([], _, [], []).
split([Number|Numbers], Pivot, [Number|Small], Large) :- Number =< Pivot, !, split(Numbers, Pivot, Small, Large).
split([Number|Numbers], Pivot, Small, [Number|Large]) :- split(Numbers, Pivot, Small, Large).

queens([], Rows, Rows).
queens(Free, Placed, Rows) :-
    pick(Row, Free, Rest),
    \+ attacks(Placed, Row, 1),
    queens(Rest, [Row|Placed], Rows).

pick(Item, [Item|Rest], Rest).
pick(Item, [Other|Items], [Other|Rest]) :- pick(Item, Items, Rest).

attacks([Other|_], Row, Distance) :- abs(Other - Row) =:= Distance.
attacks([_|Others], Row, Distance) :- Further is Distance + 1, attacks(Others, Row, Further).

route(From, To, [To|Towns]) :- route(From, Via, Towns), road(Via, To).
route(Town, Town, [Town]).

road(ash, beech).     road(ash, cedar).    road(beech, ash).    road(beech, damson).
road(cedar, elm).     road(cedar, beech).  road(damson, fir).   road(damson, cedar).
road(elm, ash).       road(elm, gorse).    road(fir, hazel).    road(fir, elm).
road(gorse, damson).  road(gorse, ivy).    road(hazel, beech).  road(hazel, juniper).
road(ivy, cedar).     road(ivy, hazel).    road(juniper, fir).  road(juniper, larch).
