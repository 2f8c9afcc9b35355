% The first calls of an asserted rule run without code. Waking a goal must not show that in the count.
cost(Cost) :-
    freeze(X, true),
    statistics(inferences, Before),
    wrap(X),
    statistics(inferences, After),
    Cost is After - Before.

?- assertz((wrap(f(_)) :- true, true)), findall(C, (between(1, 60, _), cost(C)), _All), sort(_All, [_]).
% expect: true
