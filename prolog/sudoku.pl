% Sudoku of any size and shape. A cell is a digit from 1 to the size of the
% grid, or a variable:
%
%     ?- Rows = [[_,_,4,1], [_,_,2,_], [_,4,_,_], [2,3,_,_]],
%        sudoku(Rows), print_grid(Rows).
%
% Rows, columns, boxes, diagonals and regions are all just units: lists of cells
% that must differ. The solver knows nothing else. It applies two rules for as
% long as they help, and only then guesses:
%
%   - A cell with one candidate left takes it (a naked single).
%   - A digit with one place left in a unit goes there (a hidden single).
%
% No constraint library is used. The file runs unchanged on hornlet, GNU Prolog
% and SWI-Prolog.


% ---- Grids ------------------------------------------------------------------

%!  sudoku(?Rows) is nondet.
%!  sudoku(?Rows, +Options) is nondet.
%
%   Rows is a square grid in which no row, column or box repeats a digit.
%   Backtracking gives each solution once. The options are:
%
%     box(Height, Width)   The shape of a box. By default it is as square as can
%                          be, and no taller than wide: 2x3 in a 6x6 grid.
%     regions(Map)         Regions in place of boxes. Map is a grid of labels,
%                          and the cells with one label form a region.
%     extra(Map)           Regions as well as boxes. The label - is in none.
%     diagonals            The two long diagonals are units too.

sudoku(Rows) :-
    sudoku(Rows, []).

sudoku(Rows, Options) :-
    grid_size(Rows, Size),
    (   ( memberchk(box(_, _), Options) ; memberchk(regions(_), Options) )
    ->  Shapes = Options
    ;   usual_box(Size, Height, Width),
        Shapes = [box(Height, Width)|Options]
    ),
    columns(Rows, Columns),
    shapes_units(Shapes, Rows, Size, Others, Columns),
    append(Rows, Others, Units),
    sudoku_units(Size, Units).

grid_size(Rows, Size) :-
    (   is_list(Rows),
        length(Rows, Size),
        Size > 0,
        all_of_length(Rows, Size)
    ->  true
    ;   throw(error(domain_error(square_grid, Rows), sudoku/2))
    ).

all_of_length([], _).
all_of_length([Row|Rows], Length) :-
    length(Row, Length),
    all_of_length(Rows, Length).

usual_box(Size, Height, Width) :-
    between(1, Size, Width),
    Size mod Width =:= 0,
    Height is Size // Width,
    Height =< Width,
    !.

columns([[]|_], []) :-
    !.
columns(Rows, [Column|Columns]) :-
    first_column(Rows, Column, Rests),
    columns(Rests, Columns).

first_column([], [], []).
first_column([[Cell|Rest]|Rows], [Cell|Column], [Rest|Rests]) :-
    first_column(Rows, Column, Rests).

% Here and below, a pair such as Units and Tail is a difference list.
shapes_units([], _, _, Tail, Tail).
shapes_units([Shape|Shapes], Rows, Size, Units, Tail) :-
    (   nonvar(Shape),
        shape_units(Shape, Rows, Size, Units, Rest)
    ->  shapes_units(Shapes, Rows, Size, Rest, Tail)
    ;   throw(error(domain_error(sudoku_option, Shape), sudoku/2))
    ).

shape_units(box(Height, Width), Rows, Size, Boxes, Tail) :-
    Height > 0,
    Height * Width =:= Size,
    bands(Rows, Height, Width, Boxes, Tail).
shape_units(regions(Map), Rows, _, Regions, Tail) :-
    regions(Map, Rows, Regions, Tail).
shape_units(extra(Map), Rows, _, Regions, Tail) :-
    regions(Map, Rows, Regions, Tail).
shape_units(diagonals, Rows, _, [Falling, Rising|Tail], Tail) :-
    diagonal(Rows, Falling),
    reverse(Rows, UpsideDown),
    diagonal(UpsideDown, Rising).

% A band is a row of boxes.
bands([], _, _, Tail, Tail).
bands([Row|Rows], Height, Width, Boxes, Tail) :-
    take(Height, [Row|Rows], Band, [], Below),
    band_boxes(Band, Width, Boxes, Rest),
    bands(Below, Height, Width, Rest, Tail).

band_boxes([[]|_], _, Tail, Tail) :-
    !.
band_boxes(Band, Width, [Box|Boxes], Tail) :-
    first_box(Band, Width, Box, Rests),
    band_boxes(Rests, Width, Boxes, Tail).

first_box([], _, [], []).
first_box([Row|Rows], Width, Box, [Rest|Rests]) :-
    take(Width, Row, Box, Cells, Rest),
    first_box(Rows, Width, Cells, Rests).

take(0, Rest, Tail, Tail, Rest) :-
    !.
take(Count, [Item|Items], [Item|Taken], Tail, Rest) :-
    Left is Count - 1,
    take(Left, Items, Taken, Tail, Rest).

diagonal([], []).
diagonal([[Cell|_]|Rows], [Cell|Cells]) :-
    first_column(Rows, _, Inner),
    diagonal(Inner, Cells).

regions(Map, Rows, Regions, Tail) :-
    labelled_rows(Map, Rows, Pairs),
    keysort(Pairs, Sorted),
    groups(Sorted, Regions, Tail).

labelled_rows([], [], []).
labelled_rows([Labels|Map], [Row|Rows], Pairs) :-
    labelled_cells(Labels, Row, Pairs, Rest),
    labelled_rows(Map, Rows, Rest).

labelled_cells([], [], Tail, Tail).
labelled_cells([Label|Labels], [Cell|Cells], Pairs, Tail) :-
    (   Label == (-)
    ->  Pairs = Rest
    ;   Pairs = [Label-Cell|Rest]
    ),
    labelled_cells(Labels, Cells, Rest, Tail).

groups([], Tail, Tail).
groups([Label-Cell|Pairs], [[Cell|Cells]|Groups], Tail) :-
    with_label(Pairs, Label, Cells, Rest),
    groups(Rest, Groups, Tail).

with_label([Other-Cell|Pairs], Label, [Cell|Cells], Rest) :-
    Other == Label,
    !,
    with_label(Pairs, Label, Cells, Rest).
with_label(Rest, _, [], Rest).

%!  print_grid(+Rows) is det.
%
%   Writes Rows in aligned columns, with a hyphen for each empty cell.

print_grid(Rows) :-
    length(Rows, Size),
    forall(member(Row, Rows),
           ( forall(member(Cell, Row), print_cell(Cell, Size)), nl )).

print_cell(Cell, Size) :-
    (   Size > 9,
        ( var(Cell) ; Cell < 10 )
    ->  write('  ')
    ;   write(' ')
    ),
    (   var(Cell)
    ->  write(-)
    ;   write(Cell)
    ).


% ---- Cells and units --------------------------------------------------------
%
% A set of digits is an integer, with bit D set if it holds the digit D. Each
% empty cell and each unit has a record, and the records point at each other:
%
%   cell(Candidates, Units, Digit)   Candidates is 0 once Digit is bound.
%   unit(Missing, Cells, Number)     Missing is the digits not yet placed in it.
%
% setarg/3 changes a record in place, and backtracking changes it back.

%!  sudoku_units(+Size, ?Units) is nondet.
%
%   Units is a list of lists of digits from 1 to Size, and none of the lists
%   repeats a digit. They overlap by sharing variables. Backtracking gives each
%   solution once.

sudoku_units(Size, Units) :-
    copy_term(Units, Twins),
    unit_records(Units, Twins, Size, 1, Cells, Full, Ones),
    Weights =.. [weights|Ones],
    catch(search(start(Cells), Cells, Full, Weights), exhausted(_), fail).

% Twins is a copy of Units. Binding a variable of the copy to its cell's record
% lets other units find that record. Full is the units that hold every digit.
unit_records([], [], _, _, [], [], []).
unit_records([Digits|Units], [Twin|Twins], Size, Number, Cells, Full, [1|Ones]) :-
    Unit = unit(0, [], Number),
    All is (2 << Size) - 2,
    cell_records(Digits, Twin, Unit, Size, All, Members, Cells, MoreCells),
    setarg(2, Unit, Members),
    length(Digits, Length),
    (   Length =:= Size
    ->  Full = [Unit|MoreFull]
    ;   Length < Size,
        Full = MoreFull
    ),
    Next is Number + 1,
    unit_records(Units, Twins, Size, Next, MoreCells, MoreFull, Ones).

% A clue needs no record: it only takes its digit from those that are missing.
cell_records([], [], Unit, _, Missing, [], Tail, Tail) :-
    setarg(1, Unit, Missing).
cell_records([Digit|Digits], [Twin|Twins], Unit, Size, Missing, Members, New, Tail) :-
    (   var(Twin)
    ->  All is (2 << Size) - 2,
        Twin = cell(All, [Unit], Digit),
        Members = [Twin|More],
        New = [Twin|Newer],
        cell_records(Digits, Twins, Unit, Size, Missing, More, Newer, Tail)
    ;   var(Digit)
    ->  arg(2, Twin, Units),
        setarg(2, Twin, [Unit|Units]),
        Members = [Twin|More],
        cell_records(Digits, Twins, Unit, Size, Missing, More, New, Tail)
    ;   integer(Digit), Digit >= 1, Digit =< Size
    ->  Missing /\ (1 << Digit) =\= 0,
        Left is Missing - (1 << Digit),
        cell_records(Digits, Twins, Unit, Size, Left, Members, New, Tail)
    ;   throw(error(domain_error(between(1, Size), Digit), sudoku_units/2))
    ).


% ---- Propagation ------------------------------------------------------------
%
% Nothing here fails. A contradiction throws conflict(Number), to tell the
% search in which unit it arose.

% Leaves Cell with only Candidates. Set /\ (Set - 1) is Set without its lowest
% digit, so it is 0 unless Set has two or more.
restrict(Cell, Candidates, Unit) :-
    (   Candidates /\ (Candidates - 1) =\= 0
    ->  setarg(1, Cell, Candidates)
    ;   Candidates =\= 0
    ->  place(Cell, Candidates)
    ;   conflict(Unit)
    ).

conflict(unit(_, _, Number)) :-
    throw(conflict(Number)).

% This is the all-different rule: a digit placed in a cell is struck from the
% other cells of its units.
place(Cell, Bit) :-
    Cell = cell(_, Units, Digit),
    Digit is msb(Bit),
    setarg(1, Cell, 0),
    claim(Units, Bit).

claim([], _).
claim([Unit|Units], Bit) :-
    Unit = unit(Missing, Cells, _),
    (   Missing /\ Bit =:= 0
    ->  conflict(Unit)
    ;   Left is Missing - Bit,
        setarg(1, Unit, Left),
        strike(Cells, Bit, Unit),
        claim(Units, Bit)
    ).

strike([], _, _).
strike([Cell|Cells], Bit, Unit) :-
    arg(1, Cell, Candidates),
    (   Candidates /\ Bit =:= 0
    ->  strike(Cells, Bit, Unit)
    ;   Left is Candidates - Bit,
        restrict(Cell, Left, Unit),
        strike(Cells, Bit, Unit)
    ).

% At the start, a cell's candidates are the digits that all its units miss.
apply_clues([]).
apply_clues([Cell|Cells]) :-
    Cell = cell(Candidates, Units, Digit),
    (   var(Digit)
    ->  Units = [Unit|_],
        missing_from_all(Units, Candidates, Left),
        restrict(Cell, Left, Unit)
    ;   true
    ),
    apply_clues(Cells).

missing_from_all([], Set, Set).
missing_from_all([unit(Missing, _, _)|Units], Set0, Set) :-
    Set1 is Set0 /\ Missing,
    missing_from_all(Units, Set1, Set).

% Goes round the units, placing hidden singles, until a whole round finds none.
hidden_singles([], Full, Found) :-
    (   Found == true
    ->  hidden_singles(Full, Full, false)
    ;   true
    ).
hidden_singles([Unit|Units], Full, Found) :-
    Unit = unit(Missing, Cells, _),
    (   Missing =:= 0
    ->  hidden_singles(Units, Full, Found)
    ;   tally(Cells, 0, 0, Once, Twice),
        (   Twice =:= Missing
        ->  hidden_singles(Units, Full, Found)
        ;   Once =:= Missing
        ->  Singles is Once - Twice,
            place_singles(Cells, Singles),
            hidden_singles(Units, Full, true)
        ;   conflict(Unit)
        )
    ).

% Once is the digits that have a place among Cells, and Twice those that have
% more than one.
tally([], Once, Twice, Once, Twice).
tally([cell(Candidates, _, _)|Cells], Once0, Twice0, Once, Twice) :-
    Twice1 is Twice0 \/ (Once0 /\ Candidates),
    Once1 is Once0 \/ Candidates,
    tally(Cells, Once1, Twice1, Once, Twice).

% A cell that is the only place for two digits takes the lower. The next round
% then finds no place for the other.
place_singles([], _).
place_singles([Cell|Cells], Singles) :-
    arg(1, Cell, Candidates),
    Set is Candidates /\ Singles,
    (   Set =:= 0
    ->  true
    ;   Bit is Set /\ -Set,
        place(Cell, Bit)
    ),
    place_singles(Cells, Singles).


% ---- The search -------------------------------------------------------------
%
% A unit has a weight, which grows with each conflict in it. Guessing in heavy
% units first settles the hard part of a puzzle early. Otherwise that part would
% be searched again after every guess elsewhere.
%
% Failing would undo the weights along with the guesses. So search/4 never
% fails. When it has no more solutions it throws exhausted(Weights), which
% undoes the guesses and hands a copy of the weights to the next branch.

search(Move, Cells, Full, Weights) :-
    catch(propagate(Move, Full), conflict(Number), blame(Number, Weights)),
    empty_cells(Cells, Empty),
    branch(Empty, Full, Weights).

propagate(Move, Full) :-
    play(Move),
    hidden_singles(Full, Full, false).

play(start(Cells)) :-
    apply_clues(Cells).
play(guess(Cell, Bit)) :-
    place(Cell, Bit).
play(rule_out(Cell, Bit)) :-
    Cell = cell(Candidates, [Unit|_], _),
    Left is Candidates - Bit,
    restrict(Cell, Left, Unit).

blame(Number, Weights) :-
    arg(Number, Weights, Weight),
    Heavier is Weight + 1,
    setarg(Number, Weights, Heavier),
    throw(exhausted(Weights)).

% With no empty cell left, this is a solution. Otherwise it guesses the lowest
% candidate of one cell, and rules that out once the guess is exhausted.
branch([], _, Weights) :-
    (   true
    ;   throw(exhausted(Weights))
    ).
branch([First|Others], Full, Weights) :-
    Cells = [First|Others],
    best_cell(Cells, Weights, -1, First, Cell),
    arg(1, Cell, Candidates),
    Bit is Candidates /\ -Candidates,
    catch(search(guess(Cell, Bit), Cells, Full, Weights),
          exhausted(Learnt),
          search(rule_out(Cell, Bit), Cells, Full, Learnt)).

empty_cells([], []).
empty_cells([Cell|Cells], Empty) :-
    arg(1, Cell, Candidates),
    (   Candidates =:= 0
    ->  empty_cells(Cells, Empty)
    ;   Empty = [Cell|More],
        empty_cells(Cells, More)
    ).

% The best cell to guess at has the most weight for each of its candidates.
best_cell([], _, _, Best, Best).
best_cell([Cell|Cells], Weights, TopScore, Leader, Best) :-
    Cell = cell(Candidates, Units, _),
    total_weight(Units, Weights, 0, Weight),
    Score is Weight * 1024 // popcount(Candidates),
    (   Score > TopScore
    ->  best_cell(Cells, Weights, Score, Cell, Best)
    ;   best_cell(Cells, Weights, TopScore, Leader, Best)
    ).

total_weight([], _, Total, Total).
total_weight([unit(_, _, Number)|Units], Weights, Total0, Total) :-
    arg(Number, Weights, Weight),
    Total1 is Total0 + Weight,
    total_weight(Units, Weights, Total1, Total).
