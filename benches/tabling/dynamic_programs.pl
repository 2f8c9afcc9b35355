% Many small tables and no cycles: edit distance by positions, and a knapsack whose calls hold lists.
:- table distance/3, best(_, _, max).

distance(0, J, J) :- !.
distance(I, 0, I) :- !.
distance(I, J, D) :-
    I1 is I - 1, J1 is J - 1,
    distance(I1, J1, Both), distance(I1, J, Dropped), distance(I, J1, Added),
    ( I * I // 3 mod 4 =:= J * 7 // 5 mod 4 -> Cost = 0 ; Cost = 1 ),
    D is min(Both + Cost, min(Dropped, Added) + 1).

best([], _, 0).
best([_|Items], Room, Value) :- best(Items, Room, Value).
best([Weight-Worth|Items], Room, Value) :-
    Weight =< Room, Left is Room - Weight, best(Items, Left, Rest), Value is Rest + Worth.

compute(Distance-Value) :-
    distance(330, 330, Distance),
    findall(Weight-Worth, ( between(1, 40, I), Weight is I * 37 mod 53 + 1, Worth is I * 61 mod 97 ), Items),
    best(Items, 900, Value).

result(Result) :-
    abolish_all_tables,
    compute(Result).
