% A change passes through layers of tables and through negation, and spares unrelated tables.
:- table (member_of/2, allowed/1, motto/1) as incremental.
:- dynamic (in/2, banned/1, slogan/1) as incremental.
:- dynamic worked/0.
member_of(X, Group) :- in(X, Group).
member_of(X, Group) :- member_of(X, Inner), in(Inner, Group).
allowed(X) :- member(X, [ann, bob, cy]), member_of(X, staff), \+ banned(X).
motto(X) :- assertz(worked), slogan(X).

in(ann, devs). in(devs, staff). in(bob, guests).
slogan(onward).

check(start, L-M) :- all(X, allowed(X), L), motto(M).
check(two_layers, L) :- assertz(in(guests, staff)), all(X, allowed(X), L).
check(negation_added, L) :- assertz(banned(ann)), all(X, allowed(X), L).
check(negation_removed, L) :- retract(banned(ann)), all(X, allowed(X), L).
check(changed_and_restored, L) :- retract(in(ann, devs)), assertz(in(ann, devs)), all(X, allowed(X), L).
check(unrelated_is_spared, N) :- motto(_), count(worked, N).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
all(Template, Goal, Sorted) :- findall(Template, Goal, List), msort(List, Sorted).
count(Goal, Count) :- findall(x, Goal, List), length(List, Count).

?- main.
% expect output: start: [ann]-onward
% expect output: two_layers: [ann,bob]
% expect output: negation_added: [bob]
% expect output: negation_removed: [ann,bob]
% expect output: changed_and_restored: [ann,bob]
% expect output: unrelated_is_spared: 1
% expect: true
