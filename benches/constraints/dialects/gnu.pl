% What the models call, in GNU Prolog's constraints.
largest_value(Value) :- fd_set_vector_max(Value).
within(Variables, Low, High) :- fd_domain(Variables, Low, High).
different(Variables) :- fd_all_different(Variables).
distance(X, Y, Distance) :- Distance #= dist(X, Y).
entry(Index, Integers, Value) :- fd_element(Index, Integers, Value).
search(Variables) :- fd_labeling(Variables).
search_first_fail(Variables) :- fd_labeling(Variables, [variable_method(ff), reorder(false)]).
search_least(Cost, Variables) :- once(fd_minimize(fd_labeling(Variables), Cost)).
search_greatest(Gain, Variables) :- once(fd_maximize(fd_labeling(Variables), Gain)).
