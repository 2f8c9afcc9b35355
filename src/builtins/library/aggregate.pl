% Counting, summing and otherwise combining a goal's solutions.

%! aggregate_all(+Operation, :Goal, -Result)
% Combines all solutions by count, sum(E), max(E), min(E), max(E, W), min(E, W), bag(T) or set(T).
aggregate_all(Operation, Quantified, Result) :-
    split_quantified(Operation, Quantified, _, Goal),
    collected(Operation, Template),
    (   ( Operation = count ; Operation = sum(_) )
    ->  running_total(Template, Goal, Result)
    ;   findall(Template, Goal, Instances),
        combined(Operation, Instances, Result)
    ).

% Keeps no solutions, so it takes constant memory.
running_total(Expression, Goal, Total) :-
    functor(Sum, sum, 1),
    nb_setarg(1, Sum, 0),
    (   call(Goal),
        arg(1, Sum, Before),
        After is Before + Expression,
        nb_setarg(1, Sum, After),
        fail
    ;   arg(1, Sum, Total)
    ).

%! aggregate_all(+Operation, ?Key, :Goal, -Result)
% Like aggregate_all/3, but counts solutions with the same Key and values only once.
aggregate_all(Operation, Key, Quantified, Result) :-
    split_quantified(Operation, Quantified, _, Goal),
    collected(Operation, Template),
    findall(Key-Template, Goal, Pairs),
    sort(Pairs, Distinct),
    pairs_values(Distinct, Instances),
    combined(Operation, Instances, Result).

%! aggregate(+Operation, :Goal, -Result) is meta(?, ^, ?)
% Like aggregate_all/3, but once for each binding of Goal's other variables, as in bagof/3.
aggregate(Operation, Goal, Result) :-
    collected(Operation, Template),
    bagof(Template, Goal, Instances),
    combined(Operation, Instances, Result).

%! aggregate(+Operation, ?Key, :Goal, -Result) is meta(?, ?, ^, ?)
% Like aggregate/3, but counts solutions with the same Key and values only once.
aggregate(Operation, Key, Goal, Result) :-
    collected(Operation, Template),
    setof(Key-Template, Goal, Pairs),
    pairs_values(Pairs, Instances),
    combined(Operation, Instances, Result).

% What to keep from each solution. Any other compound term holds several operations.
collected(Operation, Template) :-
    require(callable, Operation),
    (   operand(Operation, Operand)
    ->  Template = Operand
    ;   Operation =.. [_|Operations],
        operands(Operations, Template),
        Operations \== []
    ->  true
    ;   domain_error(aggregate_operation, Operation)
    ).

operand(count, 1).
operand(count(Term), Term).
operand(sum(Expression), Expression).
operand(max(Value), Value).
operand(min(Value), Value).
operand(max(Value, Witness), Value-Witness).
operand(min(Value, Witness), Value-Witness).
operand(bag(Term), Term).
operand(set(Term), Term).

operands([], []).
operands([Operation|Operations], [Operand|Operands]) :-
    nonvar(Operation),
    operand(Operation, Operand),
    operands(Operations, Operands).

combined(Operation, Instances, Result) :-
    (   operand(Operation, _)
    ->  combine(Operation, Instances, Combined),
        Result = Combined
    ;   Operation =.. [Name|Operations],
        combine_columns(Operations, Instances, Results),
        Result =.. [Name|Results]
    ).

combine_columns([], _, []).
combine_columns([Operation|Operations], Rows, [Result|Results]) :-
    first_column(Rows, Column, Rest),
    combine(Operation, Column, Result),
    combine_columns(Operations, Rest, Results).

first_column([], [], []).
first_column([[Value|Values]|Rows], [Value|Column], [Values|Rest]) :-
    first_column(Rows, Column, Rest).

combine(count, Instances, Count) :-
    length(Instances, Count).
combine(count(_), Instances, Count) :-
    length(Instances, Count).
combine(sum(_), Expressions, Sum) :-
    sum_list(Expressions, Sum).
combine(max(_), Values, Max) :-
    pairs_keys(Pairs, Values),
    extreme(Pairs, >, Max-_).
combine(min(_), Values, Min) :-
    pairs_keys(Pairs, Values),
    extreme(Pairs, <, Min-_).
combine(max(_, _), Pairs, max(Max, Witness)) :-
    extreme(Pairs, >, Max-Witness).
combine(min(_, _), Pairs, min(Min, Witness)) :-
    extreme(Pairs, <, Min-Witness).
combine(bag(_), Bag, Bag).
combine(set(_), Bag, Set) :-
    sort(Bag, Set).

% The first pair whose key no other beats: by value if all keys are expressions, else as terms.
extreme(Pairs, Order, Extreme) :-
    (   catch(evaluate_keys(Pairs, Evaluated), error(type_error(evaluable, _), _), fail)
    ->  Evaluated = [First|Others]
    ;   Pairs = [First|Others]
    ),
    extreme(Others, Order, First, Extreme).

evaluate_keys([], []).
evaluate_keys([Expression-Witness|Pairs], [Value-Witness|Evaluated]) :-
    \+ atom(Expression),
    \+ is_list(Expression),
    Value is Expression,
    evaluate_keys(Pairs, Evaluated).

extreme([], _, Best, Best).
extreme([Key-Witness|Pairs], Order, Best0, Best) :-
    Best0 = BestKey-_,
    (   beats(Order, Key, BestKey)
    ->  extreme(Pairs, Order, Key-Witness, Best)
    ;   extreme(Pairs, Order, Best0, Best)
    ).

beats(Order, Key, Other) :-
    (   number(Key), number(Other)
    ->  ( Order == (>) -> Key > Other ; Key < Other )
    ;   compare(Order, Key, Other)
    ).
