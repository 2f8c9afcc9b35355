wrap(X, f(X)).

cycles(N) :- aggregate_all(count, ( between(1, 2000, _), wrap(X, X) ), N).

both(Before, During, After) :-
    cycles(Before),
    set_prolog_flag(occurs_check, true),
    \+ Y = g(Y),
    cycles(During),
    set_prolog_flag(occurs_check, false),
    cycles(After).

?- both(Before, During, After).
% expect: After = 2000, Before = 2000, During = 0
