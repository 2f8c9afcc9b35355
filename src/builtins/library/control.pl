% Control constructs, for goals that are built at run time.
%
% Where the compiler can see the goals, it expands these same definitions in
% place, and none of this is called.

%! ','(:First, :Second) is iso, control, enquiry
%! ;(:Either, :Or) is iso, control, enquiry
%! ->(:Condition, :Then) is iso, control
%! *->(:Condition, :Then) is iso, control
% call/N hands all four to call_body/2.

% call_body(+Body, +Level): runs Body, in which a cut goes back to Level.
call_body((First, Second), Level) :- !,
    call_body(First, Level),
    call_body(Second, Level).
call_body((Either ; Or), Level) :- !,
    call_disjunction(Either, Or, Level).
call_body((Condition -> Then), Level) :- !,
    ( call_condition(Condition) -> call_body(Then, Level) ).
call_body((Condition *-> Then), Level) :- !,
    call_condition(Condition),
    call_body(Then, Level).
call_body(!, Level) :- !,
    cut_to(Level).
call_body(Module:Goal, Level) :-
    spread_module(Module:Goal, Body), !,
    call_body(Body, Level).
call_body(Goal, _) :-
    call(Goal).

call_disjunction((Condition -> Then), Else, Level) :- !,
    (   call_condition(Condition)
    ->  call_body(Then, Level)
    ;   call_body(Else, Level)
    ).
call_disjunction((Condition *-> Then), Else, Level) :- !,
    (   call_condition(Condition)
    *-> call_body(Then, Level)
    ;   call_body(Else, Level)
    ).
call_disjunction(Either, Or, Level) :-
    (   call_body(Either, Level)
    ;   call_body(Or, Level)
    ).

call_condition(Condition) :-
    choice_level(Level),
    call_body(Condition, Level).

% call_each(+Goal...): the body of an asserted rule that has not been compiled.
call_each(A) :- call(A).
call_each(A, B) :- call(A), call(B).
call_each(A, B, C) :- call(A), call(B), call(C).
call_each(A, B, C, D) :- call(A), call(B), call(C), call(D).
call_each(A, B, C, D, E) :- call(A), call(B), call(C), call(D), call(E).
call_each(A, B, C, D, E, F) :- call(A), call(B), call(C), call(D), call(E), call(F).

%! \+(:Goal) is iso, control, enquiry
% Goal has no solution.
\+ Goal :- call(Goal), !, fail.
\+ _.

%! not(:Goal)
% An older name for \+/1.
not(Goal) :- \+ call(Goal).

%! once(:Goal) is iso
% The first solution of Goal.
once(Goal) :- call(Goal), !.

%! ignore(:Goal)
% The first solution of Goal, or success if it has none.
ignore(Goal) :- call(Goal), !.
ignore(_).

%! forall(:Each, :Test)
% Test succeeds for every solution of Each.
forall(Each, Test) :- \+ ( call(Each), \+ call(Test) ).

%! repeat is iso
% Succeeds again on every retry.
repeat.
repeat :- repeat.

%! catch(:Goal, ?Catcher, :Recovery) is iso, control
% Runs Goal, or Recovery instead if Goal throws a ball that unifies with Catcher.
catch(Goal, Catcher, Recovery) :-
    (   enter_catch(Level), call(Goal), leave_catch(Level)
    ;   caught(Catcher), call(Recovery)
    ).

%! findall(?Template, :Goal, ?List) is iso
% List has a copy of Template for each solution of Goal.
findall(Template, Goal, List) :-
    open_bag(List, []),
    (   call(Goal), add_to_bag(Template), fail
    ;   close_bag(List, [])
    ).

%! findall(?Template, :Goal, ?List, ?Tail)
% As findall/3, but List ends in Tail.
findall(Template, Goal, List, Tail) :-
    open_bag(List, Tail),
    (   call(Goal), add_to_bag(Template), fail
    ;   close_bag(List, Tail)
    ).
