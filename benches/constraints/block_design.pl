% Products and sums of truth values: the ways to put 7 points on 7 lines of three, so that each two
% points share one line.
result(Count) :-
    length(Rows, 7), maplist(row, Rows), columns(Rows, Columns),
    maplist(adds_up_to(3), Rows), maplist(adds_up_to(3), Columns), meet_once(Rows),
    Rows = [[1|_]|_], flatten(Rows, Cells),
    count_solutions(search(Cells), Count).

row(Row) :- length(Row, 7), within(Row, 0, 1).

adds_up_to(Number, Terms) :- total(Terms, Sum), Sum #= Number.

meet_once([]).
meet_once([Row|Rows]) :- maplist(meet_once(Row), Rows), meet_once(Rows).

meet_once(Row, Other) :- maplist(both, Row, Other, Shared), adds_up_to(1, Shared).

both(X, Y, Both) :- Both #= X * Y.

columns([[]|_], []) :- !.
columns(Rows, [Column|Columns]) :- maplist(split, Rows, Column, Tails), columns(Tails, Columns).

split([Head|Tail], Head, Tail).
