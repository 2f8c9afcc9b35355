% What happens when an attributed variable is bound.

% wake(+Woken): the machine calls this with Attributes-Value for each such variable.
wake([]).
wake([Attributes-Value|Woken]) :-
    run_unify_hooks(Attributes, Value),
    wake(Woken).

run_unify_hooks([], _).
run_unify_hooks(att(Module, Attribute, More), Value) :-
    (   Module == clpfd
    ->  fd_woken(Attribute, Value)
    ;   is_coroutine(Module, Attribute)
    ->  coroutines_woken(Module, Attribute, Value)
    ;   call(Module:attr_unify_hook(Attribute, Value))
    ),
    run_unify_hooks(More, Value).

% A program may have a module of its own by one of these names.
is_coroutine(Module, Attribute) :-
    ( Module == freeze ; Module == dif ; Module == when ),
    nonvar(Attribute),
    Attribute = [waiting(_, _, _)|_],
    !.

% A builtin has bound one, and then asked for a call.
wake_then_call(Woken, Predicate, Arguments) :-
    wake(Woken),
    call_predicate(Predicate, Arguments).

% \=/2 comes here if the answer depends on what the unification wakes.
unification_fails(Left, Right) :- \+ Left = Right.

% Likewise for subsumes_term/2, which has found that the terms themselves allow it.
subsumes_with_waking(General, Specific) :- \+ \+ General = Specific.

%! put_attrs(-Variable, +Attributes) is defers
% Replaces all the attributes of Variable with a chain of att(Module, Value, More).
put_attrs(Variable, Attributes) :-
    must_be(acyclic, Attributes),
    del_attrs(Variable),
    put_each_attr(Attributes, Variable).

put_each_attr(Attributes, Variable) :-
    must_be(nonvar, Attributes),
    (   Attributes = att(Module, Value, More)
    ->  put_attr(Variable, Module, Value),
        put_each_attr(More, Variable)
    ;   Attributes == []
    ->  true
    ;   type_error(attributes, Attributes)
    ).
