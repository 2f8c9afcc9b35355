% An inner table throws, and a clause of an outer table catches the ball and goes on.
:- table outer/1, inner/2.
:- dynamic cleaned/0.
outer(0).
outer(Y) :- outer(X), X < 4, N is X + 1, catch(inner(N, Y), too_big(_), Y = N).
inner(_, 100).
inner(N, Y) :- inner(N, X), X < 102, ( N >= 3 -> throw(too_big(N)) ; Y is X + 1 ).
inner(N, N).

:- table failing/1.
failing(X) :- setup_call_cleanup(true, ( member(X, [1, 2, a]), _ is X + 1 ), assertz(cleaned)).

check(outer_goes_on, N) :- count(( outer(X), X =< 4 ), N).
check(inner_that_ended, N) :- count(inner(2, _), N).
check(inner_that_threw, Ball) :- catch(count(inner(3, _), _), Ball, true).
check(builtin_error, R) :- outcome(count(failing(_), _), R).
check(cleanup_ran, N) :- count(cleaned, N).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
outcome(Goal, Outcome) :- catch(( Goal -> Outcome = yes ; Outcome = no ), error(Outcome, _), true).
count(Goal, Count) :- findall(x, Goal, List), length(List, Count).

?- main.
% expect output: outer_goes_on: 5
% expect output: inner_that_ended: 101
% expect output: inner_that_threw: too_big(3)
% expect output: builtin_error: type_error(evaluable,a/0)
% expect output: cleanup_ran: 1
% expect: true
