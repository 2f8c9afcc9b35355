% library(arithmetic): predicates as functions. A goal that uses one is rewritten as it is loaded.

%! current_arithmetic_function(?Head)
% Head is a term that is/2 can evaluate.
current_arithmetic_function(Head) :-
    evaluable_indicators(Indicators),
    (   var(Head)
    ->  member(Name/Arity, Indicators),
        functor(Head, Name, Arity)
    ;   functor(Head, Name, Arity),
        memberchk(Name/Arity, Indicators)
    ).

%! arithmetic_function(:Indicator) is declaration, meta(:)
% In the arithmetic of later clauses, Name/Arity calls the predicate with one more argument, for the value.
arithmetic_function(Qualified) :-
    strip_module(Qualified, Module, Indicator),
    ( Indicator = Name/Arity -> true ; type_error(predicate_indicator, Indicator) ),
    require(atom, Name),
    require(nonneg, Arity),
    (   declared_functions([])
    ->  assertz(system:(goal_expansion(Goal, Expanded) :- arithmetic_expansion(Goal, Expanded)))
    ;   true
    ),
    declared_functions(Functions),
    nb_setval('$arithmetic_functions', [Name/Arity-Module|Functions]).

declared_functions(Functions) :-
    ( nb_current('$arithmetic_functions', Found) -> Functions = Found ; Functions = [] ).

%! arithmetic_expansion(+Goal, -Expanded)
% Goal is arithmetic with a declared function, and Expanded calls its predicate instead.
arithmetic_expansion(Goal, Expanded) :-
    Goal =.. [Name, Left, Right],
    memberchk(Name, [is, =:=, =\=, <, >, =<, >=]),
    declared_functions(Functions),
    (   Name == (is)
    ->  NewLeft = Left, Expanded = Middle
    ;   function_calls(Left, Functions, NewLeft, Expanded, Middle)
    ),
    function_calls(Right, Functions, NewRight, Middle, Last),
    nonvar(Expanded),
    Last =.. [Name, NewLeft, NewRight].

%! arithmetic_expression_value(+Expression, -Value)
% Like is/2, for an expression that is made as the program runs and may have declared functions.
arithmetic_expression_value(Expression, Value) :-
    require(acyclic, Expression),
    declared_functions(Functions),
    function_calls(Expression, Functions, Plain, Goal, Value is Plain),
    call(Goal).

% function_calls(+Expression, +Functions, -Plain, -Goals, ?Rest): Goals, which end in Rest, work out the
% declared functions that Plain has variables for.
function_calls(Expression, Functions, Plain, Goals, Rest) :-
    (   callable(Expression)
    ->  Expression =.. [Name|Arguments],
        functor(Expression, Name, Arity),
        function_operands(Arguments, Functions, Operands, Goals, Middle),
        (   memberchk(Name/Arity-Module, Functions)
        ->  function_inputs(Operands, Inputs, [Plain], Middle, (Module:Call, Rest)),
            Call =.. [Name|Inputs]
        ;   Plain =.. [Name|Operands],
            Middle = Rest
        )
    ;   Plain = Expression,
        Goals = Rest
    ).

function_operands([], _, [], Rest, Rest).
function_operands([Argument|Arguments], Functions, [Operand|Operands], Goals, Rest) :-
    function_calls(Argument, Functions, Operand, Goals, Middle),
    function_operands(Arguments, Functions, Operands, Middle, Rest).

function_inputs([], Tail, Tail, Rest, Rest).
function_inputs([Operand|Operands], [Input|Inputs], Tail, (Input is Operand, Goals), Rest) :-
    function_inputs(Operands, Inputs, Tail, Goals, Rest).
