% \+ over a table of a lower stratum, met for the first time while a higher table is incomplete.
:- table reach/2, unreached/1, safe/1.
reach(X, Y) :- reach(X, Z), edge(Z, Y).
reach(X, Y) :- edge(X, Y).
unreached(X) :- between(1, 7, X), \+ reach(1, X).
safe(1).
safe(Y) :- safe(X), edge(X, Y), \+ reach(Y, Y).

edge(1, 2). edge(2, 3). edge(3, 4). edge(4, 3). edge(2, 5). edge(4, 6). edge(7, 1).

check(inside_recursion, L) :- all(X, safe(X), L).
check(unreached, L) :- all(X, unreached(X), L).
check(third_stratum, L) :- all(X, ( between(1, 7, X), \+ unreached(X), \+ safe(X) ), L).
check(not_ground, R) :- outcome(\+ reach(5, _), R).
check(table_is_whole, L) :- \+ \+ reach(7, _), all(Y, reach(7, Y), L).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
outcome(Goal, Outcome) :- catch(( Goal -> Outcome = yes ; Outcome = no ), error(Outcome, _), true).
all(Template, Goal, Sorted) :- findall(Template, Goal, List), msort(List, Sorted).

?- main.
% expect output: inside_recursion: [1,2,5]
% expect output: unreached: [1,7]
% expect output: third_stratum: [3,4,6]
% expect output: not_ground: yes
% expect output: table_is_whole: [1,2,3,4,5,6]
% expect: true
