% Limits that a program sets for one of its own goals. The host's limits still apply.
%
% There is one budget of each kind. A goal sets its end to the earlier of its own limit and the one that
% it found, and puts that one back however it ends.

%! call_with_time_limit(+Seconds, :Goal)
% The first solution of Goal, or the ball time_limit_exceeded after that long; it does not end a wait for input.
call_with_time_limit(Seconds, Goal) :-
    require(number, Seconds),
    ( Seconds > 0 -> true ; throw(time_limit_exceeded) ),
    Microseconds is ceiling(min(Seconds, 1.0e9) * 1000000),
    current_budget(time, Outer),
    (   catch(( tighten_budget(time, Microseconds), call(Goal), restore_budget(time, Outer) ),
              Ball,
              ( restore_budget(time, Outer), throw(Ball) ))
    ->  true
    ;   restore_budget(time, Outer),
        fail
    ).

%! call_with_inference_limit(:Goal, +Limit, -Result)
% Calls Goal with Limit inferences for each solution; Result is inference_limit_exceeded, ! if Goal has left no choice point, or else true.
call_with_inference_limit(Goal, Limit, Result) :-
    require(not_less_than_zero, Limit),
    current_budget(inferences, Outer),
    (   catch(counted_goal(Goal, Limit, Outer, Outcome), Ball, restore_budget(inferences, Outer)),
        (   var(Ball)
        ->  ( Outcome == ! -> ! ; true )
        ;   Ball == inference_limit_exceeded
        ->  !,
            Outcome = Ball
        ;   throw(Ball)
        )
    ;   restore_budget(inferences, Outer),
        fail
    ),
    Result = Outcome.

counted_goal(Goal, Limit, Outer, Outcome) :-
    choice_level(Before),
    tighten_budget(inferences, Limit),
    call(Goal),
    restore_budget(inferences, Outer),
    choice_level(After),
    (   After == Before
    ->  Outcome = !
    ;   ( Outcome = true ; tighten_budget(inferences, Limit), fail )
    ).
