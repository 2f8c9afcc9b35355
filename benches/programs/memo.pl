% Dynamic programming with assertz/1: an edit distance, and the longest Collatz chain.

:- dynamic(distance_known/3).
:- dynamic(chain_known/2).

result(Distance-Longest) :-
    retractall(distance_known(_, _, _)),
    retractall(chain_known(_, _)),
    atom_chars('a logic program is a set of axioms, or rules, about objects', From),
    atom_chars('a computation is a deduction of consequences of the program', To),
    distance(From, 0, To, 0, Distance),
    findall(Length, ( between(1, 3000, N), chain(N, Length) ), Lengths),
    max_list(Lengths, Longest).

distance([], _, To, _, Distance) :- !, length(To, Distance).
distance(From, _, [], _, Distance) :- !, length(From, Distance).
distance(_, I, _, J, Distance) :- distance_known(I, J, Known), !, Distance = Known.
distance([X|From], I, [Y|To], J, Distance) :-
    NextI is I + 1,
    NextJ is J + 1,
    distance(From, NextI, To, NextJ, Both),
    distance(From, NextI, [Y|To], J, Deleted),
    distance([X|From], I, To, NextJ, Inserted),
    ( X == Y -> Cost = 0 ; Cost = 1 ),
    Distance is min(Both + Cost, min(Deleted, Inserted) + 1),
    assertz(distance_known(I, J, Distance)).

chain(1, 1) :- !.
chain(N, Length) :- chain_known(N, Known), !, Length = Known.
chain(N, Length) :-
    ( N mod 2 =:= 0 -> Next is N // 2 ; Next is 3 * N + 1 ),
    chain(Next, Rest),
    Length is Rest + 1,
    assertz(chain_known(N, Length)).
