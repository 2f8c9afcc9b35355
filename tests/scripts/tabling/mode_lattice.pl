% lattice(Join) folds the values of a key with a predicate, until nothing changes.
:- table route(_, _, lattice(shorter/3)), reach(_, lattice(joined/3)).
route(X, Y, [X, Y]) :- edge(X, Y).
route(X, Y, Path) :- route(X, Z, Start), edge(Z, Y), append(Start, [Y], Path).
shorter(A, B, C) :- length(A, M), length(B, N), ( M =< N -> C = A ; C = B ).

reach(X, [Y]) :- edge(X, Y).
reach(X, Set) :- edge(X, Y), reach(Y, Set).
joined(A, B, C) :- ord_union(A, B, C).

edge(a, b). edge(b, c). edge(c, d). edge(a, c). edge(d, b). edge(d, e).

check(one_route, L) :- all(P, route(a, e, P), L).
check(routes, L) :- all(P, route(a, _, P), L).
check(set, L) :- all(S, reach(a, S), L).
check(sets, L) :- all(X-S, reach(X, S), L).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
all(Template, Goal, Sorted) :- findall(Template, Goal, List), msort(List, Sorted).

?- main.
% expect output: one_route: [[a,c,d,e]]
% expect output: routes: [[a,b],[a,c],[a,c,d],[a,c,d,e]]
% expect output: set: [[b,c,d,e]]
% expect output: sets: [a-[b,c,d,e],b-[b,c,d,e],c-[b,c,d,e],d-[b,c,d,e]]
% expect: true
