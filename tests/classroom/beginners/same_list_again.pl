size([], 0).
size([First|Rest], N) :-
    size([First|Rest], M),      %~ endless_recursion: the same input | tail of the list
    N is M + 1.
