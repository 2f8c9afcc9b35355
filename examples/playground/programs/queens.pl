% Put N queens on a board so that none attacks another.
% The playground draws a variable called Board.
%
% ?- solve(8, Board).
% ?- queens(4, [2|Others]).
% ?- X #> 3, X #< Y, Y in 1..9.

:- use_module(library(clpfd)).

solve(N, Board) :-
    queens(N, Columns),
    labeling([ff], Columns),
    maplist(row(N), Columns, Board).

% Each row has one queen, and Columns says where.
queens(N, Columns) :-
    length(Columns, N),
    Columns ins 1..N,
    safe(Columns).

safe([]).
safe([Queen|Queens]) :-
    no_attack(Queens, Queen, 1),
    safe(Queens).

no_attack([], _, _).
no_attack([Other|Others], Queen, Distance) :-
    Queen #\= Other,
    Queen #\= Other + Distance,
    Queen #\= Other - Distance,
    Next is Distance + 1,
    no_attack(Others, Queen, Next).

% The other cells stay unbound, and are drawn empty.
row(N, Column, Row) :-
    length(Row, N),
    nth1(Column, Row, '♛').
