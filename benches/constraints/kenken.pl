% Posting more than searching: a KenKen of order 6, set up and solved a thousand times.
result(Count) :- count_solutions(( between(1, 1000, _), kenken ), Count).

kenken :-
    Rows = [[A1,A2,A3,A4,A5,A6], [B1,B2,B3,B4,B5,B6], [C1,C2,C3,C4,C5,C6],
            [D1,D2,D3,D4,D5,D6], [E1,E2,E3,E4,E5,E6], [F1,F2,F3,F4,F5,F6]],
    maplist(line, Rows), columns(Rows, Columns), maplist(line, Columns),
    maplist(cage, [
        sum(11, [A1,B1]), quotient(2, A2, A3), product(20, [A4,B4]), product(6, [A5,A6,B6,C6]),
        difference(3, B2, B3), quotient(3, B5, C5), product(240, [C1,C2,D1,D2]), product(6, [C3,C4]),
        product(6, [D3,E3]), sum(7, [D4,E4,E5]), product(30, [D5,D6]), product(6, [E1,E2]),
        sum(9, [E6,F6]), sum(8, [F1,F2,F3]), quotient(2, F4, F5)
    ]),
    maplist(search, Rows).

line(Cells) :- within(Cells, 1, 6), different(Cells).

cage(sum(Sum, Cells)) :- add(Cells, Sum).
cage(product(Product, Cells)) :- multiply(Cells, Product).
cage(difference(Gap, X, Y)) :- ( X - Y #= Gap ; Y - X #= Gap ).
cage(quotient(Ratio, X, Y)) :- ( X #= Ratio * Y ; Y #= Ratio * X ).

add([], 0).
add([Cell|Cells], Sum) :- add(Cells, Rest), Sum #= Cell + Rest.

multiply([], 1).
multiply([Cell|Cells], Product) :- multiply(Cells, Rest), Product #= Cell * Rest.

columns([[]|_], []) :- !.
columns(Rows, [Column|Columns]) :- maplist(split, Rows, Column, Tails), columns(Tails, Columns).

split([Head|Tail], Head, Tail).
