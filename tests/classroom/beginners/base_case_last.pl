%? factorial(3, F)
factorial(N, F) :-
    M is N - 1,
    factorial(M, G),            %~ endless_recursion: cannot end | put the base case first
                                %! resource_error: `factorial/2` | base case
    F is N * G.
factorial(0, 1).
