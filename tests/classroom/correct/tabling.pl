:- table path/2, sum//0.
:- table distance(_, _, min).

path(X, Y) :- step(X, Z), edge(Z, Y).
path(X, Y) :- edge(X, Y).
step(X, Y) :- path(X, Y).

distance(X, Y, 1) :- edge(X, Y).
distance(X, Y, N) :- distance(X, Z, M), edge(Z, Y), N is M + 1.

sum --> sum, "+", "1".
sum --> "1".

edge(a, b).
edge(b, a).
