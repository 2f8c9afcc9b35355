% Limits that a program sets for one of its own goals. The host's limits still apply.
%
% The machine has one budget of time, and one of inferences. A goal sets its end to the earlier of its
% own limit and the one that it found, and puts that one back however it ends.

%! call_with_time_limit(+Seconds, :Goal)
% The first solution of Goal, or the ball time_limit_exceeded after that long; it does not end a
% wait for input.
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
% Calls Goal with Limit inferences for each solution; Result is inference_limit_exceeded, ! if Goal
% has left no choice point, or else true.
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

%! call_with_depth_limit(:Goal, +Limit, -Result)
% Interprets Goal, and fails each call deeper than Limit. Result is the greatest depth that a solution
% needed, or depth_limit_exceeded once none is left and a call was too deep. A goal that is passed to
% the library, as in findall/3, has no limit.
call_with_depth_limit(Goal, Limit, Result) :-
    require(integer, Limit),
    check_callable(Goal),
    require_unification,
    functor(Depths, depths, 2),
    nb_setarg(1, Depths, Limit),
    nb_setarg(2, Depths, 1),
    (   shallow_call(Goal, user, 1, Depths),
        arg(2, Depths, Deepest),
        nb_setarg(2, Depths, 1),
        Result = Deepest
    ;   arg(2, Depths, Deepest),
        Deepest > Limit,
        Result = depth_limit_exceeded
    ).

% An interpreter of the program's clauses cannot tell a grammar rule's unifications from any that
% the program has built. So the rules must allow its caller to call =/2.
require_unification :-
    Goal = (_ = _),
    call(Goal).

shallow_call(Goal, Module, Depth, Depths) :-
    choice_level(Level),
    shallow_body(Goal, Module, Depth, Depths, Level).

% A cut in the body goes back to Level.
shallow_body(Body, Module, Depth, Depths, Level) :-
    (   var(Body)
    ->  instantiation_error(Body)
    ;   Body == !
    ->  cut_to(Level)
    ;   Body = Other:Inner, atom(Other)
    ->  shallow_body(Inner, Other, Depth, Depths, Level)
    ;   Body = (First, Second)
    ->  shallow_body(First, Module, Depth, Depths, Level),
        shallow_body(Second, Module, Depth, Depths, Level)
    ;   conditional_parts(Body, Arrow, Condition, Then, Else)
    ->  (   (   Arrow == (->)
            ->  once(shallow_call(Condition, Module, Depth, Depths))
            ;   shallow_call(Condition, Module, Depth, Depths)
            )
        *-> Branch = Then
        ;   Branch = Else
        ),
        ( Branch == true -> true ; shallow_body(Branch, Module, Depth, Depths, Level) )
    ;   Body = (Either ; Or)
    ->  ( Branch = Either ; Branch = Or ),
        shallow_body(Branch, Module, Depth, Depths, Level)
    ;   Body =.. [call, Closure|Extra], callable(Closure)
    ->  extend_goal(Closure, Extra, Goal),
        shallow_call(Goal, Module, Depth, Depths)
    ;   shallow_goal(Body, Module, Depth, Depths)
    ).

conditional_parts((If ; Else), Arrow, Condition, Then, Else) :-
    nonvar(If),
    If =.. [Arrow, Condition, Then],
    memberchk(Arrow, [->, *->]).
conditional_parts((Condition -> Then), ->, Condition, Then, fail).
conditional_parts((Condition *-> Then), *->, Condition, Then, fail).
conditional_parts(\+ Goal, ->, Goal, fail, true).
conditional_parts(once(Goal), ->, Goal, true, fail).

shallow_goal(Goal, Module, Depth, Depths) :-
    arg(1, Depths, Limit),
    arg(2, Depths, Deepest),
    ( Depth > Deepest -> nb_setarg(2, Depths, Depth) ; true ),
    Depth =< Limit,
    (   predicate_home(Module:Goal, Home, Plain),
        \+ predicate_property(Home:Plain, foreign),
        \+ predicate_property(Home:Plain, tabled)
    ->  Deeper is Depth + 1,
        choice_level(Level),
        called_clause(Home, Plain, Body),
        (   Body == true
        ->  true
        ;   bound_by_rules(Home:Plain)
        ->  call_for_program(Body, Home, Deeper, Depths, Level)
        ;   shallow_body(Body, Home, Deeper, Depths, Level)
        )
    ;   % A grammar rule has unifications that the rules need not allow.
        Goal = (Left = Right)
    ->  Left = Right
    ;   call(Module:Goal)
    ).

% As call_for_program/1, for a body that is being interpreted.
call_for_program(Body, Module, Depth, Depths, Level) :-
    shallow_body(Body, Module, Depth, Depths, Level),
    choice_level(_).
