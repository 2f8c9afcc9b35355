% Long weighted sums and branch and bound: the most valuable load of 27 items under three limits.
result(Value) :-
    length(Taken, 27), within(Taken, 0, 1),
    maplist(limit(Taken), [1, 2, 3]),
    weighted(Taken, 4, Sum), Value #= Sum,
    search_greatest(Value, Taken).

limit(Taken, Seed) :- weighted(Taken, Seed, Sum), Sum #=< 650.

weighted([], _, 0).
weighted([Take|Taken], Seed, Weight * Take + Sum) :-
    Next is (Seed * 7919 + 13) mod 32749, Weight is 10 + Next mod 80,
    weighted(Taken, Next, Sum).
