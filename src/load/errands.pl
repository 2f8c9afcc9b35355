% The loader's main loop. Rust adds the clauses, and hands over each goal as an
% errand.

% load_opened: loads the source that was opened last, and closes it.
load_opened :-
    catch(run_errands([]), Ball, ( ignore(close_source), throw(Ball) )),
    close_source.

% run_errands(+Postponed): Postponed are the initialization goals, the last first.
run_errands(Postponed) :-
    (   next_errand(Kind, Goal, Number)
    ->  (   Kind == initialization
        ->  run_errands([Goal-Number|Postponed])
        ;   run_errand(Kind, Goal, Number),
            run_errands(Postponed)
        )
    ;   run_postponed(Postponed)
    ).

run_postponed([]).
run_postponed([Goal-Number|Earlier]) :-
    run_postponed(Earlier),
    run_errand(directive, Goal, Number).

run_errand(directive, Goal, Number) :-
    ( \+ run_directive(Goal, Number) -> errand_failed(Goal) ; true ).
run_errand(condition, Goal, Number) :-
    ( \+ run_condition(Goal, Number) -> true ; take_branch ).
run_errand(declarations, Goals, Number) :-
    run_declarations(Goals, Number).
run_errand(main, Goal, _) :-
    nb_setval('$main', Goal).

run_directive(Goal, Number) :-
    begin_errand(Number),
    catch(Goal, Ball, errand_threw(Ball)).

run_condition(Goal, Number) :-
    begin_errand(Number),
    catch(Goal, Ball, ( errand_threw(Ball), fail )).
