% SWI-Prolog's library(oset), an older set of names for ordered sets.

%! oset_is(@Term)
% The same as is_ordset/1.
oset_is(Term) :-
    is_ordset(Term).

%! oset_union(+Left, +Right, -Union)
% The same as ord_union/3.
oset_union(Left, Right, Union) :-
    ord_union(Left, Right, Union).

%! oset_int(+Left, +Right, -Common)
% The same as ord_intersection/3.
oset_int(Left, Right, Common) :-
    ord_intersection(Left, Right, Common).

%! oset_diff(+Set, +Unwanted, -Rest)
% The same as ord_subtract/3.
oset_diff(Set, Unwanted, Rest) :-
    ord_subtract(Set, Unwanted, Rest).

%! oset_dunion(+Sets, -Union)
% The same as ord_union/2.
oset_dunion(Sets, Union) :-
    ord_union(Sets, Union).

%! oset_dint(+Sets, -Common)
% The same as ord_intersection/2.
oset_dint(Sets, Common) :-
    ord_intersection(Sets, Common).

%! oset_addel(+Set, +Element, -Larger)
% The same as ord_add_element/3.
oset_addel(Set, Element, Larger) :-
    ord_add_element(Set, Element, Larger).

%! oset_delel(+Set, +Element, -Smaller)
% The same as ord_del_element/3.
oset_delel(Set, Element, Smaller) :-
    ord_del_element(Set, Element, Smaller).

%! oset_power(+Set, -Subsets)
% Subsets is the ordered set of all the subsets of Set.
oset_power(Set, Subsets) :-
    require(list, Set),
    all_subsets(Set, Unsorted),
    sort(Unsorted, Subsets).

all_subsets([], [[]]).
all_subsets([Element|Others], Subsets) :-
    all_subsets(Others, Without),
    prefixed_subsets(Without, Element, Subsets, Without).

prefixed_subsets([], _, Rest, Rest).
prefixed_subsets([Subset|Subsets], Element, [[Element|Subset]|Larger], Rest) :-
    prefixed_subsets(Subsets, Element, Larger, Rest).
