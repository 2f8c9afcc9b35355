% min keeps the least value for each key, so shortest paths end on a graph with cycles.
:- table left(_, _, min), right(_, _, min), earliest(min).
left(X, Y, D) :- road(X, Y, D).
left(X, Y, D) :- left(X, Z, A), road(Z, Y, B), D is A + B.
right(X, Y, D) :- road(X, Y, D).
right(X, Y, D) :- road(X, Z, A), right(Z, Y, B), D is A + B.
earliest(X) :- member(X, [pear, apple, fig]).

road(a, d, 20). road(a, c, 7). road(a, b, 1). road(b, c, 2). road(c, d, 3). road(d, a, 4).

check(left, L) :- all(Y-D, left(a, Y, D), L).
check(right, L) :- all(Y-D, right(a, Y, D), L).
check(one_pair, L) :- all(D, left(b, a, D), L).
check(all_pairs, Sum) :- aggregate_all(sum(D), right(_, _, D), Sum).
check(unreachable, R) :- outcome(left(a, z, _), R).
check(standard_order, L) :- all(X, earliest(X), L).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
outcome(Goal, Outcome) :- catch(( Goal -> Outcome = yes ; Outcome = no ), error(Outcome, _), true).
all(Template, Goal, Sorted) :- findall(Template, Goal, List), msort(List, Sorted).

?- main.
% expect output: left: [a-10,b-1,c-3,d-6]
% expect output: right: [a-10,b-1,c-3,d-6]
% expect output: one_pair: [9]
% expect output: all_pairs: 100
% expect output: unreachable: no
% expect output: standard_order: [apple]
% expect: true
