% Tests of sudoku.pl:  hornlet test prolog/sudoku.pl prolog/sudoku.plt

empty_grid(Size, Rows) :-
    findall(Row, ( between(1, Size, _), length(Row, Size) ), Rows).

count(Goal, Count) :-
    findall(x, Goal, Solutions),
    length(Solutions, Count).

% A cube of 4x4x4 cells, as layers of rows. Every slice of it, in each of the
% three directions, is a 4x4 sudoku.
cube(Layers, Units) :-
    findall(Rows, ( between(1, 4, _), empty_grid(4, Rows) ), Layers),
    columns(Layers, Fronts),
    maplist(columns, Layers, Turned),
    columns(Turned, Sides),
    maplist(slice_units, Layers, Fronts, Sides, Groups),
    append(Groups, Units).

slice_units(Layer, Front, Side, Units) :-
    maplist(units_4x4, [Layer, Front, Side], Groups),
    append(Groups, Units).

units_4x4([[A,B,C,D], [E,F,G,H], [I,J,K,L], [M,N,O,P]],
          [[A,B,C,D], [E,F,G,H], [I,J,K,L], [M,N,O,P],
           [A,E,I,M], [B,F,J,N], [C,G,K,O], [D,H,L,P],
           [A,B,E,F], [C,D,G,H], [I,J,M,N], [K,L,O,P]]).

:- begin_tests(sudoku).

test(fills_a_grid, all(Rows == [[[3,2,4,1], [4,1,2,3], [1,4,3,2], [2,3,1,4]]])) :-
    Rows = [[_,_,4,1], [_,_,2,_], [_,4,_,_], [2,3,_,_]],
    sudoku(Rows).

test(gives_each_solution_once, Count == 288) :-
    empty_grid(4, Rows),
    findall(Rows, sudoku(Rows), Solutions),
    sort(Solutions, Different),
    length(Solutions, Count),
    length(Different, Count).

test(diagonals, Count == 48) :-
    empty_grid(4, Rows),
    count(sudoku(Rows, [diagonals]), Count).

test(boxes_one_row_high_make_a_latin_square, Count == 576) :-
    empty_grid(4, Rows),
    count(sudoku(Rows, [box(1, 4)]), Count).

test(regions_replace_the_boxes, Count == 576) :-
    empty_grid(4, Rows),
    count(sudoku(Rows, [regions([[a,b,c,d], [a,b,c,d], [a,b,c,d], [a,b,c,d]])]), Count).

test(extra_regions_add_to_the_boxes, Count == 48) :-
    empty_grid(4, Rows),
    count(sudoku(Rows, [extra([[a,-,-,b], [-,a,b,-], [-,b,a,-], [b,-,-,a]])]), Count).

test(a_repeated_clue_has_no_solution, fail) :-
    sudoku([[1,_,_,_], [_,1,_,_], [_,_,_,_], [_,_,_,_]]).

test(a_short_row_is_an_error, error(domain_error(square_grid, _))) :-
    sudoku([[_,_,_,_], [_,_,_], [_,_,_,_], [_,_,_,_]]).

test(a_digit_too_big_is_an_error, error(domain_error(between(1, 4), 5))) :-
    sudoku([[5,_,_,_], [_,_,_,_], [_,_,_,_], [_,_,_,_]]).

test(a_box_that_does_not_fit_is_an_error, error(domain_error(sudoku_option, box(2, 3)))) :-
    empty_grid(4, Rows),
    sudoku(Rows, [box(2, 3)]).

test(a_short_unit_need_not_hold_every_digit, Count == 6) :-
    count(sudoku_units(3, [[_,_]]), Count).

test(a_long_unit_has_no_solution, fail) :-
    sudoku_units(2, [[_,_,_]]).

test(a_cell_cannot_differ_from_itself, fail) :-
    sudoku_units(3, [[A,_,A]]).

test(a_cube_is_a_sudoku_in_every_slice) :-
    cube(Layers, Units),
    Layers = [[[1,2,3,4]|_]|_],
    once(sudoku_units(4, Units)),
    length(Units, 144),
    forall(member(Unit, Units), msort(Unit, [1,2,3,4])).

test(every_cube_is_found, Count == 768) :-
    cube(_, Units),
    count(sudoku_units(4, Units), Count).

:- end_tests(sudoku).
