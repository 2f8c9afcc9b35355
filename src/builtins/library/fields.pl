% Terms with named fields: SWI-Prolog's library(record). Importing it gives this directive the name
% record/1, which is too common a name to give every program.

%! define_record(:Records) is declaration, meta(:)
% The directive record/1 of library(record). For point(x:Type=Default, ...) it defines point_x/2,
% set_x_of_point/2,3, nb_set_x_of_point/2, point_data/3, default_point/1, is_point/1,
% make_point/2,3, set_point_field/3 and set_point_fields/3,4.
define_record(Qualified) :-
    strip_module(Qualified, Module, Records),
    require(nonvar, Records),
    comma_list(Records, List),
    findall(Clause, ( member(Record, List), record_clause(Record, Clause) ), Clauses),
    % The file may have been loaded before.
    forall(( member((Head :- _), Clauses), most_general_goal(Head, General) ), retractall(Module:General)),
    forall(member(Clause, Clauses), assertz(Module:Clause)).

record_clause(Record, (Head :- Body)) :-
    require(compound, Record),
    Record =.. [Name|Written],
    record_fields(Written, Fields),
    (   record_rule(Name, Fields, Words-Arguments, Body)
    ;   nth1(Position, Fields, Field),
        field_rule(Name, Record, Position, Field, Words-Arguments, Body)
    ),
    record_goal(Words, Arguments, Head).

record_goal(Words, Arguments, Goal) :-
    atomic_list_concat(Words, '_', Name),
    Goal =.. [Name|Arguments].

record_fields([], []).
record_fields([Written|Others], [field(Name, Type, Default)|Fields]) :-
    require(nonvar, Written),
    ( Written = (Typed = Default) -> true ; Typed = Written ),
    ( nonvar(Typed), Typed = Name:Type -> true ; Name-Type = Typed-any ),
    require(atom, Name),
    record_fields(Others, Fields).

% A head is given as the words of its name, and its arguments.
record_rule(Name, Fields, [default, Name]-[Record], true) :-
    findall(Default, member(field(_, _, Default), Fields), Defaults),
    Record =.. [Name|Defaults].
record_rule(Name, Fields, [is, Name]-[Term], (nonvar(Term), Term = Record, Tests)) :-
    field_tests(Fields, Values, Tests),
    Record =.. [Name|Values].
record_rule(Name, _, [make, Name]-[Settings, Record], Make) :-
    record_goal([make, Name], [Settings, Record, []], Make).
record_rule(Name, _, [make, Name]-[Settings, Record, Rest], (Default, Set)) :-
    record_goal([default, Name], [Start], Default),
    record_goal([set, Name, fields], [Settings, Start, Record, Rest], Set).
record_rule(Name, _, [set, Name, fields]-[Settings, Old, New], Set) :-
    record_goal([set, Name, fields], [Settings, Old, New, []], Set).
record_rule(Name, _, [set, Name, fields]-[[], Record, Record, []], true).
record_rule(Name, _, [set, Name, fields]-[[Setting|Settings], Old, New, Rest],
            (( SetOne -> Rest = Others ; Next = Old, Rest = [Setting|Others] ), SetOthers)) :-
    record_goal([set, Name, field], [Setting, Old, Next], SetOne),
    record_goal([set, Name, fields], [Settings, Next, New, Others], SetOthers).

field_tests([], [], true).
field_tests([field(_, Type, _)|Fields], [Value|Values], (Test, Tests)) :-
    Test = ( var(Value) -> true ; is_of_type(Type, Value) ),
    field_tests(Fields, Values, Tests).

field_rule(Name, Declared, Position, field(Field, Type, _), Head, Body) :-
    Declared =.. [_|Written],
    same_length(Written, Values),
    nth1(Position, Values, Value, Others),
    nth1(Position, NewValues, New, Others),
    Record =.. [Name|Values],
    Changed =.. [Name|NewValues],
    Setting =.. [Field, New],
    ( Type == any -> Check = true ; Check = must_be(Type, New) ),
    member(Head-Body,
           [ ([Name, Field]-[Record, Value])-true,
             ([Name, data]-[Field, Record, Value])-true,
             ([set, Field, of, Name]-[New, Record, Changed])-Check,
             ([set, Name, field]-[Setting, Record, Changed])-Check,
             ([set, Field, of, Name]-[New, Term])-(Check, setarg(Position, Term, New)),
             ([nb_set, Field, of, Name]-[New, Term])-(Check, nb_setarg(Position, Term, New)) ]).
