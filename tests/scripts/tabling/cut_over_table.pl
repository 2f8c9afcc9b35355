% Pruning a call to a tabled goal leaves a table that still has every answer.
:- table reach/2.
reach(X, Y) :- reach(X, Z), edge(Z, Y).
reach(X, Y) :- edge(X, Y).
edge(X, Y) :- Y is (X + 1) mod 6.

some(X) :- reach(X, _), !.

check(cut, [A, B]) :- count(some(0), A), count(reach(0, _), B).
check(once, [A, B]) :- count(once(reach(1, _)), A), count(reach(1, _), B).
check(condition, [Y, N]) :- ( reach(2, Y), Y > 4 -> true ; Y = none ), count(reach(2, _), N).
check(limit, [A, B]) :- count(limit(2, reach(3, _)), A), count(reach(3, _), B).
check(soft_cut, N) :- count(( reach(4, _) *-> true ; fail ), N).
check(thrown_past, N) :- catch(( reach(5, _), throw(enough) ), enough, true), count(reach(5, _), N).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
count(Goal, Count) :- findall(x, Goal, List), length(List, Count).

?- main.
% expect output: cut: [1,6]
% expect output: once: [1,6]
% expect output: condition: [5,6]
% expect output: limit: [2,6]
% expect output: soft_cut: 6
% expect output: thrown_past: 6
% expect: true
