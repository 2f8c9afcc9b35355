% Goals that must run however another goal ends.

%! setup_call_cleanup(:Setup, :Goal, :Cleanup) is defers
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

%! call_cleanup(:Goal, :Cleanup) is defers
% As setup_call_cleanup/3, with nothing to set up.
call_cleanup(Goal, Cleanup) :-
    call_with_cleanup(Goal, Cleanup).

% run_cleanups(+Goals): a cut has removed the choice points of Goals, newest first.
% All of them run, even if one throws.
run_cleanups([]).
run_cleanups([Goal|Goals]) :-
    catch(ignore(Goal), Ball, ( catch(run_cleanups(Goals), _, true), throw(Ball) )),
    run_cleanups(Goals).

%! setup_call_catcher_cleanup(:Setup, :Goal, ?Catcher, :Cleanup) is defers
% As setup_call_cleanup/3, but Cleanup runs only if Catcher unifies with how Goal ended: exit, fail,
% exception(Ball), or ! if it was cut or a later goal threw.
setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup) :-
    once(Setup),
    check_callable(Cleanup),
    functor(Ending, ending, 1),
    nb_setarg(1, Ending, !),
    (   enter_cleanup(( Ending = ending(Catcher) -> Cleanup ; true ), Level),
        catch(Goal, Thrown, ( nb_setarg(1, Ending, exception(Thrown)), throw(Thrown) )),
        ( choice_level(Level) -> nb_setarg(1, Ending, exit), ! ; true )
    ;   leave_cleanup,
        (   caught(Ball)
        ->  catch(( Ending = ending(Catcher) -> ignore(Cleanup) ; true ), _, true),
            throw(Ball)
        ;   Catcher = fail,
            ignore(Cleanup),
            fail
        )
    ).

%! call_cleanup(:Goal, ?Catcher, :Cleanup) is defers
% As setup_call_catcher_cleanup/4, with nothing to set up.
call_cleanup(Goal, Catcher, Cleanup) :-
    setup_call_catcher_cleanup(true, Goal, Catcher, Cleanup).

%! call_det(:Goal, ?IsLast)
% Calls Goal, and IsLast is true if it has left no choice point, and otherwise false.
call_det(Goal, IsLast) :-
    ( var(IsLast) -> true ; require(boolean, IsLast) ),
    choice_level(Before),
    call(Goal),
    choice_level(After),
    ( After == Before -> IsLast = true ; IsLast = false ).
