% A catch/3 around a call that waits still catches what is thrown once the call goes on.
:- table step/1, outer/1, inner/1.
step(0).
step(1).
step(Y) :- catch(catch(( step(X), check(X, Y) ), odd(N), Y is N + 10), large, Y = 2).
check(X, _) :- X > 10, throw(large).
check(X, _) :- X mod 2 =:= 1, throw(odd(X)).
check(2, 3).

?- setof(_X, step(_X), All).
% expect: All = [0,1,2,3,11,13]

% A table that has waited for an older one is abandoned, and its consumer goes with it.
outer(1).
outer(X) :- catch(inner(X), stop, X = 2).
inner(Y) :- outer(X), Y is X + 100.
inner(_) :- throw(stop).

?- setof(_X, outer(_X), All).
% expect: All = [1,2]
