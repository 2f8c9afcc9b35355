% An inner group of tables looks independent until a late answer makes it call an outer one.
:- table outer/1, inner/1, innermost/1.
outer(X) :- inner(X).
outer(10).
inner(X) :- innermost(X).
inner(1).
innermost(Y) :- inner(X), X < 3, Y is X + 1.
innermost(Y) :- inner(X), X =:= 3, outer(Z), Z >= 10, Z < 13, Y is Z + 1.

check(outer, L) :- all(X, outer(X), L).
check(inner, L) :- all(X, inner(X), L).
check(innermost, L) :- all(X, innermost(X), L).
check(other_entry, L) :- abolish_all_tables, all(X, innermost(X), L).
check(outer_after, L) :- all(X, outer(X), L).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
all(Template, Goal, Sorted) :- findall(Template, Goal, List), msort(List, Sorted).

?- main.
% expect output: outer: [1,2,3,10,11,12,13]
% expect output: inner: [1,2,3,11,12,13]
% expect output: innermost: [2,3,11,12,13]
% expect output: other_entry: [2,3,11,12,13]
% expect output: outer_after: [1,2,3,10,11,12,13]
% expect: true
