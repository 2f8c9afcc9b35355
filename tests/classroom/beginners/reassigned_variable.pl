countdown(0).
countdown(N) :-
    N > 0,
    write(N), nl,
    N is N - 1,                 %~ reassignment: `N` cannot be given a new value | NewN is N-1
    countdown(N).
