% Making lists from other lists.

%! append(+Lists, ?List)
% List is all of Lists, one after the other.
append(Lists, List) :-
    require(list, Lists),
    append_all(Lists, List).

append_all([], []).
append_all([Front|Lists], List) :-
    append(Front, Back, List),
    append_all(Lists, Back).

%! selectchk(?Element, ?List, ?Rest)
% Like select/3, but gives only the first answer.
selectchk(Element, List, Rest) :-
    once(select(Element, List, Others)),
    Rest = Others.

%! select(?Old, ?OldList, ?New, ?NewList)
% NewList is OldList with one occurrence of Old replaced by New.
select(Old, [Old|Tail], New, [New|Tail]).
select(Old, [Head|OldTail], New, [Head|NewTail]) :-
    select(Old, OldTail, New, NewTail).

%! selectchk(?Old, ?OldList, ?New, ?NewList)
% Like select/4, but gives only the first answer.
selectchk(Old, OldList, New, NewList) :-
    once(select(Old, OldList, New, NewList)).

%! delete(+List, @Element, -Rest)
% Rest is List without the elements that unify with Element.
delete([], _, []).
delete([Head|Tail], Element, Rest) :-
    (   Head \= Element
    ->  Rest = [Head|Others]
    ;   Rest = Others
    ),
    delete(Tail, Element, Others).

%! permutation(?List, ?Permuted)
% Permuted has the elements of List in some order.
permutation(List, Permuted) :-
    same_length(List, Permuted),
    permute(List, Permuted).

permute([], []).
permute([Head|Tail], [Element|Permuted]) :-
    select(Element, [Head|Tail], Rest),
    permute(Rest, Permuted).

%! flatten(+Nested, -Flat)
% Flat has the elements of Nested and of the lists inside it, at any depth.
flatten(Nested, Flat) :-
    require(acyclic, Nested),
    flatten_onto(Nested, Leaves, []),
    Flat = Leaves.

flatten_onto(Term, Leaves, Rest) :-
    (   Term == []
    ->  Leaves = Rest
    ;   nonvar(Term), Term = [Head|Tail]
    ->  flatten_onto(Head, Leaves, Middle),
        flatten_onto(Tail, Middle, Rest)
    ;   Leaves = [Term|Rest]
    ).

%! clumped(+List, -Runs)
% Runs has Element-Count for each run of identical elements in List.
clumped([], []).
clumped([Element|Tail], [Element-Count|Runs]) :-
    run_length(Tail, Element, 1, Count, Rest),
    clumped(Rest, Runs).

run_length(List, Element, Count0, Count, Rest) :-
    (   List = [Head|Tail], Head == Element
    ->  Count1 is Count0 + 1,
        run_length(Tail, Element, Count1, Count, Rest)
    ;   Count = Count0,
        Rest = List
    ).

%! transpose(+Rows, -Columns)
% Columns are the columns of the matrix whose rows, all of one length, are Rows.
transpose([], []).
transpose([Row|Rows], Columns) :-
    transpose_along(Row, [Row|Rows], Columns).

transpose_along([], Rows, []) :-
    all_empty(Rows).
transpose_along([_|Guide], Rows, [Column|Columns]) :-
    heads_and_tails(Rows, Column, Rest),
    transpose_along(Guide, Rest, Columns).

all_empty([]).
all_empty([[]|Rows]) :-
    all_empty(Rows).

heads_and_tails([], [], []).
heads_and_tails([[Head|Tail]|Rows], [Head|Heads], [Tail|Tails]) :-
    heads_and_tails(Rows, Heads, Tails).

%! subseq(?List, ?Chosen, ?Rest)
% Chosen has some of the elements of List and Rest has the others, both in their order.
subseq([], [], []).
subseq([X|List], Chosen, [X|Rest]) :-
    subseq(List, Chosen, Rest).
subseq([X|List], [X|Chosen], Rest) :-
    subseq(List, Chosen, Rest).
