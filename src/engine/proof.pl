% Proofs: an interpreter for the program's own clauses that records each one that
% it uses. A step is step(Goal, Source, Line, Steps), and a leaf's Source is none.

%! why(:Goal)
% Proves Goal once, and writes the proof as a tree.
why(Goal) :-
    require_unification,
    prove_query(Goal, Proof),
    !,
    proof_text(Proof, Text),
    write(Text),
    nl.

% prove_query(+Query, -Proof): the root of Proof is Query, also if that is a conjunction.
prove_query(Query, Proof) :-
    query_body(Query, Body),
    choice_level(Level),
    prove_body(Body, user, Level, Steps, []),
    (   Steps = [Step], arg(1, Step, Goal), Goal == Query
    ->  Proof = Step
    ;   Proof = step(Query, none, 0, Steps)
    ).

% prove_body(+Body, +Module, +Level, -Steps, ?Rest): a cut in Body goes back to Level.
prove_body(Body, Module, Level, Steps, Rest) :-
    (   Body = (First, Second)
    ->  prove_body(First, Module, Level, Steps, Later),
        prove_body(Second, Module, Level, Later, Rest)
    ;   Body == true
    ->  Steps = Rest
    ;   Body == !
    ->  cut_to(Level),
        Steps = Rest
    ;   Body = (Either ; Or)
    ->  prove_branches(Either, Or, Module, Level, Steps, Rest)
    ;   ( Body = (_ -> _) ; Body = (_ *-> _) )
    ->  prove_branches(Body, fail, Module, Level, Steps, Rest)
    ;   spread_module(Body, Spread)
    ->  prove_body(Spread, Module, Level, Steps, Rest)
    ;   Steps = [Step|Rest],
        prove_goal(Body, Module, Step)
    ).

prove_branches(Either, Or, Module, Level, Steps, Rest) :-
    (   Either = (If -> Then)
    ->  (   prove_condition(If, Module, Steps, Later)
        ->  prove_body(Then, Module, Level, Later, Rest)
        ;   prove_body(Or, Module, Level, Steps, Rest)
        )
    ;   Either = (If *-> Then)
    ->  (   prove_condition(If, Module, Steps, Later)
        *-> prove_body(Then, Module, Level, Later, Rest)
        ;   prove_body(Or, Module, Level, Steps, Rest)
        )
    ;   (   prove_body(Either, Module, Level, Steps, Rest)
        ;   prove_body(Or, Module, Level, Steps, Rest)
        )
    ).

prove_condition(Condition, Module, Steps, Rest) :-
    choice_level(Level),
    prove_body(Condition, Module, Level, Steps, Rest).

prove_goal(Goal, Module, step(Goal, Source, Line, Steps)) :-
    ( Module == user -> Called = Goal ; Called = Module:Goal ),
    (   has_proof(Called, Bridged, Matched)
    ->  (   Bridged == true
        ->  split_qualified(Called, Caller, Plain),
            with_qualified_arguments(Caller:Plain, Caller, Passed),
            predicate_home(Caller:Passed, Home, Head)
        ;   predicate_home(Called, Home, Head)
        ),
        choice_level(Level),
        (   Matched == true
        ->  matching_rule(Home, Head, placed(Body, Source, Line))
        ;   placed_clause(Home:Head, placed(Body, Source, Line))
        ),
        (   bound_by_rules(Home:Head)
        ->  call_for_program(Body, Home, Level, Steps)
        ;   prove_body(Body, Home, Level, Steps, [])
        )
    ;   Source = none,
        Line = 0,
        Steps = [],
        % A grammar rule has unifications that the rules need not allow.
        ( Goal = (Left = Right) -> Left = Right ; call(Called) )
    ).

% As call_for_program/1, for a body that is being proved.
call_for_program(Body, Module, Level, Steps) :-
    prove_body(Body, Module, Level, Steps, []),
    choice_level(_).

% The body of a => rule has a cut after its guard, which also cuts off the error.
matching_rule(Module, Goal, Placed) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    placed_clause(Module:Head, Placed),
    subsumes_term(Head, Goal),
    Head = Goal.
matching_rule(_, Goal, _) :-
    no_rule_matches(Goal).
