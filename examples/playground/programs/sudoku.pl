% Sudoku: say what a solution is, and let the constraints find it.
% The playground draws a variable called Grid.
%
% ?- puzzle(Grid), sudoku(Grid).
% ?- puzzle(Grid).

:- use_module(library(clpfd)).

puzzle([[2,_,_, _,6,_, 1,_,_],
        [3,7,_, _,_,_, _,2,_],
        [_,_,9, 5,_,_, 6,_,3],
        [_,9,_, 7,_,_, _,_,_],
        [_,1,_, _,9,_, _,4,_],
        [_,_,_, _,_,4, _,6,_],
        [7,_,3, _,_,1, 8,_,_],
        [_,4,_, _,_,_, _,3,7],
        [_,_,5, _,7,_, _,_,6]]).

sudoku(Rows) :-
    append(Rows, Cells),
    Cells ins 1..9,
    maplist(all_distinct, Rows),
    transpose(Rows, Columns),
    maplist(all_distinct, Columns),
    bands(Rows),
    labeling([ff], Cells).

% A band is three rows, which hold three boxes.
bands([]).
bands([Top, Middle, Bottom|Rows]) :-
    boxes(Top, Middle, Bottom),
    bands(Rows).

boxes([], [], []).
boxes([A,B,C|Top], [D,E,F|Middle], [G,H,I|Bottom]) :-
    all_distinct([A,B,C,D,E,F,G,H,I]),
    boxes(Top, Middle, Bottom).
