% Transitive closure of a sparse graph with cycles: by left, right and double recursion.
:- table left/2, right/2, double/2.
:- dynamic edge/2.

left(X, Y) :- edge(X, Y).
left(X, Y) :- left(X, Z), edge(Z, Y).

right(X, Y) :- edge(X, Y).
right(X, Y) :- edge(X, Z), right(Z, Y).

double(X, Y) :- edge(X, Y).
double(X, Y) :- double(X, Z), double(Z, Y).

graph(Size) :-
    retractall(edge(_, _)),
    forall(( between(1, Size, X), member(Factor, [1, 7]) ),
           ( Y is X * Factor mod Size + 1, assertz(edge(X, Y)) )).

closure(Path, Size, Sum) :- graph(Size), aggregate_all(sum(X * Y), call(Path, X, Y), Sum).

compute([Left, Right, Double]) :- closure(left, 550, Left), closure(right, 400, Right), closure(double, 80, Double).

result(Result) :-
    abolish_all_tables,
    retractall(edge(_, _)),
    compute(Result).
