% GNU Prolog's labeling and optimisation.

%! fd_labeling(?Variables)
% Gives a variable, or each of a list, its values in turn.
fd_labeling(Variables) :-
    gnu_variables(Variables, List),
    fd_new_search(gnu, List, leftmost, up, enum, Search),
    fd_run(Search).

%! fd_labelingff(?Variables)
% Like fd_labeling/1, taking the variable with the fewest values first.
fd_labelingff(Variables) :-
    gnu_search(fd_labelingff(Variables), _, Search, _),
    fd_run(Search).

%! fd_labeling(?Variables, +Options)
% Like fd_labeling/1, with variable_method/1, value_method/1, reorder/1 and backtracks/1 for Options.
fd_labeling(Variables, Options) :-
    gnu_search(fd_labeling(Variables, Options), _, Search, strategy(_, _, Backtracks)),
    fd_run(Search),
    fd_failures(Search, Backtracks).

% gnu_search(+Goal, -Variables, -Search, -Strategy)
gnu_search(Goal, List, Search, Strategy) :-
    gnu_labeling(Goal, Variables, Options),
    must_be(list, Options),
    gnu_options(Options, strategy(leftmost, up-enum, _), Strategy),
    Strategy = strategy(Selection, Order-Branching, _),
    gnu_variables(Variables, List),
    fd_new_search(gnu, List, Selection, Order, Branching, Search),
    ( ( Selection == leftmost ; memberchk(reorder(false), Options) ) -> true ; fd_allow_reordering(Search) ).

gnu_labeling(fd_labeling(Variables), Variables, []).
gnu_labeling(fd_labelingff(Variables), Variables, [variable_method(ff)]).
gnu_labeling(fd_labeling(Variables, Options), Variables, Options).

gnu_options([], Strategy, Strategy).
gnu_options([Option|Options], Before, After) :-
    (   nonvar(Option), Option = backtracks(Count)
    ->  Before = strategy(Selection, Values, _),
        Strategy = strategy(Selection, Values, Count)
    ;   \+ ground(Option)
    ->  instantiation_error(Option)
    ;   gnu_option(Option, Before, Strategy)
    ->  true
    ;   domain_error(fd_labeling_option, Option)
    ),
    gnu_options(Options, Strategy, After).

gnu_option(variable_method(Method), strategy(_, Values, Count), strategy(Selection, Values, Count)) :-
    memberchk(Method-Selection,
              [ standard-leftmost, ff-ff, first_fail-ff, most_constrained-ffc, smallest-min,
                largest-max, max_regret-max_regret, random-random ]).
gnu_option(value_method(Method), strategy(Selection, _, Count), strategy(Selection, Values, Count)) :-
    memberchk(Method-Values,
              [ min-(up-enum), max-(down-enum), middle-(middle-enum), limits-(limits-enum),
                bounds-(limits-enum), random-(random-enum), bisect-(up-bisect) ]).
gnu_option(reorder(Switch), Strategy, Strategy) :-
    memberchk(Switch, [true, false]).

%! fd_minimize(:Goal, ?Cost)
% The solutions of Goal in which Cost is least.
fd_minimize(Goal, Cost) :-
    gnu_cost(Goal, Cost),
    gnu_least(Goal, Cost).

%! fd_maximize(:Goal, ?Gain)
% The solutions of Goal in which Gain is greatest.
fd_maximize(Goal, Gain) :-
    gnu_cost(Goal, Gain),
    fd_post_clpfd(#=(Cost, -Gain)),
    gnu_least(Goal, Cost).

gnu_cost(Goal, Cost) :-
    must_be(callable, Goal),
    gnu_operands([Cost]),
    ( var(Cost) -> fd_post_gnu(#>=(Cost, 0)) ; true ).

% A goal that only labels has no effects, so it need not start again after each solution. If it
% labels from the left, the best solution that it found is also the first one to give.
gnu_least(Goal, Cost) :-
    (   is_gnu_labeling(Goal),
        gnu_search(Goal, Variables, Search, Strategy),
        fd_set_cost(Search, Cost)
    ->  least_by_search(Search, Cost, Variables, any, Least-Best),
        Cost = Least,
        (   Strategy = strategy(leftmost, Order-_, _), memberchk(Order, [up, down])
        ->  ( Variables = Best ; call(Goal), Variables \== Best )
        ;   call(Goal)
        )
    ;   least_by_restarts(program(Goal), Cost, Least),
        Cost = Least,
        call(Goal)
    ).

is_gnu_labeling(Goal) :-
    gnu_labeling(Goal, _, Options),
    is_list(Options),
    \+ memberchk(backtracks(_), Options),
    functor(Goal, Name, Arity),
    \+ current_predicate(Name/Arity).
