double(X, twice) :-
    twice is X * 2.             %~ lower_case_variable: `twice` is an atom | write `Twice`
