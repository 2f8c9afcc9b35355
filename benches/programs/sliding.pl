% Two searches that keep the states they have seen in the database: A* on the eight puzzle, and a
% breadth-first search through all that can be measured with four jugs.

:- dynamic(reached/3).
:- dynamic(seen/1).
:- dynamic(frontier/2).

result(Moves-Measures) :-
    retractall(reached(_, _, _)),
    solve([4, 1, 8, 6, 0, 2, 7, 5, 3], Path),
    length(Path, Moves),
    retractall(seen(_)),
    Empty = [jug(3, 0), jug(5, 0), jug(7, 0), jug(11, 0)],
    discover(Empty, 0),
    explore(0, Measures).

goal([1, 2, 3, 4, 5, 6, 7, 8, 0]).

solve(Start, Path) :-
    assertz(reached(Start, 0, start)),
    best_first(heap(0, 0-Start, []), Goal),
    path_to(Goal, [], Path).

best_first(heap(_, Cost-Board, Children), Found) :-
    (   goal(Board)
    ->  Found = Board
    ;   merge_pairs(Children, Rest),
        Next is Cost + 1,
        findall(Moved, ( slide(Board, Moved), improves(Moved, Next, Board) ), Boards),
        enqueue(Boards, Next, Rest, Heap),
        best_first(Heap, Found)
    ).

improves(Board, Cost, From) :-
    (   reached(Board, Known, _)
    ->  Cost < Known,
        retractall(reached(Board, _, _))
    ;   true
    ),
    assertz(reached(Board, Cost, From)).

path_to(start, Path, Path) :- !.
path_to(Board, Later, Path) :-
    reached(Board, _, From), !,
    path_to(From, [Board|Later], Path).

slide(Board, Moved) :-
    nth0(Gap, Board, 0), !,
    member(Rows-Columns, [0-1, 1-0, 0-(-1), (-1)-0]),
    Row is Gap // 3 + Rows, between(0, 2, Row),
    Column is Gap mod 3 + Columns, between(0, 2, Column),
    Place is 3 * Row + Column,
    nth0(Place, Board, Tile),
    maplist(exchanged(Tile), Board, Moved).

exchanged(Tile, Old, New) :-
    ( Old =:= 0 -> New = Tile ; Old =:= Tile -> New = 0 ; New = Old ).

distance([], _, Distance, Distance).
distance([Tile|Tiles], Place, Distance0, Distance) :-
    (   Tile =:= 0
    ->  Distance1 = Distance0
    ;   Distance1 is Distance0 + abs(Place // 3 - (Tile - 1) // 3) + abs(Place mod 3 - (Tile - 1) mod 3)
    ),
    Next is Place + 1,
    distance(Tiles, Next, Distance1, Distance).

% The open states are in a pairing heap: nil, or heap(Estimate, Cost-Board, Children).
enqueue([], _, Heap, Heap).
enqueue([Board|Boards], Cost, Heap0, Heap) :-
    distance(Board, 0, Cost, Estimate),
    meld(Heap0, heap(Estimate, Cost-Board, []), Heap1),
    enqueue(Boards, Cost, Heap1, Heap).

meld(nil, Heap, Heap) :- !.
meld(Heap, nil, Heap) :- !.
meld(heap(Key, Item, Children), heap(OtherKey, Other, Others), Heap) :-
    (   Key < OtherKey
    ->  Heap = heap(Key, Item, [heap(OtherKey, Other, Others)|Children])
    ;   Heap = heap(OtherKey, Other, [heap(Key, Item, Children)|Others])
    ).

merge_pairs([], nil).
merge_pairs([Heap], Heap) :- !.
merge_pairs([First, Second|Heaps], Heap) :-
    meld(First, Second, Pair),
    merge_pairs(Heaps, Rest),
    meld(Pair, Rest, Heap).

explore(_, Deepest) :-
    retract(frontier(Jugs, Depth)), !,
    Next is Depth + 1,
    forall(( move(Jugs, Moved), \+ seen(Moved) ), discover(Moved, Next)),
    explore(Depth, Deepest).
explore(Depth, Depth/Count) :-
    findall(state, seen(_), States),
    length(States, Count).

discover(Jugs, Depth) :-
    assertz(seen(Jugs)),
    assertz(frontier(Jugs, Depth)).

move(Jugs, Moved) :-
    replace(jug(Size, _), Jugs, jug(Size, Level), Moved),
    ( Level = 0 ; Level = Size ).
move(Jugs, Moved) :-
    replace(jug(From, Held), Jugs, jug(From, Left), Lighter),
    Held > 0,
    replace(jug(To, Level), Lighter, jug(To, Raised), Moved),
    To =\= From,
    Poured is min(Held, To - Level),
    Left is Held - Poured,
    Raised is Level + Poured.

replace(Old, [Old|Rest], New, [New|Rest]).
replace(Old, [Other|Olds], New, [Other|News]) :- replace(Old, Olds, New, News).
