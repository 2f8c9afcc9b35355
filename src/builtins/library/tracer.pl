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
    ;   atom(Predicates)
    ->  (   current_predicate(Predicates/Arity)
        *-> Indicator = Predicates/Arity
        ;   existence_error(procedure, Predicates)
        )
    ;   Indicator = Predicates
    ).

% trace_goal(+Goal): runs Goal, which is no control construct, between its
% ports. One that leaves no choice point is never redone.
trace_goal(Goal) :-
    tracer_is_watching,
    ( hidden_from_tracer(Goal) -> defined_by_program(Goal) ; true ),
    !,
    number_goal(Number, Depth),
    pass_port('Call', Number, Depth, Goal),
    (   catch(trace_inside(Goal, Choices), Ball,
              ( pass_port('Exception', Number, Depth, Goal), throw(Ball) )),
        (   Choices == none
        ->  !
        ;   true
        ;   pass_port('Redo', Number, Depth, Goal),
            fail
        ),
        pass_port('Exit', Number, Depth, Goal)
    ;   pass_port('Fail', Number, Depth, Goal),
        fail
    ).
trace_goal(Goal) :-
    call(Goal).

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
    any_clause(Goal, Body),
    trace_body(Body, Level).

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
    ;   trace_goal(Body)
    ).

trace_branches(Either, Or, Level) :-
    (   nonvar(Either), Either = (If -> Then)
    ->  ( trace_query(If) -> trace_body(Then, Level) ; trace_body(Or, Level) )
    ;   nonvar(Either), Either = (If *-> Then)
    ->  ( trace_query(If) *-> trace_body(Then, Level) ; trace_body(Or, Level) )
    ;   ( trace_body(Either, Level) ; trace_body(Or, Level) )
    ).
