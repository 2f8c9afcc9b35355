size([], 0).
size([_|Rest], N) :-
    size(Rest, M),
    N = M + 1.                  %~ unevaluated_arithmetic: `=` does not calculate | `N is M+1`
