% Aggregates see a whole table, also from inside another table that is still growing.
:- table below/2, size/2, big_chain/1.
below(X, Y) :- below(X, Z), boss(Z, Y).
below(X, Y) :- boss(X, Y).
size(X, N) :- member(X, [ann, bob, cy, di]), findall(Y, below(X, Y), Ys), length(Ys, N).
big_chain(ann).
big_chain(Y) :- big_chain(X), boss(X, Y), aggregate_all(count, below(Y, _), N), N > 0.

boss(ann, bob). boss(ann, cy). boss(bob, di). boss(cy, di). boss(di, ed).

check(inside_recursion, L) :- all(X, big_chain(X), L).
check(inside_table, L) :- all(X-N, size(X, N), L).
check(setof, L) :- findall(X-Ys, setof(Y, below(X, Y), Ys), L).
check(nested, L) :- all(Y-N, ( below(ann, Y), count(below(_, Y), N) ), L).
check(forall, R) :- outcome(forall(below(bob, Y), below(ann, Y)), R).
check(same_table_twice, N) :- count(( below(ann, _), below(ann, _) ), N).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
outcome(Goal, Outcome) :- catch(( Goal -> Outcome = yes ; Outcome = no ), error(Outcome, _), true).
all(Template, Goal, Sorted) :- findall(Template, Goal, List), msort(List, Sorted).
count(Goal, Count) :- findall(x, Goal, List), length(List, Count).

?- main.
% expect output: inside_recursion: [ann,bob,cy,di]
% expect output: inside_table: [ann-4,bob-2,cy-2,di-1]
% expect output: setof: [ann-[bob,cy,di,ed],bob-[di,ed],cy-[di,ed],di-[ed]]
% expect output: nested: [bob-1,cy-1,di-3,ed-4]
% expect output: forall: yes
% expect output: same_table_twice: 16
% expect: true
