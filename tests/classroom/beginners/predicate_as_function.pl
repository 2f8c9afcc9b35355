%? average([1, 2], A)
total([], 0).
total([X|Xs], Sum) :- total(Xs, Rest), Sum is X + Rest.

average(Xs, Average) :-
    length(Xs, N),
    Average is total(Xs) / N.   %~ not_a_number: `total/2` is a predicate
                                %! type_error: `total/1` is not an arithmetic function | `total/2` is a predicate
