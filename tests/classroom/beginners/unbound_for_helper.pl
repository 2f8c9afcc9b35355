%? small_even(X)
even(N) :- N mod 2 =:= 0.       %! instantiation_error: `N` is still unbound | argument 1

small_even(Square) :-
    even(N),                    %~ unbound_arithmetic: `even/1` needs its value | after `between(1, 9, N)`
    between(1, 9, N),
    Square is N * N.
