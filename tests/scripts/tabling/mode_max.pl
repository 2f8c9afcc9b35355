% max for dynamic programming: a knapsack, and the longest route through an acyclic graph.
:- table best(_, _, max), longest(_, max), top(_, max).
best([], _, 0).
best([_|Items], Room, Value) :- best(Items, Room, Value).
best([Weight-Worth|Items], Room, Value) :-
    Weight =< Room, Left is Room - Weight, best(Items, Left, Rest), Value is Rest + Worth.

longest(start, 0).
longest(Y, N) :- longest(X, M), after(X, Y), N is M + 1.
after(start, a). after(start, c). after(a, b). after(b, c). after(c, end). after(a, end).

top(Team, Score-Name) :- member(Team/Name/Score, [red/al/3, red/bo/9, blue/cy/4, red/di/9]).

check(knapsack, L) :- all(V, best([5-10, 4-40, 6-30, 3-50], 10, V), L).
check(no_room, L) :- all(V, best([5-10], 4, V), L).
check(longest, L) :- all(X-N, longest(X, N), L).
check(compound_values, L) :- all(T-S, top(T, S), L).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
all(Template, Goal, Sorted) :- findall(Template, Goal, List), msort(List, Sorted).

?- main.
% expect output: knapsack: [90]
% expect output: no_room: [0]
% expect output: longest: [a-1,b-2,c-3,end-4,start-0]
% expect output: compound_values: [blue-(4-cy),red-(9-di)]
% expect: true
