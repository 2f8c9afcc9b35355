% Disjunctions of disequalities: the ways to give 1 to 14 four colors so that no X + Y = Z has only one.
result(Count) :-
    length(Colors, 14), within(Colors, 1, 4), Colors = [1, 2|_],
    findall(X-Y, ( between(1, 14, X), between(X, 14, Y), X + Y =< 14 ), Pairs),
    maplist(mixed(Colors), Pairs),
    count_solutions(search(Colors), Count).

mixed(Colors, X-Y) :-
    Z is X + Y, nth1(X, Colors, A), nth1(Y, Colors, B), nth1(Z, Colors, C),
    A #\= C #\/ B #\= C.
