% List elements by position.

%! nth0(?Index, ?List, ?Element)
% Element is at Index in List, counting from 0.
nth0(Index, List, Element) :-
    (   var(Index)
    ->  find_position(List, Element, 0, Index)
    ;   require(integer, Index),
        Index >= 0,
        element_after(Index, List, Element)
    ).

%! nth1(?Index, ?List, ?Element)
% Element is at Index in List, counting from 1.
nth1(Index, List, Element) :-
    (   var(Index)
    ->  find_position(List, Element, 1, Index)
    ;   require(integer, Index),
        Index > 0,
        Skipped is Index - 1,
        element_after(Skipped, List, Element)
    ).

%! nth(?Index, ?List, ?Element)
% GNU Prolog's name for nth1/3.
nth(Index, List, Element) :-
    nth1(Index, List, Element).

element_after(Count, [Head|Tail], Element) :-
    (   Count =:= 0
    ->  Element = Head
    ;   Fewer is Count - 1,
        element_after(Fewer, Tail, Element)
    ).

find_position([Head|Tail], Element, First, Index) :-
    find_position(Tail, Head, Element, First, Index).

find_position(_, Element, Element, Index, Index).
find_position([Head|Tail], _, Element, Here, Index) :-
    Next is Here + 1,
    find_position(Tail, Head, Element, Next, Index).

%! nth0(?Index, ?List, ?Element, ?Rest)
% Element is at Index in List, counting from 0, and Rest is List without it.
nth0(Index, List, Element, Rest) :-
    (   var(Index)
    ->  select_position(List, Element, Rest, 0, Index)
    ;   require(not_less_than_zero, Index),
        select_after(Index, List, Element, Rest)
    ).

%! nth1(?Index, ?List, ?Element, ?Rest)
% Element is at Index in List, counting from 1, and Rest is List without it.
nth1(Index, List, Element, Rest) :-
    (   var(Index)
    ->  select_position(List, Element, Rest, 1, Index)
    ;   require(not_less_than_zero, Index),
        Index > 0,
        Skipped is Index - 1,
        select_after(Skipped, List, Element, Rest)
    ).

select_after(Count, [Head|Tail], Element, Rest) :-
    (   Count =:= 0
    ->  Element = Head,
        Rest = Tail
    ;   Fewer is Count - 1,
        Rest = [Head|Others],
        select_after(Fewer, Tail, Element, Others)
    ).

select_position([Element|Rest], Element, Rest, Index, Index).
select_position([Head|Tail], Element, [Head|Rest], Here, Index) :-
    Next is Here + 1,
    select_position(Tail, Element, Rest, Next, Index).

%! nextto(?Left, ?Right, ?List)
% Right comes straight after Left in List.
nextto(Left, Right, [Left, Right|_]).
nextto(Left, Right, [_|Tail]) :-
    nextto(Left, Right, Tail).

%! prefix(?Prefix, ?List)
% List starts with Prefix.
prefix(Prefix, List) :-
    append(Prefix, _, List).

%! suffix(?Suffix, ?List)
% List ends with Suffix.
suffix(Suffix, List) :-
    append(_, Suffix, List).

%! sublist(?Sublist, ?List)
% Sublist is List with any elements left out, as in GNU Prolog.
sublist(List, List).
sublist(Sublist, [Head|Tail]) :-
    proper_sublist(Tail, Head, Sublist).

proper_sublist(Tail, _, Tail).
proper_sublist([Next|Tail], _, Sublist) :-
    proper_sublist(Tail, Next, Sublist).
proper_sublist([Next|Tail], Head, [Head|Sublist]) :-
    proper_sublist(Tail, Next, Sublist).

%! proper_length(@List, -Length)
% Like length/2, but fails unless List is a complete list.
proper_length(List, Length) :-
    is_list(List),
    length(List, Length).
