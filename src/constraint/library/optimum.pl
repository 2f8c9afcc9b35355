% Finding the least cost, for both dialects.

% least_by_search(+Search, +Cost, +Variables, +Type, -Best): Best is the least Cost, and the Variables
% in the first solution that has it. After each solution the one search goes on, looking for a cheaper.
% Each solution must leave Cost of that Type.
least_by_search(Search, Cost, Variables, Type, Best) :-
    Holder = best(none),
    (   fd_run(Search),
        must_be(Type, Cost),
        fd_measure(clpfd, min, Cost, Least),
        nb_setarg(1, Holder, Least-Variables),
        fd_demand_better(Search),
        fail
    ;   Holder = best(Best),
        Best \== none
    ).

% least_by_restarts(+Goal, +Cost, -Least): any goal of fd_call/1 will do, as it starts afresh under each bound.
least_by_restarts(Goal, Cost, Least) :-
    first_cost(Goal, Cost, First),
    lesser_by_restarts(Goal, Cost, First, Least).

lesser_by_restarts(Goal, Cost, Best, Least) :-
    (   first_cost(cheaper(Cost, Best, Goal), Cost, Better)
    ->  lesser_by_restarts(Goal, Cost, Better, Least)
    ;   Least = Best
    ).

first_cost(Goal, Cost, Found) :-
    findall(Least, ( once(fd_call(Goal)), fd_measure(clpfd, min, Cost, Least) ), [Found]).

fd_call(program(Goal)) :- call(Goal).
fd_call(search(Search, Cost)) :- fd_run(Search), must_be(integer, Cost).
fd_call(cheaper(Cost, Best, Goal)) :- fd_post_clpfd(#<(Cost, Best)), fd_call(Goal).

fd_run(Search) :-
    fd_search(Search, 0, 0, [], []).

% Where a search goes on after it has let the machine run.
fd_resume(Search, Mode, First, Variable, Datum) :-
    fd_search(Search, Mode, First, Variable, Datum).

% The choice points of a search resume at the last clause. It makes a call, since backtracking alone
% never looks at the limits.
fd_retry(_, _, _, _, _) :-
    fail.
fd_retry(Search, Mode, First, Variable, Datum) :-
    fd_resume(Search, Mode, First, Variable, Datum).
