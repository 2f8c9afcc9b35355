% Ordered sets: lists in the standard order without duplicates, as sort/2 gives.

%! list_to_ord_set(+List, -Set)
% Set is the ordered set of the elements of List.
list_to_ord_set(List, Set) :-
    sort(List, Set).

%! is_ordset(@Term)
% Term is an ordered set.
is_ordset(Term) :-
    is_list(Term),
    sort(Term, Sorted),
    Sorted == Term.

%! ord_empty(?Set)
% Set is empty.
ord_empty([]).

%! ord_memberchk(@Element, +Set)
% Element is in Set.
ord_memberchk(Element, [Head|Tail]) :-
    (   Element @> Head
    ->  ord_memberchk(Element, Tail)
    ;   Element == Head
    ).

%! ord_add_element(+Set, +Element, -Larger)
% Larger is Set with Element.
ord_add_element(Set, Element, Larger) :-
    ord_union(Set, [Element], Larger).

%! ord_insert(+Set, +Element, -Larger)
% Another name for ord_add_element/3.
ord_insert(Set, Element, Larger) :-
    ord_union(Set, [Element], Larger).

%! ord_del_element(+Set, +Element, -Smaller)
% Smaller is Set without Element.
ord_del_element(Set, Element, Smaller) :-
    ord_subtract(Set, [Element], Smaller).

%! ord_selectchk(+Element, ?Set, ?Rest)
% Element is in Set, and Rest is the others; one of the sets must be given.
ord_selectchk(Element, Set, Rest) :-
    (   var(Set)
    ->  require(list, Rest),
        \+ ord_memberchk(Element, Rest),
        ord_add_element(Rest, Element, Set)
    ;   ord_memberchk(Element, Set),
        ord_subtract(Set, [Element], Rest)
    ).

%! ord_union(+Sets, -Union)
% Union has the elements that are in any of Sets.
ord_union(Sets, Union) :-
    append(Sets, Elements),
    sort(Elements, Union).

%! ord_union(+Left, +Right, -Union)
% Union has the elements that are in either set.
ord_union([], Right, Right).
ord_union([X|Xs], Right, Union) :-
    (   Right = [Y|Ys]
    ->  compare(Order, X, Y),
        union_step(Order, X, Xs, Y, Ys, Union)
    ;   Union = [X|Xs]
    ).

union_step(<, X, Xs, Y, Ys, [X|Union]) :- ord_union(Xs, [Y|Ys], Union).
union_step(=, X, Xs, _, Ys, [X|Union]) :- ord_union(Xs, Ys, Union).
union_step(>, X, Xs, Y, Ys, [Y|Union]) :- ord_union([X|Xs], Ys, Union).

%! ord_union(+Left, +Right, -Union, -New)
% Like ord_union/3, and New has the elements of Right that are not in Left.
ord_union(Left, Right, Union, New) :-
    ord_union(Left, Right, Union),
    ord_subtract(Right, Left, New).

%! ord_intersection(+Left, +Right, -Common)
% Common has the elements that are in both sets.
ord_intersection([], _, []).
ord_intersection([X|Xs], Right, Common) :-
    (   Right = [Y|Ys]
    ->  compare(Order, X, Y),
        intersection_step(Order, X, Xs, Y, Ys, Common)
    ;   Common = []
    ).

intersection_step(<, _, Xs, Y, Ys, Common) :- ord_intersection(Xs, [Y|Ys], Common).
intersection_step(=, X, Xs, _, Ys, [X|Common]) :- ord_intersection(Xs, Ys, Common).
intersection_step(>, X, Xs, _, Ys, Common) :- ord_intersection([X|Xs], Ys, Common).

%! ord_subtract(+Set, +Removed, -Rest)
% Rest has the elements of Set that are not in Removed.
ord_subtract([], _, []).
ord_subtract([X|Xs], Removed, Rest) :-
    (   Removed = [Y|Ys]
    ->  compare(Order, X, Y),
        subtract_step(Order, X, Xs, Y, Ys, Rest)
    ;   Rest = [X|Xs]
    ).

subtract_step(<, X, Xs, Y, Ys, [X|Rest]) :- ord_subtract(Xs, [Y|Ys], Rest).
subtract_step(=, _, Xs, _, Ys, Rest) :- ord_subtract(Xs, Ys, Rest).
subtract_step(>, X, Xs, _, Ys, Rest) :- ord_subtract([X|Xs], Ys, Rest).

%! ord_symdiff(+Left, +Right, -Difference)
% Difference has the elements that are in just one of the sets.
ord_symdiff(Left, Right, Difference) :-
    ord_subtract(Left, Right, OnlyLeft),
    ord_subtract(Right, Left, OnlyRight),
    ord_union(OnlyLeft, OnlyRight, Difference).

%! ord_subset(+Subset, +Set)
% Every element of Subset is in Set.
ord_subset(Subset, Set) :-
    ord_subtract(Subset, Set, []).

%! ord_disjoint(+Left, +Right)
% The sets have no element in common.
ord_disjoint(Left, Right) :-
    ord_intersection(Left, Right, []).

%! ord_intersect(+Left, +Right)
% The sets have an element in common.
ord_intersect(Left, Right) :-
    \+ ord_disjoint(Left, Right).

%! ord_intersect(+Left, +Right, -Common)
% An older name for ord_intersection/3.
ord_intersect(Left, Right, Common) :-
    ord_intersection(Left, Right, Common).

%! ord_intersection(+Sets, -Common)
% Common has the elements that are in all of Sets; there must be at least one set.
ord_intersection(Sets, Common) :-
    require(list, Sets),
    Sets = [First|Others],
    intersect_all(Others, First, Common).

intersect_all([], Common, Common).
intersect_all([Set|Sets], SoFar, Common) :-
    ord_intersection(SoFar, Set, Smaller),
    intersect_all(Sets, Smaller, Common).

%! ord_intersection(+Left, +Right, -Common, -Rest)
% Like ord_intersection/3, and Rest has the other elements of Right.
ord_intersection(Left, Right, Common, Rest) :-
    ord_intersection(Left, Right, Common),
    ord_subtract(Right, Left, Rest).

%! ord_seteq(+Left, +Right)
% The sets have the same elements.
ord_seteq(Left, Right) :-
    Left == Right.
