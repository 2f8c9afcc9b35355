total([], Sum, Sum).
total([X|Xs], Before) :-        %~ misspelt_head: `total/2` | did you mean `total/3`
    After is Before + X,
    total(Xs, After, _).
