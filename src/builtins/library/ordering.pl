% Putting terms in order, beyond what the sorting builtins do.

%! max_member(-Max, +List)
% Max is the last element of List in the standard order.
max_member(Max, List) :-
    require(list, List),
    max_member(@=<, Max, List).

%! min_member(-Min, +List)
% Min is the first element of List in the standard order.
min_member(Min, List) :-
    require(list, List),
    min_member(@=<, Min, List).

%! max_member(:AtMost, -Max, +List) is meta(2, ?, ?)
% Max is the greatest element of List, where call(AtMost, X, Y) says that X is no greater than Y.
max_member(AtMost, Max, [Head|Tail]) :-
    greatest(Tail, AtMost, Head, Max).

greatest([], _, Max, Max).
greatest([Head|Tail], AtMost, Max0, Max) :-
    (   call(AtMost, Head, Max0)
    ->  greatest(Tail, AtMost, Max0, Max)
    ;   greatest(Tail, AtMost, Head, Max)
    ).

%! min_member(:AtMost, -Min, +List) is meta(2, ?, ?)
% Min is the least element of List, where call(AtMost, X, Y) says that X is no greater than Y.
min_member(AtMost, Min, [Head|Tail]) :-
    least(Tail, AtMost, Head, Min).

least([], _, Min, Min).
least([Head|Tail], AtMost, Min0, Min) :-
    (   call(AtMost, Min0, Head)
    ->  least(Tail, AtMost, Min0, Min)
    ;   least(Tail, AtMost, Head, Min)
    ).

%! predsort(:Compare, +List, -Sorted) is meta(3, ?, ?)
% Sorts by call(Compare, Order, X, Y), which gives <, > or =; of equal elements, the first is kept.
predsort(Compare, List, Sorted) :-
    require(list, List),
    length(List, Length),
    sort_front(Length, Compare, List, _, Result),
    Sorted = Result.

% A merge sort of the first Length elements, which leaves Rest.
sort_front(Length, Compare, List, Rest, Sorted) :-
    (   Length >= 2
    ->  Half is Length // 2,
        Remaining is Length - Half,
        sort_front(Half, Compare, List, Middle, Left),
        sort_front(Remaining, Compare, Middle, Rest, Right),
        merge_by(Left, Right, Compare, Sorted)
    ;   Length =:= 1
    ->  List = [Only|Rest],
        Sorted = [Only]
    ;   Sorted = []
    ).

merge_by(Left, Right, Compare, Merged) :-
    (   Left = [X|Xs], Right = [Y|Ys]
    ->  once(call(Compare, Order, X, Y)),
        (   Order = (<)
        ->  Merged = [X|Rest],
            merge_by(Xs, Right, Compare, Rest)
        ;   Order = (>)
        ->  Merged = [Y|Rest],
            merge_by(Left, Ys, Compare, Rest)
        ;   Order = (=),
            merge_by(Left, Ys, Compare, Merged)
        )
    ;   Left == []
    ->  Merged = Right
    ;   Merged = Left
    ).
