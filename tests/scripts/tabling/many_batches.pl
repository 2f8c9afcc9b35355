% Answers of each width and kind, too many for one batch, from tables that are incomplete and complete.
:- table one/1, two/2, three/3, guarded/1.
one(0.5).
one(Y) :- one(X), X < 400, Y is X + 1.
two(0, f(V, V)).
two(Y, T) :- two(X, T), X < 400, Y is X + 1.
three(0, a, 100000000000000000000).
three(Y, A, B) :- three(X, A, B), X < 400, Y is X + 1.
guarded(N) :- between(0, 200, N).
guarded(N) :- catch(( guarded(M), M < 200, M mod 2 =:= 0, throw(even(M)) ), even(K), N is K + 1000).

?- aggregate_all(sum(_X), one(_X), Sum).
% expect: Sum = 80400.5
?- aggregate_all(sum(_X), ( two(_X, _T), _T = f(_X, _Y), _Y == _X ), Sum).
% expect: Sum = 80200
?- aggregate_all(sum(_X + _B), three(_X, _, _B), Sum).
% expect: Sum = 40100000000000000080200
?- aggregate_all(count, guarded(_), Count).
% expect: Count = 301
?- aggregate_all(count, ( one(_X), _X > 398, abolish_all_tables, one(_) ), Count).
% expect: Count = 1203
