% Plain disequalities and first-fail: the five-colorings of a pseudo-random graph with 60 nodes.
result(Count) :-
    length(Colors, 60), within(Colors, 1, 5), Colors = [1|_],
    findall(From-To, edge(From, To), Edges), maplist(differ(Colors), Edges),
    count_solutions(search_first_fail(Colors), Count).

edge(From, To) :-
    between(1, 60, From), between(1, 60, To), From < To,
    Mixed is (From * 61 + To) * 7919 mod 32749, Mixed * Mixed mod 32719 mod 100 < 19.

differ(Colors, From-To) :- nth1(From, Colors, One), nth1(To, Colors, Other), One #\= Other.
