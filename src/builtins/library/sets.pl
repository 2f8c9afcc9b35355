% Lists as sets, in no particular order.

%! subtract(+Set, +Removed, -Rest)
% Rest has the elements of Set that are not in Removed.
subtract([], _, []).
subtract([Element|Set], Removed, Rest) :-
    (   memberchk(Element, Removed)
    ->  Rest = Others
    ;   Rest = [Element|Others]
    ),
    subtract(Set, Removed, Others).

%! intersection(+Set, +Other, -Common)
% Common has the elements of Set that are also in Other.
intersection([], _, []).
intersection([Element|Set], Other, Common) :-
    (   memberchk(Element, Other)
    ->  Common = [Element|Rest]
    ;   Common = Rest
    ),
    intersection(Set, Other, Rest).

%! union(+Set, +Other, -Union)
% Union has the elements of Set that are not in Other, and then those of Other.
union(Set, Other, Union) :-
    subtract(Set, Other, Extra),
    append(Extra, Other, Union).

%! subset(+Subset, +Set)
% Every element of Subset is in Set.
subset([], _).
subset([Element|Subset], Set) :-
    memberchk(Element, Set),
    subset(Subset, Set).

%! list_to_set(+List, -Set)
% Set is List with only the first of any identical elements.
list_to_set(List, Set) :-
    require(list, List),
    with_positions(List, 1, Pairs),
    sort(1, @<, Pairs, Firsts),
    sort(2, @<, Firsts, InOrder),
    pairs_keys(InOrder, Set).

with_positions([], _, []).
with_positions([Element|List], Position, [Element-Position|Pairs]) :-
    Next is Position + 1,
    with_positions(List, Next, Pairs).

%! is_set(@Term)
% Term is a list with no two identical elements.
is_set(Term) :-
    is_list(Term),
    sort(Term, Sorted),
    same_length(Term, Sorted).
