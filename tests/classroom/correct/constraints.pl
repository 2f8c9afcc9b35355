% Constraints wait for their variables, so the order of these goals is right.
:- use_module(library(clpfd)).

size([], 0).
size([_|Rest], N) :- N #= M + 1, size(Rest, M).

factorial(0, 1).
factorial(N, F) :- N #> 0, M #= N - 1, F #= N * G, factorial(M, G).

later(Sum) :- when(ground(X + Y), Sum is X + Y), freeze(X, Y is X * 2), dif(X, 0), X = 1.

digits(Digits) :- Digits ins 0..9, all_different(Digits), maplist(#\=(3), Digits), label(Digits).
