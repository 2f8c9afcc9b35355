% The list predicates that nearly every program uses.
%
% Several keep one element in hand while they look at the rest. Indexing on the rest then shows which
% element is the last, and that one leaves no choice point.

%! member(?Element, ?List)
% Element is in List.
member(Element, [Head|Tail]) :-
    member_from(Tail, Head, Element).

member_from(_, Element, Element).
member_from([Head|Tail], _, Element) :-
    member_from(Tail, Head, Element).

%! memberchk(?Element, ?List)
% Like member/2, but gives only the first answer.
memberchk(Element, [Head|Tail]) :-
    (   Element = Head
    ->  true
    ;   memberchk(Element, Tail)
    ).

%! append(?Front, ?Back, ?List)
% List is Front followed by Back.
append([], List, List).
append([Head|Front], Back, [Head|List]) :-
    append(Front, Back, List).

%! length(?List, ?Length)
% List has Length elements.
length(List, Length) :-
    skip_list(List, Known, Tail),
    (   nonvar(Length)
    ->  require(not_less_than_zero, Length),
        (   var(Tail)
        ->  Missing is Length - Known,
            Missing >= 0,
            fresh_list(Missing, Tail)
        ;   Tail == []
        ->  Length = Known
        ;   in_swi_dialect, require(list, List)
        )
    ;   Tail == []
    ->  Length = Known
    ;   nonvar(Tail)
    ->  in_swi_dialect, require(list, List)
    ;   Tail == Length
    ->  throw(error(resource_error(finite_memory), length/2))
    ;   longer_lists(Tail, Known, Length)
    ).

longer_lists([], Length, Length).
longer_lists([_|Tail], Known, Length) :-
    Next is Known + 1,
    longer_lists(Tail, Next, Length).

%! reverse(?List, ?Reversed)
% Reversed has the elements of List in the opposite order.
reverse(List, Reversed) :-
    (   var(List)
    ->  same_length(Reversed, List)
    ;   true
    ),
    reverse_onto(List, [], Reversed).

reverse_onto([], Reversed, Reversed).
reverse_onto([Head|Tail], Done, Reversed) :-
    reverse_onto(Tail, [Head|Done], Reversed).

%! same_length(?List, ?Other)
% The two lists have the same number of elements.
same_length([], []).
same_length([_|Tail], [_|Other]) :-
    same_length(Tail, Other).

%! select(?Element, ?List, ?Rest)
% Rest is List without one occurrence of Element.
select(Element, [Head|Tail], Rest) :-
    select_from(Tail, Head, Element, Rest).

select_from(Tail, Element, Element, Tail).
select_from([Next|Tail], Head, Element, [Head|Rest]) :-
    select_from(Tail, Next, Element, Rest).

%! last(?List, ?Last)
% Last is the last element of List.
last([Head|Tail], Last) :-
    last_from(Tail, Head, Last).

last_from([], Last, Last).
last_from([Head|Tail], _, Last) :-
    last_from(Tail, Head, Last).
