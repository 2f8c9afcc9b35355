% What the models call, in library(clpfd).
:- use_module(library(clpfd)).
largest_value(_).
within(Variables, Low, High) :- Variables ins Low..High.
different(Variables) :- all_different(Variables).
distance(X, Y, Distance) :- Distance #= abs(X - Y).
entry(Index, Integers, Value) :- element(Index, Integers, Value).
search(Variables) :- label(Variables).
search_first_fail(Variables) :- labeling([ff, enum], Variables).
search_least(Cost, Variables) :- once(labeling([min(Cost)], Variables)).
search_greatest(Gain, Variables) :- once(labeling([max(Gain)], Variables)).
