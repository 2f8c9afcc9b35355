% first and last keep one value for each key. The clauses are not recursive, so their order decides.
:- table oldest(_, first), newest(_, last), route(_, first).
oldest(Key, Value) :- logged(Key, Value).
newest(Key, Value) :- logged(Key, Value).
logged(door, shut). logged(lamp, on). logged(door, open). logged(door, locked). logged(fan, off).

% Any one route will do: without `first` there would be no end of them.
route(a, [a]).
route(Y, [Y|Path]) :- route(X, Path), link(X, Y).
link(a, b). link(b, c). link(c, a). link(c, b).

check(first, L) :- all(K-V, oldest(K, V), L).
check(last, L) :- all(K-V, newest(K, V), L).
check(one_key, [A, B]) :- oldest(door, A), newest(door, B).
check(no_key, R) :- outcome(newest(roof, _), R).
check(routes, L) :- all(X-P, route(X, P), L).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
outcome(Goal, Outcome) :- catch(( Goal -> Outcome = yes ; Outcome = no ), error(Outcome, _), true).
all(Template, Goal, Sorted) :- findall(Template, Goal, List), msort(List, Sorted).

?- main.
% expect output: first: [door-shut,fan-off,lamp-on]
% expect output: last: [door-locked,fan-off,lamp-on]
% expect output: one_key: [shut,locked]
% expect output: no_key: no
% expect output: routes: [a-[a],b-[b,a],c-[c,b,a]]
% expect: true
