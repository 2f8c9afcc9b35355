%? doubled([1], Ys)
double(X, Y) :- Y is 2 * X.

doubled(Xs, Ys) :-
    maplist(double(2), Xs, Ys). %~ undefined_predicate: `double/3` | `double/2` | 2 arguments added
                                %! existence_error: `double/3` | `double/2`
