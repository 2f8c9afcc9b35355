% Goals that must run however another goal ends.

%! setup_call_cleanup(:Setup, :Goal, :Cleanup)
% Runs Setup once, then Goal; Cleanup runs as soon as Goal has failed, thrown,
% been cut, or given its last solution.
setup_call_cleanup(Setup, Goal, Cleanup) :-
    once(Setup),
    call_with_cleanup(Goal, Cleanup).

call_with_cleanup(Goal, Cleanup) :-
    check_callable(Cleanup),
    (   enter_cleanup(Cleanup, Level),
        call(Goal),
        % Cutting this choice point is what runs Cleanup.
        ( choice_level(Level) -> ! ; true )
    ;   leave_cleanup,
        (   caught(Ball)
        ->  catch(ignore(Cleanup), _, true),
            throw(Ball)
        ;   ignore(Cleanup),
            fail
        )
    ).

%! call_cleanup(:Goal, :Cleanup)
% As setup_call_cleanup/3, with nothing to set up.
call_cleanup(Goal, Cleanup) :-
    call_with_cleanup(Goal, Cleanup).

% run_cleanups(+Goals): a cut has removed the choice points of Goals, newest first.
% All of them run, even if one throws.
run_cleanups([]).
run_cleanups([Goal|Goals]) :-
    catch(ignore(Goal), Ball, ( catch(run_cleanups(Goals), _, true), throw(Ball) )),
    run_cleanups(Goals).
