% Calls and answers of every kind, and those that no table can hold.
:- table echo/2, item/1, knot/1, marked/1, colour/1, both(_, min, max), total(_, sum), lightest(min).
echo(X, X).
item(X) :- member(X, [1, 1.0, 0.0, -0.0, a, [], [a], f(a), f(_), f(_), 2.5]).
item(X) :- X is 2 ^ 100 ; X is 4 ^ 50 ; X is 5 / 2.0.
item(X) :- item(X).
knot(X) :- X = f(X).
marked(X) :- put_attr(X, only, red).
colour(red).
colour(green).
only:attr_unify_hook(Value, Value).
both(key, N, N) :- member(N, [3, 1, 4]).
total(key, N) :- member(N, [3, 1, 4]).
lightest(X) :- member(X, [2.5, 0.5, 1.5]).

doubled(0, leaf) :- !.
doubled(N, t(T, T)) :- M is N - 1, doubled(M, T).

?- aggregate_all(count, item(_), Count).
% expect: Count = 11
?- length(_Variables, 20), append(_Variables, _Variables, _Twice), echo(_Twice, _Copy), _Copy == _Twice.
% expect: true
?- doubled(10, _Shared), echo(_Shared, _Copy), _Copy == _Shared.
% expect: true
?- doubled(80, _Shared), echo(_Shared, _).
% expect error: resource_error(memory)
?- _X = f(_X), catch(echo(_X, _), error(type_error(Type, _), _), true).
% expect: Type = acyclic_term
?- catch(knot(_), error(type_error(Type, _), _), true).
% expect: Type = acyclic_term
?- catch(marked(_), error(type_error(Type, _), _), true).
% expect: Type = free_of_attvar

% A constraint on the call narrows what the caller gets, but not what the table holds.
?- findall(_X, ( put_attr(_X, only, green), colour(_X) ), Some), findall(_Y, colour(_Y), All).
% expect: All = [red,green], Some = [green]

?- both(key, Least, Most), total(key, Sum), lightest(Float), \+ both(key, 3, _).
% expect: Float = 0.5, Least = 1, Most = 4, Sum = 8

% memory: 16 MiB
