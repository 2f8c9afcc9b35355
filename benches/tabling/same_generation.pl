% Same generation in a pedigree where everyone has two parents: joins on either argument of parent/2.
:- table same/2.
:- dynamic person/1, parent/2.

same(X, X) :- person(X).
same(X, Y) :- parent(X, P), same(P, Q), parent(Y, Q).

pedigree(Generations, Width) :-
    Last is Generations * Width - 1,
    forall(between(0, Last, X), assertz(person(X))),
    forall(( between(Width, Last, X), member(Factor, [1, 13]) ),
           ( P is (X // Width - 1) * Width + (X * Factor + 1) mod Width, assertz(parent(X, P)) )).

compute(Sum) :- pedigree(30, 131), aggregate_all(sum(X + Y), same(X, Y), Sum).

result(Result) :-
    abolish_all_tables,
    retractall(person(_)),
    retractall(parent(_, _)),
    compute(Result).
