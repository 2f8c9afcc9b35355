%? report([])
mean(Xs, Mean) :-
    sum_list(Xs, Sum),
    length(Xs, N),
    Mean is Sum / N.            %! evaluation_error: division by zero | `N`

report(Xs) :- mean(Xs, Mean), write(Mean), nl.
