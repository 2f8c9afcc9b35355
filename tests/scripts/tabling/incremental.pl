% An incremental table follows assert and retract on an incremental dynamic predicate.
:- table path/2 as incremental.
:- dynamic edge/2 as incremental.
path(X, Y) :- path(X, Z), edge(Z, Y).
path(X, Y) :- edge(X, Y).
edge(a, b).

from(X, Ys) :- all(Y, path(X, Y), Ys).

check(start, [A, C]) :- from(a, A), from(c, C).
check(assertz, L) :- assertz(edge(b, c)), from(a, L).
check(was_empty, L) :- asserta(edge(c, a)), from(c, L).
check(cycle, L) :- from(a, L).
check(retract, [A, C]) :- retract(edge(b, c)), from(a, A), from(c, C).
check(rule, L) :- assertz((edge(b, N) :- between(1, 2, N))), from(a, L).
check(retractall, L) :- retractall(edge(_, _)), from(a, L).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
all(Template, Goal, Sorted) :- findall(Template, Goal, List), msort(List, Sorted).

?- main.
% expect output: start: [[b],[]]
% expect output: assertz: [b,c]
% expect output: was_empty: [a,b,c]
% expect output: cycle: [a,b,c]
% expect output: retract: [[b],[a,b]]
% expect output: rule: [1,2,b]
% expect output: retractall: []
% expect: true
