% An interpreter for a small language with closures, loops and variables, running two programs.

result(Primes-Fibonacci) :-
    count_primes(Loops), execute(Loops, [limit-1500], State), value(count, State, Primes),
    fibonacci(Recursion), evaluate(Recursion, [], Fibonacci).

count_primes([ set(count, 0), set(n, 2),
               while(var(n) < var(limit),
                     [ set(d, 2), set(prime, 1),
                       while(and(var(d) * var(d) < var(n) + 1, var(prime) = 1),
                             [ if(var(n) mod var(d) = 0, [set(prime, 0)], [set(d, var(d) + 1)]) ]),
                       set(count, var(count) + var(prime)),
                       set(n, var(n) + 1) ]) ]).

fibonacci(recursive(fib, n,
                    if(var(n) < 2, var(n),
                       apply(var(fib), var(n) - 1) + apply(var(fib), var(n) - 2)),
                    apply(var(fib), 18))).

execute([], State, State).
execute([Statement|Statements], State0, State) :-
    step(Statement, State0, State1),
    execute(Statements, State1, State).

step(set(Name, Expression), State0, State) :-
    evaluate(Expression, State0, Value),
    store(State0, Name, Value, State).
step(if(Test, Then, Else), State0, State) :-
    (   evaluate(Test, State0, true) -> execute(Then, State0, State)
    ;   execute(Else, State0, State)
    ).
step(while(Test, Body), State0, State) :-
    (   evaluate(Test, State0, true)
    ->  execute(Body, State0, State1), step(while(Test, Body), State1, State)
    ;   State = State0
    ).

evaluate(Number, _, Number) :- number(Number), !.
evaluate(var(Name), State, Value) :- !, value(Name, State, Value).
evaluate(and(Left, Right), State, Value) :- !,
    ( evaluate(Left, State, true) -> evaluate(Right, State, Value) ; Value = false ).
evaluate(if(Test, Then, Else), State, Value) :- !,
    ( evaluate(Test, State, true) -> evaluate(Then, State, Value) ; evaluate(Else, State, Value) ).
evaluate(recursive(Name, Parameter, Body, In), State, Value) :- !,
    evaluate(In, [Name-closure(Name, Parameter, Body, State)|State], Value).
evaluate(apply(Function, Argument), State, Value) :- !,
    evaluate(Function, State, Closure),
    evaluate(Argument, State, Given),
    Closure = closure(Name, Parameter, Body, Captured),
    evaluate(Body, [Parameter-Given, Name-Closure|Captured], Value).
evaluate(Operation, State, Value) :-
    Operation =.. [Operator, Left, Right],
    evaluate(Left, State, X),
    evaluate(Right, State, Y),
    operate(Operator, X, Y, Value).

operate(<, X, Y, Value) :- !, ( X < Y -> Value = true ; Value = false ).
operate(=, X, Y, Value) :- !, ( X =:= Y -> Value = true ; Value = false ).
operate(Operator, X, Y, Value) :- Expression =.. [Operator, X, Y], Value is Expression.

value(Name, State, Value) :- memberchk(Name-Value, State).

store([], Name, Value, [Name-Value]).
store([Name-_|Rest], Name, Value, [Name-Value|Rest]) :- !.
store([Other|Rest0], Name, Value, [Other|Rest]) :- store(Rest0, Name, Value, Rest).
