% What SWI-Prolog's dialect needs of the library.

%! '|'(:Either, :Or)
% An older way to write (Either ; Or).
'|'(Either, Or) :-
    strip_module(Either, Module, Plain),
    call(Module:(Plain ; Or)).

%! '[|]'(+File, :Files) is loads, meta(?, :)
% A list as a goal, under the name that a list cell has with --dialect swi.
'[|]'(File, Qualified) :-
    strip_module(Qualified, Module, Files),
    consult(Module:[File|Files]).

%! '$no_arguments'(:Goal)
% How Goal() is kept with --dialect swi. It calls Goal.
'$no_arguments'(Goal) :-
    call(Goal).

% arg/3, which there can look for the position too.
any_arg(Position, Term, Argument) :-
    (   var(Position)
    ->  each_arg(Position, Term, Argument)
    ;   arg(Position, Term, Argument)
    ).

each_arg(Position, Term, Argument) :-
    (   compound(Term)
    ->  compound_name_arity(Term, _, Arity),
        between(1, Arity, Position),
        arg(Position, Term, Argument)
    ;   arg(1, Term, Argument)
    ).

% match_rules(+Module, +Goal): runs the first of the predicate's => rules that applies.
match_rules(Module, Goal) :-
    matching_clause(Module, Goal, Qualified),
    strip_module(Module:Qualified, Home, Rule),
    guard_and_body(Rule, Guard, Body),
    call_from_clause(Home:Guard, Module:(Goal :- Rule)),
    !,
    call_from_clause(Home:Body, Module:(Goal :- Rule)).

% called_clause(+Module, +Goal, -Body): each clause that a call would try, for whatever interprets them.
called_clause(Module, Goal, Body) :-
    (   in_swi_dialect, predicate_property(Module:Goal, ssu)
    ->  matching_clause(Module, Goal, Body)
    ;   any_clause(Module:Goal, Body)
    ).

% The body of a => rule has a cut after its guard, which also cuts off the error.
matching_clause(Module, Goal, Body) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    any_clause(Module:Head, Body),
    subsumes_term(Head, Goal),
    Head = Goal.
matching_clause(_, Goal, _) :-
    no_rule_matches(Goal).

guard_and_body((First, Rest), Guard, Body) :-
    (   First == !
    ->  Guard = true, Body = Rest
    ;   Guard = First, Rest = (!, Body)
    ).

no_rule_matches(Goal) :-
    functor(Goal, Name, Arity),
    throw(error(existence_error(matching_rule, Goal), Name/Arity)).

% as_written(+Module:Head, +Shown, +Body, -Clause): for a listing.
as_written(Predicate, Shown, Rule, Clause) :-
    (   predicate_property(Predicate, ssu),
        guard_and_body(Rule, Guard, Body)
    ->  ( Guard == true -> Clause = '=>'(Shown, Body) ; Clause = '=>'((Shown, Guard), Body) )
    ;   Clause = (Shown :- Rule)
    ).
