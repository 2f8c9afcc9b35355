pad(List, Padded) :-
    pad([0|List], Padded).      %~ endless_recursion: nothing stops this clause | base case first
pad(List, List).
