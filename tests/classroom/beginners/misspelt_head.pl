total([], 0).
totl([X|Xs], Sum) :-            %~ misspelt_head: `totl/2` | did you mean `total/2`
    total(Xs, Rest),
    Sum is X + Rest.
