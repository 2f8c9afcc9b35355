factorial(0, 1).
factorial(N, F) :-
    N > 0,
    factorial(N - 1, G),        %~ unevaluated_arithmetic: arguments are not evaluated | Next is N-1
    F is N * G.
