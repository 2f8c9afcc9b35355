% memory: 2 MiB
:- dynamic(state/2).
:- dynamic(rule/1).

bump :- retract(state(N, Load)), !, M is N + 1, assertz(state(M, Load)).
replace(N) :- retractall(rule(_)), assertz(( rule(X) :- member(X, [N]), X > 0 )), rule(N).

?- numlist(1, 100, _Load), assertz(state(0, _Load)), forall(between(1, 5000, _), bump), state(N, _).
% expect: N = 5000
?- forall(between(1, 1500, _N), replace(_N)), rule(N).
% expect: N = 1500
