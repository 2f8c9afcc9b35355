power(0, 1).
power(N, P) :-
    N > 0,
    power(M, Q),                %~ unbound_arithmetic: `M` is still unbound | after `M is N-1`
    M is N - 1,
    P is 2 * Q.
