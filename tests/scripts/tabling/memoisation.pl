% A complete table is not computed again, even one without answers. Big integers survive in it.
:- table fib/2, never/1.
:- dynamic worked/0.
fib(0, 0).
fib(1, 1).
fib(N, F) :- N > 1, assertz(worked), A is N - 1, B is N - 2, fib(A, X), fib(B, Y), F is X + Y.
never(_) :- assertz(worked), fail.

work(Goal, Outcome-Work) :- retractall(worked), outcome(Goal, Outcome), count(worked, Work).

check(first, W) :- work(fib(30, _), W).
check(second, W) :- work(fib(30, _), W).
check(further, W) :- work(fib(35, _), W).
check(failure, [A, B]) :- work(never(1), A), work(never(1), B).
check(big, F) :- fib(200, F).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
outcome(Goal, Outcome) :- catch(( Goal -> Outcome = yes ; Outcome = no ), error(Outcome, _), true).
count(Goal, Count) :- findall(x, Goal, List), length(List, Count).

?- main.
% expect output: first: yes-29
% expect output: second: yes-0
% expect output: further: yes-5
% expect output: failure: [no-1,no-0]
% expect output: big: 280571172992510140037611932413038677189525
% expect: true
