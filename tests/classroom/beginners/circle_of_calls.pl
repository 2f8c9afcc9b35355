even(N) :- odd(M), N is M + 1.  %~ endless_recursion: `even/1` | `odd/1`
odd(N) :- even(M), N is M + 1.
