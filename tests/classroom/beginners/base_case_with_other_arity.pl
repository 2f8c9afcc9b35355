total([]).
total([X|Xs], Sum) :-
    total(Xs, Rest),            %~ endless_recursion: no base case | `total/1`
    Sum is X + Rest.
