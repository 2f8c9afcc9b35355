% Disjunctions of precedences: the least total lateness of 8 tasks on one machine.
result(Cost) :-
    Tasks = [task(_, 3, 9), task(_, 5, 6), task(_, 2, 20), task(_, 7, 12),
             task(_, 4, 15), task(_, 6, 10), task(_, 1, 25), task(_, 5, 18)],
    maplist(lateness, Tasks, Starts, Delays), one_at_a_time(Tasks),
    total(Delays, Sum), Cost #= Sum,
    search_least(Cost, Starts).

lateness(task(Start, Length, Due), Start, Delay) :-
    within([Start], 0, 33), Delay + Due #= max(Start + Length, Due).

one_at_a_time([]).
one_at_a_time([Task|Tasks]) :- maplist(apart(Task), Tasks), one_at_a_time(Tasks).

apart(task(A, LengthA, _), task(B, LengthB, _)) :- A + LengthA #=< B #\/ B + LengthB #=< A.
