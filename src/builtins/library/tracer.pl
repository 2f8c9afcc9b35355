% The four-port tracer: an interpreter for the program's own clauses.
%
% While the tracer is watching, the machine sends every call of the program's
% predicates to trace_goal/1, also those that library predicates make.

%! spy(+Predicates)
% The tracer stops at Predicates: a name, a Name/Arity, or a list of these.
spy(Predicates) :-
    forall(spy_indicator(Predicates, Indicator), add_spy_points(Indicator)).

%! nospy(+Predicates)
% Undoes spy/1.
nospy(Predicates) :-
    forall(spy_indicator(Predicates, Indicator), remove_spy_points(Indicator)).

spy_indicator(Predicates, Indicator) :-
    (   is_list(Predicates)
    ->  member(Each, Predicates),
        spy_indicator(Each, Indicator)
    ;   strip_module(Predicates, _, Name),
        atom(Name)
    ->  (   current_predicate(_:Name/Arity)
        *-> Indicator = Name/Arity
        ;   existence_error(procedure, Predicates)
        )
    ;   Indicator = Predicates
    ).

% trace_goal(+Goal): runs Goal, which is no control construct, between its
% ports. One that leaves no choice point is never redone.
trace_goal(Goal) :-
    tracer_is_watching,
    shown_goal(Goal, Shown),
    ( hidden_from_tracer(Shown) -> defined_by_program(Goal) ; true ),
    !,
    number_goal(Number, Depth),
    pass_port('Call', Number, Depth, Shown),
    (   catch(trace_inside(Goal, Choices), Ball,
              ( pass_port('Exception', Number, Depth, Shown), throw(Ball) )),
        (   Choices == none
        ->  !
        ;   true
        ;   pass_port('Redo', Number, Depth, Shown),
            fail
        ),
        pass_port('Exit', Number, Depth, Shown)
    ;   pass_port('Fail', Number, Depth, Shown),
        fail
    ).
trace_goal(Goal) :-
    call(Goal).

% A goal is shown with the module that defines it, unless that is user or the library.
shown_goal(Goal, Shown) :-
    (   predicate_home(Goal, Home, Plain)
    ->  ( Home == user -> Shown = Plain ; Shown = Home:Plain )
    ;   strip_module(Goal, _, Shown)
    ).

hidden_from_tracer(true).
hidden_from_tracer(trace).
hidden_from_tracer(notrace).
hidden_from_tracer(spy(_)).
hidden_from_tracer(nospy(_)).

defined_by_program(Goal) :-
    predicate_properties(Goal, Properties),
    memberchk(number_of_clauses(_), Properties).

% A goal that is skipped runs at full speed.
trace_inside(Goal, Choices) :-
    choice_level(Before),
    (   tracer_is_watching,
        defined_by_program(Goal)
    ->  trace_clauses(Goal)
    ;   call(Goal)
    ),
    choice_level(After),
    ( After == Before -> Choices = none ; Choices = some ).

trace_clauses(Goal) :-
    choice_level(Level),
    predicate_home(Goal, Home, Head),
    any_clause(Home:Head, Body),
    ( Home == user -> trace_body(Body, Level) ; trace_body(Home:Body, Level) ).

% trace_query(+Query): a query that begins while the tracer is watching.
trace_query(Query) :-
    choice_level(Level),
    trace_body(Query, Level).

% trace_body(+Body, +Level): runs Body, in which a cut goes back to Level.
trace_body(Body, Level) :-
    (   \+ callable(Body)
    ->  call(Body)
    ;   Body == !
    ->  cut_to(Level)
    ;   Body = (First, Second)
    ->  trace_body(First, Level),
        trace_body(Second, Level)
    ;   Body = (Either ; Or)
    ->  trace_branches(Either, Or, Level)
    ;   Body = (If -> Then)
    ->  ( trace_query(If) -> trace_body(Then, Level) )
    ;   Body = (If *-> Then)
    ->  trace_query(If),
        trace_body(Then, Level)
    ;   spread_module(Body, Spread)
    ->  trace_body(Spread, Level)
    ;   needs_callers_module(Body)
    ->  call(Body)
    ;   trace_goal(Body)
    ).

% The machine qualifies such a goal's arguments, and then sends it back to trace_goal/1.
needs_callers_module(Goal) :-
    predicate_properties(Goal, Properties),
    memberchk(number_of_clauses(_), Properties),
    ( meta_head(Goal, _) -> true ; memberchk(transparent, Properties) ).

trace_branches(Either, Or, Level) :-
    (   nonvar(Either), Either = (If -> Then)
    ->  ( trace_query(If) -> trace_body(Then, Level) ; trace_body(Or, Level) )
    ;   nonvar(Either), Either = (If *-> Then)
    ->  ( trace_query(If) *-> trace_body(Then, Level) ; trace_body(Or, Level) )
    ;   ( trace_body(Either, Level) ; trace_body(Or, Level) )
    ).
