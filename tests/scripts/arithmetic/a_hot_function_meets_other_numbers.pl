% Each function is first made hot with one kind of number, and then given the others.

rounded(X, Y) :- Y is floor(X) + 1.
larger(A, B, Y) :- Y is max(A, B) * 2.
raised(A, B, Y) :- Y is A ^ B.
wave(X, Y) :- Y is round(100 * cos(X * pi)) + log(X).

heat :-
    between(1, 4000, N), X is N / 8,
    rounded(X, _), larger(X, 0, _), raised(N, 2, _), wave(X, _),
    fail.
heat.

?- heat, rounded(-2.5, A), rounded(7, B), rounded(1.0e19, C), rounded(9223372036854775806, D).
% expect: A = -2, B = 8, C = 10000000000000000001, D = 9223372036854775807
?- heat, larger(1.5, 0, A), larger(-1.5, 0, B), larger(1.5, 4, C).
% expect: A = 3.0, B = 0, C = 8
?- heat, raised(3, 4, A), raised(2, 62, B), raised(2, 70, C), raised(1.5, 2, D), raised(9223372036854775806, 1, E).
% expect: A = 81, B = 4611686018427387904, C = 1180591620717411303424, D = 2.25, E = 9223372036854775806
?- heat, raised(2, -1, _).
% expect error: type_error(float,2)
?- heat, wave(1.0, Y).
% expect: Y = -100.0
?- heat, wave(0.0, _).
% expect error: evaluation_error(undefined)
