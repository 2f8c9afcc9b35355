% Predicates that feed each other, one of them by way of a predicate that is not tabled.
:- table even/1, odd/1.
even(Y) :- odd(X), step(X, Y).
even(0).
odd(Y) :- by_way_of(X), step(X, Y).
by_way_of(X) :- even(X).
step(X, Y) :- Y is (X + 1) mod 10.

:- table ping/0, pong/0, chicken/0, egg/0.
ping :- pong.
pong :- ping.
pong.
chicken :- egg.
egg :- chicken.

check(odd, L) :- all(X, odd(X), L).
check(even, L) :- all(X, even(X), L).
check(ground, [A, B]) :- outcome(even(4), A), outcome(even(5), B).
check(supported, [A, B]) :- count(ping, A), count(pong, B).
check(unsupported, [A, B]) :- outcome(chicken, A), outcome(egg, B).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
outcome(Goal, Outcome) :- catch(( Goal -> Outcome = yes ; Outcome = no ), error(Outcome, _), true).
all(Template, Goal, Sorted) :- findall(Template, Goal, List), msort(List, Sorted).
count(Goal, Count) :- findall(x, Goal, List), length(List, Count).

?- main.
% expect output: odd: [1,3,5,7,9]
% expect output: even: [0,2,4,6,8]
% expect output: ground: [yes,no]
% expect output: supported: [1,1]
% expect output: unsupported: [no,no]
% expect: true
