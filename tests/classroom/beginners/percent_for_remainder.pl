parity(N, Parity) :-
    (   N % 2 =:= 0
    %~ percent_for_remainder: comment | `mod`
    ->  Parity = even
    ;   Parity = odd
    ).
