% A search that is written in Prolog, so that each choice wakes the solver: the ways to place 12 queens.
result(Count) :-
    length(Queens, 12), within(Queens, 1, 12), peaceful(Queens),
    count_solutions(place(Queens), Count).

place([]).
place([Queen|Queens]) :- member(Queen, [1,2,3,4,5,6,7,8,9,10,11,12]), place(Queens).

peaceful([]).
peaceful([Queen|Queens]) :- misses(Queens, Queen, 1), peaceful(Queens).

misses([], _, _).
misses([Other|Others], Queen, Gap) :-
    Queen #\= Other, Queen #\= Other + Gap, Queen + Gap #\= Other,
    Next is Gap + 1, misses(Others, Queen, Next).
