% Domains of more than a word, and many constraints to post: one placement for each of several large boards.
result(Count) :- count_solutions(( member(Size, [64, 70, 80, 90, 100]), between(1, 2, _), once(queens(Size)) ), Count).

queens(Size) :-
    length(Queens, Size), within(Queens, 1, Size), peaceful(Queens),
    inside_out(Queens, Ordered), search_first_fail(Ordered).

peaceful([]).
peaceful([Queen|Queens]) :- misses(Queens, Queen, 1), peaceful(Queens).

misses([], _, _).
misses([Other|Others], Queen, Gap) :-
    Queen #\= Other, Queen #\= Other + Gap, Queen + Gap #\= Other,
    Next is Gap + 1, misses(Others, Queen, Next).

inside_out(List, Ordered) :-
    length(List, Length), Half is Length // 2, length(Front, Half), append(Front, Back, List),
    reverse(Front, Inward), alternate(Back, Inward, Ordered).

alternate([], Rest, Rest).
alternate([X|Xs], Ys, [X|Rest]) :- alternate(Ys, Xs, Rest).
