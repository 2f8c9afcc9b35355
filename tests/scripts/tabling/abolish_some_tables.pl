% abolish_table_subgoals/1 drops the tables that match its argument, and no others.
:- table price/2, stock/1.
:- dynamic listed/2.
price(Item, Price) :- listed(Item, Price).
stock(N) :- count(listed(_, _), N).
listed(tea, 1).
listed(jam, 2).

state([Tea, Jam, N]) :- price(tea, Tea), price(jam, Jam), stock(N).

check(before, S) :- state(S).
check(stale, S) :- retractall(listed(_, _)), maplist(assertz, [listed(tea, 5), listed(jam, 6), listed(egg, 7)]), state(S).
check(one_call, S) :- abolish_table_subgoals(price(tea, _)), state(S).
check(one_predicate, S) :- abolish_table_subgoals(price(_, _)), state(S).
check(everything, S) :- abolish_all_tables, state(S).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
count(Goal, Count) :- findall(x, Goal, List), length(List, Count).

?- main.
% expect output: before: [1,2,2]
% expect output: stale: [1,2,2]
% expect output: one_call: [5,2,2]
% expect output: one_predicate: [5,6,2]
% expect output: everything: [5,6,3]
% expect: true
