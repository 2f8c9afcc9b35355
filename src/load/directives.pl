% The loader's main loop. Rust adds the clauses, and hands over each goal that is
% to be run.

% load_opened: loads the source that was opened last, and closes it.
load_opened :-
    load_opened(all, false).

% load_opened(+Imports, +Export): if the source is a module, this is what its importer wants of it.
load_opened(Imports, Export) :-
    catch(load_and_initialize(Imports, Export), Ball, ( ignore(close_source), throw(Ball) )),
    close_source.

load_and_initialize(Imports, Export) :-
    run_loader_goals([], Postponed),
    (   finish_module(Module, Into)
    ->  Refusal = error(permission_error(modify, sealed_procedure, _), _),
        catch(( refresh_importers(Module), import_module(Module, import(Into, Imports, Export)) ),
              Refusal, directive_threw(Refusal))
    ;   true
    ),
    run_postponed(Postponed).

% run_loader_goals(+Earlier, -Postponed): these are initialization goals, the last first.
run_loader_goals(Earlier, Postponed) :-
    (   next_loader_goal(Kind, Goal, Number)
    ->  (   Kind == initialization
        ->  run_loader_goals([Goal-Number|Earlier], Postponed)
        ;   run_loader_goal(Kind, Goal, Number),
            run_loader_goals(Earlier, Postponed)
        )
    ;   Postponed = Earlier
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
run_loader_goal(expansion, Term-Bindings, Number) :-
    begin_directive(Number),
    \+ \+ catch(expand_source_term(Term, Bindings), Ball, directive_threw(Ball)).
run_loader_goal(main, Goal, _) :-
    nb_setval('$main', Goal).

run_directive(Goal, Number) :-
    begin_directive(Number),
    catch(Goal, Ball, directive_threw(Ball)).

run_condition(Goal, Number) :-
    begin_directive(Number),
    catch(Goal, Ball, ( directive_threw(Ball), fail )).
