attr_unify_hook(Goal, _) :- call(Goal).
on_binding(Variable, Goal) :- put_attr(Variable, user, Goal).
often(Goal) :- forall(between(1, 40, _), ( Goal ; true )).
test(X, R) :- ( X = 1 -> R = then ; R = else ).
?- often(test(_, _)), on_binding(X, fail), test(X, R), del_attr(X, user).
% expect: R = else
?- on_binding(X, member(Y, [a,b])), test(X, R).
% expect: R = then, X = 1, Y = a

% The rest of the condition backtracks into the woken goal, and its other bindings are undone.
nested(X, Y, Z, R) :-
    true_(Z),
    (   Z = z, ( X = 1, Y == b -> W = inner ; W = none ), W \== none
    ->  R = W
    ;   R = else
    ).
true_(_).
?- on_binding(X, member(Y, [a,b,c])), nested(X, Y, Z, R).
% expect: R = inner, X = 1, Y = b, Z = z
?- on_binding(X, member(Y, [a,c])), nested(X, Y, Z, R), var(Z), var(Y), del_attr(X, user).
% expect: R = else

differs(X) :- X \= 1.
?- on_binding(X, fail), differs(X), Goal = (X \= 1), call(Goal), X \= 2, del_attr(X, user), X = 3.
% expect: Goal = (3\=1), X = 3
?- on_binding(X, setup_call_cleanup(true, member(_, [1,2]), writeln(cleaned))), test(X, R).
% expect output: cleaned
% expect: R = then, X = 1
