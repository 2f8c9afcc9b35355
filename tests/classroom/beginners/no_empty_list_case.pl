total([X|Xs], Sum) :-
    total(Xs, Rest),            %~ endless_recursion: no base case | `total([], ...).`
    Sum is X + Rest.
