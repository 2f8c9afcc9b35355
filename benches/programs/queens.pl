% Backtracking: every way to place nine queens.

result(Count) :-
    findall(Queens, place([1, 2, 3, 4, 5, 6, 7, 8, 9], [], Queens), All),
    length(All, Count).

place([], Queens, Queens).
place([Row|Rows], Placed, Queens) :-
    take(Queen, [Row|Rows], Rest),
    safe(Placed, Queen, 1),
    place(Rest, [Queen|Placed], Queens).

take(X, [X|Xs], Xs).
take(X, [Y|Ys], [Y|Rest]) :- take(X, Ys, Rest).

safe([], _, _).
safe([Other|Others], Queen, Distance) :-
    Queen =\= Other + Distance,
    Queen =\= Other - Distance,
    Further is Distance + 1,
    safe(Others, Queen, Further).
