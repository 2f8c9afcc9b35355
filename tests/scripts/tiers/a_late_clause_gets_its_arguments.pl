% The clauses are too many for one function, so the last is entered with its arguments in the
% processor's registers. It is the only one that builds, and so the one that finds the heap full.
code(0, X, Y) :- X > 0, Y is X * 0 + X // 3 - X mod 7.
code(1, X, Y) :- X > 0, Y is X * 1 + X // 3 - X mod 7.
code(2, X, Y) :- X > 0, Y is X * 2 + X // 3 - X mod 7.
code(3, X, Y) :- X > 0, Y is X * 3 + X // 3 - X mod 7.
code(4, X, Y) :- X > 0, Y is X * 4 + X // 3 - X mod 7.
code(5, X, Y) :- X > 0, Y is X * 5 + X // 3 - X mod 7.
code(6, X, Y) :- X > 0, Y is X * 6 + X // 3 - X mod 7.
code(7, X, Y) :- X > 0, Y is X * 7 + X // 3 - X mod 7.
code(8, X, Y) :- X > 0, Y is X * 8 + X // 3 - X mod 7.
code(9, X, Y) :- X > 0, Y is X * 9 + X // 3 - X mod 7.
code(10, X, Y) :- X > 0, Y is X * 10 + X // 3 - X mod 7.
code(11, X, Y) :- X > 0, Y is X * 11 + X // 3 - X mod 7.
code(12, X, Y) :- X > 0, Y is X * 12 + X // 3 - X mod 7.
code(13, X, Y) :- X > 0, Y is X * 13 + X // 3 - X mod 7.
code(14, X, Y) :- X > 0, Y is X * 14 + X // 3 - X mod 7.
code(15, X, Y) :- X > 0, Y is X * 15 + X // 3 - X mod 7.
code(16, X, Y) :- X > 0, Y is X * 16 + X // 3 - X mod 7.
code(17, X, Y) :- X > 0, Y is X * 17 + X // 3 - X mod 7.
code(18, X, Y) :- X > 0, Y is X * 18 + X // 3 - X mod 7.
code(19, X, Y) :- X > 0, Y is X * 19 + X // 3 - X mod 7.
code(20, X, Y) :- X > 0, Y is X * 20 + X // 3 - X mod 7.
code(21, X, Y) :- X > 0, Y is X * 21 + X // 3 - X mod 7.
code(22, X, Y) :- X > 0, Y is X * 22 + X // 3 - X mod 7.
code(23, X, Y) :- X > 0, Y is X * 23 + X // 3 - X mod 7.
code(24, X, Y) :- X > 0, Y is X * 24 + X // 3 - X mod 7.
code(25, X, Y) :- X > 0, Y is X * 25 + X // 3 - X mod 7.
code(26, X, Y) :- X > 0, Y is X * 26 + X // 3 - X mod 7.
code(27, X, Y) :- X > 0, Y is X * 27 + X // 3 - X mod 7.
code(28, X, Y) :- X > 0, Y is X * 28 + X // 3 - X mod 7.
code(29, X, Y) :- X > 0, Y is X * 29 + X // 3 - X mod 7.
code(30, X, Y) :- X > 0, Y is X * 30 + X // 3 - X mod 7.
code(31, X, Y) :- X > 0, Y is X * 31 + X // 3 - X mod 7.
code(32, X, Y) :- X > 0, Y is X * 32 + X // 3 - X mod 7.
code(33, X, Y) :- X > 0, Y is X * 33 + X // 3 - X mod 7.
code(34, X, Y) :- X > 0, Y is X * 34 + X // 3 - X mod 7.
code(35, X, Y) :- X > 0, Y is X * 35 + X // 3 - X mod 7.
code(36, X, Y) :- X > 0, Y is X * 36 + X // 3 - X mod 7.
code(37, X, Y) :- X > 0, Y is X * 37 + X // 3 - X mod 7.
code(38, X, Y) :- X > 0, Y is X * 38 + X // 3 - X mod 7.
code(39, X, Y) :- X > 0, Y is X * 39 + X // 3 - X mod 7.
code(40, X, Y) :- X > 0, Y is X * 40 + X // 3 - X mod 7.
code(41, X, Y) :- X > 0, Y is X * 41 + X // 3 - X mod 7.
code(42, X, Y) :- X > 0, Y is X * 42 + X // 3 - X mod 7.
code(43, X, Y) :- X > 0, Y is X * 43 + X // 3 - X mod 7.
code(44, X, Y) :- X > 0, Y is X * 44 + X // 3 - X mod 7.
code(45, X, Y) :- X > 0, Y is X * 45 + X // 3 - X mod 7.
code(46, X, Y) :- X > 0, Y is X * 46 + X // 3 - X mod 7.
code(47, X, Y) :- X > 0, Y is X * 47 + X // 3 - X mod 7.
code(48, X, Y) :- X > 0, Y is X * 48 + X // 3 - X mod 7.
code(49, X, Y) :- X > 0, Y is X * 49 + X // 3 - X mod 7.
code(list, X, [X,X]).
all(0, []) :- !.
all(N, [L|Ls]) :- K is N mod 50, code(K, N, Y), code(list, Y, L), M is N - 1, all(M, Ls).
total([], S, S).
total([[X,_]|Ls], S0, S) :- S1 is S0 + X, total(Ls, S1, S).
sum(N, S) :- all(N, Ls), total(Ls, 0, S).
?- sum(20000, S).
% expect: S = 4970523335
