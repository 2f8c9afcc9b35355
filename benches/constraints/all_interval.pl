% Distances under two all-differents: the series of 12 notes in which every interval occurs once.
result(Count) :-
    length(Notes, 12), within(Notes, 1, 12), different(Notes),
    intervals(Notes, Intervals), within(Intervals, 1, 11), different(Intervals),
    count_solutions(search(Notes), Count).

intervals([_], []) :- !.
intervals([Note, Next|Notes], [Interval|Intervals]) :-
    distance(Note, Next, Interval),
    intervals([Next|Notes], Intervals).
