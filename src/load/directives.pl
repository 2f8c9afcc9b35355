% The loader's main loop. Rust adds the clauses, and hands over each goal that is
% to be run.

% load_opened: loads the source that was opened last, and closes it.
load_opened :-
    catch(run_loader_goals([]), Ball, ( ignore(close_source), throw(Ball) )),
    close_source.

% run_loader_goals(+Postponed): Postponed are the initialization goals, the last first.
run_loader_goals(Postponed) :-
    (   next_loader_goal(Kind, Goal, Number)
    ->  (   Kind == initialization
        ->  run_loader_goals([Goal-Number|Postponed])
        ;   run_loader_goal(Kind, Goal, Number),
            run_loader_goals(Postponed)
        )
    ;   run_postponed(Postponed)
    ).

run_postponed([]).
run_postponed([Goal-Number|Earlier]) :-
    run_postponed(Earlier),
    run_loader_goal(directive, Goal, Number).

run_loader_goal(directive, Goal, Number) :-
    ( \+ run_directive(Goal, Number) -> directive_failed(Goal) ; true ).
run_loader_goal(condition, Goal, Number) :-
    ( \+ run_condition(Goal, Number) -> true ; take_branch ).
run_loader_goal(declarations, Goals, Number) :-
    run_declarations(Goals, Number).
run_loader_goal(main, Goal, _) :-
    nb_setval('$main', Goal).

run_directive(Goal, Number) :-
    begin_directive(Number),
    catch(Goal, Ball, directive_threw(Ball)).

run_condition(Goal, Number) :-
    begin_directive(Number),
    catch(Goal, Ball, ( directive_threw(Ball), fail )).
