% Calls share a table just when they are equal up to the names of their variables.
:- table pair/2.
:- dynamic worked/0.
pair(X, Y) :- assertz(worked), member(X-Y, [a-a, a-b, f(1)-f(1), 1-1.0]).

work(Goal, Answers-Work) :- retractall(worked), count(Goal, Answers), count(worked, Work).

check(open, W) :- work(pair(_, _), W).
check(renamed, W) :- work(pair(_, _), W).
check(shared_variable, W) :- work(pair(X, X), W).
check(shared_again, W) :- work(pair(Y, Y), W).
check(instance, W) :- work(pair(a, _), W).
check(nested, W) :- work(pair(f(X), f(X)), W).
check(nested_apart, W) :- work(pair(f(_), f(_)), W).
check(integer, W) :- work(pair(_, 1), W).
check(float, W) :- work(pair(_, 1.0), W).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
count(Goal, Count) :- findall(x, Goal, List), length(List, Count).

?- main.
% expect output: open: 4-1
% expect output: renamed: 4-0
% expect output: shared_variable: 2-1
% expect output: shared_again: 2-0
% expect output: instance: 2-1
% expect output: nested: 1-1
% expect output: nested_apart: 1-1
% expect output: integer: 0-1
% expect output: float: 1-1
% expect: true
