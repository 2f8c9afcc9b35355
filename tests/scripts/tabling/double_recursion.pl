% Both goals of the body are tabled, so one waiting call leads to another.
:- table path/2.
path(X, Y) :- path(X, Z), path(Z, Y).
path(X, Y) :- edge(X, Y).

edge(X, Y) :- between(1, 29, X), Y is X + 1.
edge(30, 26).

check(from_cycle, L) :- all(Y, path(28, Y), L).
check(from_start, N) :- count(path(1, _), N).
check(open, N) :- count(path(_, _), N).
check(loops, L) :- all(X, path(X, X), L).
check(backwards, R) :- outcome(path(30, 25), R).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
outcome(Goal, Outcome) :- catch(( Goal -> Outcome = yes ; Outcome = no ), error(Outcome, _), true).
all(Template, Goal, Sorted) :- findall(Template, Goal, List), msort(List, Sorted).
count(Goal, Count) :- findall(x, Goal, List), length(List, Count).

?- main.
% expect output: from_cycle: [26,27,28,29,30]
% expect output: from_start: 29
% expect output: open: 450
% expect output: loops: [26,27,28,29,30]
% expect output: backwards: no
% expect: true
