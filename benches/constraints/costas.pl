% Differences under many all-differents: the Costas arrays of order 10.
result(Count) :-
    length(Dots, 10), within(Dots, 1, 10), different(Dots),
    Dots = [_|Later], triangle(Later, Dots),
    count_solutions(search(Dots), Count).

triangle([], _).
triangle([Dot|Later], Dots) :- rises([Dot|Later], Dots, Rises), different(Rises), triangle(Later, Dots).

rises([], _, []).
rises([To|Tos], [From|Froms], [Rise|Rises]) :- Rise #= To - From + 10, rises(Tos, Froms, Rises).
