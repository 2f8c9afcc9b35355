n(1).
n(2).

pair(X, Y) :- n(X), !, n(Y).
pair(never, never).
larger(X, Y, X) :- X >= Y, !.
larger(_, Y, Y).

?- pair(X, Y).
% expect: X = 1, Y = 1
% expect: X = 1, Y = 2
?- n(X), larger(X, 1, Y).
% expect: X = 1, Y = 1
% expect: X = 2, Y = 2
% The head does not match, so the cut is never reached.
?- larger(3, 1, 1).
% expect: true
