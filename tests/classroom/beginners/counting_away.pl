stars(0).
stars(N) :-
    N > 0,
    write(*),
    M is N + 1,                 %~ endless_recursion: `N` moves away from the base case | `N>0`
    stars(M).
