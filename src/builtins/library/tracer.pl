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

%! nospyall
% Removes every spy point.
nospyall :-
    clear_spy_points.

%! debug
% Makes the tracer stop at spy points.
debug :-
    stop_at_spy_points.

%! nodebug
% Stops the tracer, and keeps the spy points for debug/0.
nodebug :-
    notrace.

%! leash(+Ports)
% The tracer waits for a key only at Ports, and at spy points.
leash(Ports) :-
    (   atom(Ports),
        leashing(Ports, List)
    ->  true
    ;   require(list(oneof([call, exit, redo, fail, exception])), Ports),
        List = Ports
    ),
    set_leash(List).

leashing(full, [call, exit, redo, fail, exception]).
leashing(tight, [call, redo, fail, exception]).
leashing(half, [call, redo]).
leashing(loose, [call]).
leashing(none, []).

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
    trace_goal(Goal, query).

% trace_goal(+Goal, +Clause): Goal is part of Clause, or Clause is query.
trace_goal(Goal, Clause) :-
    tracer_is_watching,
    shown_goal(Goal, Shown),
    ( hidden_from_tracer(Shown) -> defined_by_program(Goal) ; true ),
    !,
    number_goal(Number, Depth),
    trace_ports(Goal, Clause, Number, Depth, Shown).
trace_goal(Goal, Clause) :-
    call_from_clause(Goal, Clause).

% call_from_clause(+Goal, +Clause): an interpreted clause leaves no frame, so the rules
% must be told if they bind it. The loader has checked its unifications.
call_from_clause(Goal, Clause) :-
    (   Clause = Home:(Head :- _),
        bound_by_rules(Home:Head),
        strip_module(Goal, _, Plain),
        Plain \== true,
        \+ subsumes_term(_ = _, Plain)
    ->  call_for_program(Goal)
    ;   call(Goal)
    ).

% The rules look for this clause's frame, which its last goal keeps.
call_for_program(Goal) :-
    call(Goal),
    choice_level(_).

% To retry, a port drops the goal's choice points and fails into the last branch.
trace_ports(Goal, Clause, Number, Depth, Shown) :-
    choice_level(Level),
    pass_port('Call', Number, Depth, Shown),
    (   choice_level(Start),
        catch(trace_inside(Goal, Clause, Choices), Ball,
              ( pass_port('Exception', Number, Depth, Shown),
                \+ tracer_is_retrying,
                throw_from(Ball, Goal, Clause) )),
        (   pass_port('Exit', Number, Depth, Shown),
            (   tracer_is_retrying
            ->  cut_to(Start),
                fail
            ;   Choices == none
            ->  cut_to(Level)
            ;   true
            )
        ;   pass_port('Redo', Number, Depth, Shown),
            tracer_is_retrying,
            cut_to(Start),
            fail
        )
    ;   ( tracer_is_retrying -> true ; pass_port('Fail', Number, Depth, Shown) ),
        tracer_is_retrying,
        trace_ports(Goal, Clause, Number, Depth, Shown)
    ).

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
hidden_from_tracer(nospyall).
hidden_from_tracer(debug).
hidden_from_tracer(nodebug).
hidden_from_tracer(leash(_)).

defined_by_program(Goal) :-
    predicate_properties(Goal, Properties),
    memberchk(number_of_clauses(_), Properties).

% A goal that is skipped runs at full speed.
trace_inside(Goal, Clause, Choices) :-
    choice_level(Before),
    (   tracer_is_watching,
        defined_by_program(Goal)
    ->  ( table_declaration(Goal, _) -> call_tabled(Goal) ; trace_clauses(Goal) )
    ;   call_from_clause(Goal, Clause)
    ),
    choice_level(After),
    ( After == Before -> Choices = none ; Choices = some ).

trace_clauses(Goal) :-
    choice_level(Level),
    predicate_home(Goal, Home, Head),
    called_clause(Home, Head, Body),
    ( Home == user -> Goals = Body ; Goals = Home:Body ),
    trace_body(Goals, Level, Home:(Head :- Body)).

% trace_query(+Query): a query that begins while the tracer is watching.
trace_query(Query) :-
    trace_condition(Query, query).

trace_condition(Query, Clause) :-
    choice_level(Level),
    trace_body(Query, Level, Clause).

% trace_body(+Body, +Level, +Clause): runs Body, in which a cut goes back to Level.
trace_body(Body, Level, Clause) :-
    (   \+ callable(Body)
    ->  call(Body)
    ;   Body == !
    ->  cut_to(Level)
    ;   Body = (First, Second)
    ->  trace_body(First, Level, Clause),
        trace_body(Second, Level, Clause)
    ;   Body = (Either ; Or)
    ->  trace_branches(Either, Or, Level, Clause)
    ;   Body = (If -> Then)
    ->  ( trace_condition(If, Clause) -> trace_body(Then, Level, Clause) )
    ;   Body = (If *-> Then)
    ->  trace_condition(If, Clause),
        trace_body(Then, Level, Clause)
    ;   spread_module(Body, Spread)
    ->  trace_body(Spread, Level, Clause)
    ;   needs_callers_module(Body)
    ->  call(Body)
    ;   trace_goal(Body, Clause)
    ).

% The machine qualifies such a goal's arguments, and then sends it back to trace_goal/1.
needs_callers_module(Goal) :-
    predicate_properties(Goal, Properties),
    memberchk(number_of_clauses(_), Properties),
    ( meta_head(Goal, _) -> true ; memberchk(transparent, Properties) ).

trace_branches(Either, Or, Level, Clause) :-
    (   nonvar(Either), Either = (If -> Then)
    ->  (   trace_condition(If, Clause)
        ->  trace_body(Then, Level, Clause)
        ;   trace_body(Or, Level, Clause)
        )
    ;   nonvar(Either), Either = (If *-> Then)
    ->  (   trace_condition(If, Clause)
        *-> trace_body(Then, Level, Clause)
        ;   trace_body(Or, Level, Clause)
        )
    ;   ( trace_body(Either, Level, Clause) ; trace_body(Or, Level, Clause) )
    ).
