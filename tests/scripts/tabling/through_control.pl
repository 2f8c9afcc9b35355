% A recursive call may wait inside a disjunction, a branch, call/N, maplist/2 or catch/3.
:- table in_or/1, in_branch/1, in_call/1, in_built/1, in_maplist/1, in_catch/1.
in_or(Y) :- ( Y = 0 ; in_or(X), next(X, Y) ).
in_branch(0).
in_branch(Y) :- member(K, [a, b]), ( K == a -> in_branch(X) ; fail ), ( X < 2 -> Y is X + 1 ; Y = 3 ).
in_call(0).
in_call(Y) :- Goal = in_call, call(Goal, X), next(X, Y).
in_built(0).
in_built(Y) :- Body = (in_built(X), ( X > 5 -> fail ; next(X, Y) )), call(Body).
in_maplist(1).
in_maplist(Z) :- maplist(in_maplist, [X, Y]), Z is X + Y, Z < 5.
in_catch(0).
in_catch(Y) :- catch(in_catch(X), never, true), next(X, Y).

next(X, Y) :- X < 3, Y is X + 1.

check(Name, L) :-
    member(Name, [in_or, in_branch, in_call, in_built, in_maplist, in_catch]),
    all(X, call(Name, X), L).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
all(Template, Goal, Sorted) :- findall(Template, Goal, List), msort(List, Sorted).

?- main.
% expect output: in_or: [0,1,2,3]
% expect output: in_branch: [0,1,2,3]
% expect output: in_call: [0,1,2,3]
% expect output: in_built: [0,1,2,3]
% expect output: in_maplist: [1,2,3,4]
% expect output: in_catch: [0,1,2,3]
% expect: true
