% An exception discards incomplete tables, so a retry finds every answer. Complete ones are kept.
:- table path/2, base/1.
:- dynamic broken/1, worked/0.
path(X, Y) :- base(_), edge(X, Y).
path(X, Y) :- edge(X, Z), path(Z, Y), vet(Y).
base(1) :- assertz(worked).
edge(X, Y) :- Y is (X + 1) mod 5.
vet(Y) :- ( broken(Y) -> throw(broken(Y)) ; true ).

broken(1).

attempt(X, Result) :- catch(all(Y, path(X, Y), Result), Result, true).

check(thrown, R) :- attempt(0, R).
check(thrown_again, R) :- attempt(0, R).
check(other_member, R) :- attempt(3, R).
check(retry, R) :- retractall(broken(_)), attempt(0, R).
check(other_member, R) :- attempt(3, R).
check(complete_table_kept, N) :- count(worked, N).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
all(Template, Goal, Sorted) :- findall(Template, Goal, List), msort(List, Sorted).
count(Goal, Count) :- findall(x, Goal, List), length(List, Count).

?- main.
% expect output: thrown: broken(1)
% expect output: thrown_again: broken(1)
% expect output: other_member: broken(1)
% expect output: retry: [0,1,2,3,4]
% expect output: other_member: [0,1,2,3,4]
% expect output: complete_table_kept: 1
% expect: true
