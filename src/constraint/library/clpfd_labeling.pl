% library(clpfd): labeling.

clpfd_indomain(Variable) :-
    clpfd_label([Variable]).

clpfd_label(Variables) :-
    fd_new_search(clpfd, Variables, leftmost, up, step, Search),
    fd_run(Search).

clpfd_labeling(Options, Variables) :-
    must_be(list, Options),
    clpfd_options(Options, Options, Chosen, Objectives),
    clpfd_choice(selection, Chosen, leftmost, Selection),
    clpfd_choice(order, Chosen, up, Order),
    clpfd_choice(branching, Chosen, step, Branching),
    Strategy = strategy(Selection, Order, Branching),
    clpfd_search(Strategy, Variables, Search),
    (   Objectives == []
    ->  fd_run(Search)
    ;   clpfd_costs(Objectives, Costs),
        clpfd_by_cost(Costs, Strategy, Variables)
    ).

clpfd_search(strategy(Selection, Order, Branching), Variables, Search) :-
    fd_new_search(clpfd, Variables, Selection, Order, Branching, Search).

% clpfd_options(+Options, +All, -Chosen, -Objectives): Chosen has Kind-Choice, each kind at most once.
clpfd_options([], _, [], []).
clpfd_options([Option|Options], All, Chosen, Objectives) :-
    must_be(nonvar, Option),
    clpfd_options(Options, All, Others, Later),
    (   ( Option = min(_) ; Option = max(_) )
    ->  Chosen = Others,
        Objectives = [Option|Later]
    ;   clpfd_option(Option, Kind, Choice)
    ->  (   memberchk(Kind-Choice, Others)
        ->  domain_error(nonrepeating_labeling_options, All)
        ;   memberchk(Kind-_, Others)
        ->  domain_error(consistent_labeling_options, All)
        ;   Chosen = [Kind-Choice|Others],
            Objectives = Later
        )
    ;   domain_error(labeling_option, Option)
    ).

clpfd_option(Option, Kind, Option) :-
    member(Kind-Options, [selection-[leftmost, ff, ffc, min, max], order-[up, down], branching-[step, enum, bisect]]),
    memberchk(Option, Options).
clpfd_option(random_variable(Seed), selection, random) :- set_random(seed(Seed)).
clpfd_option(random_value(Seed), order, random) :- set_random(seed(Seed)).

clpfd_choice(Kind, Chosen, Default, Choice) :-
    ( memberchk(Kind-Given, Chosen) -> Choice = Given ; Choice = Default ).

clpfd_costs([], []).
clpfd_costs([Objective|Objectives], [Cost|Costs]) :-
    ( Objective = min(Expression) -> true ; Objective = max(Gain), Expression = -Gain ),
    fd_post_clpfd(#=(Cost, Expression)),
    clpfd_costs(Objectives, Costs).

% Every solution, in order of the first cost, and of the later ones where that is the same.
clpfd_by_cost([], Strategy, Variables) :-
    clpfd_search(Strategy, Variables, Search),
    fd_run(Search).
clpfd_by_cost([Cost|Costs], Strategy, Variables) :-
    clpfd_search(Strategy, Variables, Search),
    (   fd_set_cost(Search, Cost)
    ->  least_by_search(Search, Cost, Variables, integer, Least-Best)
    ;   least_by_restarts(search(Search, Cost), Cost, Least)
    ),
    (   Cost = Least,
        (   nonvar(Best), Costs == [], Strategy = strategy(leftmost, Order, _), Order \== random
        ->  % From the left, the best solution that was found is also the first one to give.
            ( Variables = Best ; clpfd_by_cost([], Strategy, Variables), Variables \== Best )
        ;   clpfd_by_cost(Costs, Strategy, Variables)
        )
    ;   fd_post_clpfd(#>(Cost, Least)),
        clpfd_by_cost([Cost|Costs], Strategy, Variables)
    ).
