% Folding and filtering lists with a goal.

%! foldl(:Goal, ?Xs, +Start, -End) is meta(3, ?, ?, ?)
% Passes a value from Start to End through call(Goal, X, Before, After) for each X, from the left.
foldl(Goal, Xs, Start, End) :-
    fold_each(Xs, Goal, Start, End).

fold_each([], _, End, End).
fold_each([X|Xs], Goal, Before, End) :-
    call(Goal, X, Before, After),
    fold_each(Xs, Goal, After, End).

%! foldl(:Goal, ?Xs, ?Ys, +Start, -End) is meta(4, ?, ?, ?, ?)
% Like foldl/4, over two lists.
foldl(Goal, Xs, Ys, Start, End) :-
    fold_each(Xs, Ys, Goal, Start, End).

fold_each([], [], _, End, End).
fold_each([X|Xs], [Y|Ys], Goal, Before, End) :-
    call(Goal, X, Y, Before, After),
    fold_each(Xs, Ys, Goal, After, End).

%! foldl(:Goal, ?Xs, ?Ys, ?Zs, +Start, -End) is meta(5, ?, ?, ?, ?, ?)
% Like foldl/4, over three lists.
foldl(Goal, Xs, Ys, Zs, Start, End) :-
    fold_each(Xs, Ys, Zs, Goal, Start, End).

fold_each([], [], [], _, End, End).
fold_each([X|Xs], [Y|Ys], [Z|Zs], Goal, Before, End) :-
    call(Goal, X, Y, Z, Before, After),
    fold_each(Xs, Ys, Zs, Goal, After, End).

%! foldl(:Goal, ?Xs, ?Ys, ?Zs, ?Us, +Start, -End) is meta(6, ?, ?, ?, ?, ?, ?)
% Like foldl/4, over four lists.
foldl(Goal, Xs, Ys, Zs, Us, Start, End) :-
    fold_each(Xs, Ys, Zs, Us, Goal, Start, End).

fold_each([], [], [], [], _, End, End).
fold_each([X|Xs], [Y|Ys], [Z|Zs], [U|Us], Goal, Before, End) :-
    call(Goal, X, Y, Z, U, Before, After),
    fold_each(Xs, Ys, Zs, Us, Goal, After, End).

%! scanl(:Goal, +Xs, +Start, -Values) is meta(3, ?, ?, ?)
% Like foldl/4, but lists Start and every value after it.
scanl(Goal, Xs, Start, [Start|Values]) :-
    scan_each(Xs, Goal, Start, Values).

scan_each([], _, _, []).
scan_each([X|Xs], Goal, Before, [After|Values]) :-
    call(Goal, X, Before, After),
    scan_each(Xs, Goal, After, Values).

%! scanl(:Goal, +Xs, +Ys, +Start, -Values) is meta(4, ?, ?, ?, ?)
% Like scanl/4, over two lists.
scanl(Goal, Xs, Ys, Start, [Start|Values]) :-
    scan_each(Xs, Ys, Goal, Start, Values).

scan_each([], [], _, _, []).
scan_each([X|Xs], [Y|Ys], Goal, Before, [After|Values]) :-
    call(Goal, X, Y, Before, After),
    scan_each(Xs, Ys, Goal, After, Values).

%! scanl(:Goal, +Xs, +Ys, +Zs, +Start, -Values) is meta(5, ?, ?, ?, ?, ?)
% Like scanl/4, over three lists.
scanl(Goal, Xs, Ys, Zs, Start, [Start|Values]) :-
    scan_each(Xs, Ys, Zs, Goal, Start, Values).

scan_each([], [], [], _, _, []).
scan_each([X|Xs], [Y|Ys], [Z|Zs], Goal, Before, [After|Values]) :-
    call(Goal, X, Y, Z, Before, After),
    scan_each(Xs, Ys, Zs, Goal, After, Values).

%! scanl(:Goal, +Xs, +Ys, +Zs, +Us, +Start, -Values) is meta(6, ?, ?, ?, ?, ?, ?)
% Like scanl/4, over four lists.
scanl(Goal, Xs, Ys, Zs, Us, Start, [Start|Values]) :-
    scan_each(Xs, Ys, Zs, Us, Goal, Start, Values).

scan_each([], [], [], [], _, _, []).
scan_each([X|Xs], [Y|Ys], [Z|Zs], [U|Us], Goal, Before, [After|Values]) :-
    call(Goal, X, Y, Z, U, Before, After),
    scan_each(Xs, Ys, Zs, Us, Goal, After, Values).

%! include(:Goal, +List, -Included) is meta(1, ?, ?)
% Included has each X in List for which call(Goal, X) succeeds.
include(Goal, List, Included) :-
    partition_each(List, Goal, Included, _).

%! exclude(:Goal, +List, -Excluded) is meta(1, ?, ?)
% Excluded has each X in List for which call(Goal, X) fails.
exclude(Goal, List, Excluded) :-
    partition_each(List, Goal, _, Excluded).

%! partition(:Goal, +List, -Included, -Excluded) is meta(1, ?, ?, ?)
% Does include/3 and exclude/3 in one pass.
partition(Goal, List, Included, Excluded) :-
    partition_each(List, Goal, Included, Excluded).

partition_each([], _, [], []).
partition_each([X|Xs], Goal, Included, Excluded) :-
    (   call(Goal, X)
    ->  Included = [X|Rest],
        partition_each(Xs, Goal, Rest, Excluded)
    ;   Excluded = [X|Rest],
        partition_each(Xs, Goal, Included, Rest)
    ).

%! partition(:Compare, +List, -Less, -Equal, -Greater) is meta(2, ?, ?, ?, ?)
% Divides List by whether call(Compare, X, Order) gives <, = or >.
partition(Compare, List, Less, Equal, Greater) :-
    partition_each(List, Compare, Less, Equal, Greater).

partition_each([], _, [], [], []).
partition_each([X|Xs], Compare, Less, Equal, Greater) :-
    call(Compare, X, Order),
    require(oneof([<, =, >]), Order),
    place(Order, X, Less-Equal-Greater, Less1-Equal1-Greater1),
    partition_each(Xs, Compare, Less1, Equal1, Greater1).

place(<, X, [X|Less]-Equal-Greater, Less-Equal-Greater).
place(=, X, Less-[X|Equal]-Greater, Less-Equal-Greater).
place(>, X, Less-Equal-[X|Greater], Less-Equal-Greater).

%! convlist(:Goal, +Xs, -Ys) is meta(2, ?, ?)
% Like maplist/3, but leaves out each X for which call(Goal, X, Y) fails.
convlist(Goal, Xs, Ys) :-
    convert_each(Xs, Goal, Ys).

convert_each([], _, []).
convert_each([X|Xs], Goal, Ys) :-
    (   call(Goal, X, Y)
    ->  Ys = [Y|Rest]
    ;   Ys = Rest
    ),
    convert_each(Xs, Goal, Rest).
