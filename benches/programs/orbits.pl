% Floats: four bodies under gravity, for 500 steps.

result(Place) :-
    steps(500, [ body(100.0, 0.0, 0.0, 0.0, 0.0), body(1.0, 10.0, 0.0, 0.0, 3.0),
                 body(0.5, 0.0, 20.0, -2.2, 0.0), body(0.1, -35.0, 0.0, 0.0, -1.7) ],
          [_, body(_, X, _, _, _)|_]),
    Place is truncate(X * 1000).

steps(0, Bodies, Bodies) :- !.
steps(Count, Bodies0, Bodies) :-
    maplist(moved(Bodies0), Bodies0, Bodies1),
    Left is Count - 1,
    steps(Left, Bodies1, Bodies).

moved(All, body(Mass, X0, Y0, U0, V0), body(Mass, X, Y, U, V)) :-
    pulled(All, X0, Y0, U0, V0, U, V),
    X is X0 + 0.01 * U,
    Y is Y0 + 0.01 * V.

pulled([], _, _, U, V, U, V).
pulled([body(Mass, OtherX, OtherY, _, _)|Others], X, Y, U0, V0, U, V) :-
    Across is OtherX - X,
    Up is OtherY - Y,
    Square is Across * Across + Up * Up + 0.001,
    Pull is 0.01 * Mass / (Square * sqrt(Square)),
    U1 is U0 + Pull * Across,
    V1 is V0 + Pull * Up,
    pulled(Others, X, Y, U1, V1, U, V).
