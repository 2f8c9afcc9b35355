:- dynamic(edge/2).

path(X, Y) :- edge(X, Y).
path(X, Y) :- path(X, Z), edge(Z, Y).   %~ endless_recursion: left recursion
