% library(record): access by name to the arguments of a term.

%! record(:Declarations) is declaration, meta(:)
% A directive: for point(x:integer=0, y), defines default_point/1, make_point/2,3, is_point/1, point_x/2,
% point_data/3, set_x_of_point/2,3, nb_set_x_of_point/2, set_point_field/3 and set_point_fields/3,4.
record(Qualified) :-
    strip_module(Qualified, Module, Declarations),
    require(compound, Declarations),
    (   Declarations = (First, Rest)
    ->  record(Module:First),
        record(Module:Rest)
    ;   Declarations =.. [Name|Written],
        record_fields(Written, 1, Fields),
        findall(Clause, record_clause(Name, Fields, Clause), Clauses),
        % The file may be loaded again.
        forall(( member((Head :- _), Clauses), functor(Head, Own, Arity), functor(Any, Own, Arity) ),
               retractall(Module:Any)),
        forall(member(Clause, Clauses), assertz(Module:Clause))
    ).

record_fields([], _, []).
record_fields([Written|More], Position, [field(Name, Position, Type, Default)|Fields]) :-
    require(nonvar, Written),
    ( Written = (Typed = Default) -> true ; Typed = Written ),
    ( Typed = Name:Type -> true ; Name = Typed, Type = any ),
    require(atom, Name),
    Next is Position + 1,
    record_fields(More, Next, Fields).

record_goal(Parts, Arguments, Goal) :-
    atomic_list_concat(Parts, '_', Name),
    Goal =.. [Name|Arguments].

record_clause(Name, Fields, (Head :- true)) :-
    findall(Default, member(field(_, _, _, Default), Fields), Defaults),
    Record =.. [Name|Defaults],
    record_goal([default, Name], [Record], Head).
record_clause(Name, Fields, (Head :- nonvar(Term), Term = Record, Tests)) :-
    record_tests(Fields, Values, Tests),
    Record =.. [Name|Values],
    record_goal([is, Name], [Term], Head).
record_clause(Name, _, (Head :- Start, Set)) :-
    member(Rest, [[], [_]]),
    record_goal([make, Name], [Settings, Record|Rest], Head),
    record_goal([default, Name], [Default], Start),
    record_goal([set, Name, fields], [Settings, Default, Record|Rest], Set).
record_clause(Name, _, Clause) :-
    record_goal([set, Name, fields], [], SetAll),
    record_goal([set, Name, field], [Setting, Old, Next], SetOne),
    record_goal([SetAll], [Settings, Old, New], Strict),
    record_goal([SetAll], [Settings, Old, New, Rest], Lenient),
    record_goal([SetAll], [More, Next, New, Later], Again),
    (   Clause = (Strict :- Rest = [], Lenient)
    ;   Clause = (Lenient :-
                      (   Settings = [Setting|More]
                      ->  ( SetOne -> Rest = Later ; Next = Old, Rest = [Setting|Later] ),
                          Again
                      ;   Settings = [], New = Old, Rest = []
                      ))
    ).
record_clause(Name, Fields, (Head :- Body)) :-
    member(Kind, [get, data, set, field, setarg, nb_setarg]),
    member(field(Field, Position, Type, _), Fields),
    length(Fields, Arity),
    length(Olds, Arity),
    nth1(Position, Olds, Value, Others),
    nth1(Position, News, Given, Others),
    Old =.. [Name|Olds],
    New =.. [Name|News],
    ( Type == any -> Check = true ; Check = must_be(Type, Given) ),
    (   Kind == get
    ->  record_goal([Name, Field], [Old, Value], Head), Body = true
    ;   Kind == data
    ->  record_goal([Name, data], [Field, Old, Value], Head), Body = true
    ;   Kind == set
    ->  record_goal([set, Field, of, Name], [Given, Old, New], Head), Body = Check
    ;   Kind == field
    ->  Setting =.. [Field, Given],
        record_goal([set, Name, field], [Setting, Old, New], Head), Body = Check
    ;   ( Kind == setarg -> Verb = set ; Verb = nb_set ),
        record_goal([Verb, Field, of, Name], [Given, Record], Head),
        Assignment =.. [Kind, Position, Record, Given],
        Body = (Check, Assignment)
    ).

record_tests([], [], true).
record_tests([field(_, _, Type, _)|Fields], [Value|Values], (( var(Value) -> true ; is_of_type(Type, Value) ), Tests)) :-
    record_tests(Fields, Values, Tests).
