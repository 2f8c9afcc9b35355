% Shortest paths with `min` on a weighted grid that wraps round: answers are replaced many times.
:- table distance(_, _, min).
:- dynamic road/3.

distance(X, X, 0).
distance(X, Y, D) :- distance(X, Z, A), road(Z, Y, B), D is A + B.

grid(Side) :-
    Last is Side * Side - 1,
    forall(( between(0, Last, X), member(Down/Right, [0/1, 1/0, 0/(-1), (-1)/0]) ),
           ( Y is (X // Side + Down) mod Side * Side + (X + Right) mod Side,
             Length is (X * 31 + Y * Y * 17) mod 19 + 1,
             assertz(road(X, Y, Length)) )).

compute(Sum) :-
    grid(40),
    aggregate_all(sum(D), ( between(1, 60, I), From is I * 23, distance(From, _, D) ), Sum).

result(Result) :-
    abolish_all_tables,
    retractall(road(_, _, _)),
    compute(Result).
