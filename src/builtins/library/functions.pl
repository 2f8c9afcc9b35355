% Arithmetic functions that a program defines, as in SWI-Prolog's library(arithmetic).
%
% Each gets a clause of goal_expansion/2, which moves its calls out of the expressions that are loaded
% afterwards. So other arithmetic is no slower.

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
% A directive after which expressions in the program's text may use Name/Arity; it calls the
% predicate with one more argument, the result.
arithmetic_function(Qualified) :-
    strip_module(Qualified, Module, Indicator),
    (   nonvar(Indicator), Indicator = Name/Arity
    ->  functor(Function, Name, Arity)
    ;   wrong_type(predicate_indicator, Indicator)
    ),
    Head = goal_expansion(Goal, Expanded),
    Body = expand_function(Module:Function, Goal, Expanded),
    (   \+ \+ clause(system:Head, Body)
    ->  true
    ;   assertz(system:(Head :- Body))
    ).

%! expand_function(+Function, +Goal, -Expanded)
% Goal evaluates Function, which is Module:Head, and Expanded calls its predicate first;
% arithmetic_function/1 uses this.
expand_function(Module:Function, Goal, Expanded) :-
    compound(Goal),
    Goal =.. [Operator, Left, Right],
    memberchk(Operator, [is, =:=, =\=, <, >, =<, >=]),
    (   Operator == (is)
    ->  NewLeft = Left,
        function_replaced([Right], Function, Result, [NewRight])
    ;   function_replaced([Left, Right], Function, Result, [NewLeft, NewRight])
    ),
    Rest =.. [Operator, NewLeft, NewRight],
    Function =.. [Name|Expressions],
    same_length(Expressions, Values),
    append(Values, [Result], Arguments),
    Plain =.. [Name|Arguments],
    ( Module == user -> Call = Plain ; Call = Module:Plain ),
    evaluations(Expressions, Values, (Call, Rest), Expanded).

% Unifies Function with its first use in the expressions, and puts Result in its place.
function_replaced([Expression|Others], Function, Result, Replaced) :-
    (   nonvar(Expression), Expression = Function
    ->  Replaced = [Result|Others]
    ;   compound(Expression),
        Expression =.. [Name|Arguments],
        function_replaced(Arguments, Function, Result, NewArguments)
    ->  New =.. [Name|NewArguments],
        Replaced = [New|Others]
    ;   Replaced = [Expression|Rest],
        function_replaced(Others, Function, Result, Rest)
    ).

evaluations([], [], Goal, Goal).
evaluations([Expression|Expressions], [Value|Values], Goal, (Value is Expression, Rest)) :-
    evaluations(Expressions, Values, Goal, Rest).

%! arithmetic_expression_value(+Expression, -Value)
% Like is/2, but Expression may be built at run time and still use what arithmetic_function/1 has
% declared.
arithmetic_expression_value(Expression, Value) :-
    require(acyclic, Expression),
    expand_goal(Value is Expression, Goal),
    call(Goal).
