% Counting by backtracking.

%! between(+Low, +High, ?Integer)
% Integer is from Low to High, counting up; High may be inf.
between(Low, High, Integer) :-
    (   integer(Low), integer(High), var(Integer)
    ->  Low =< High,
        count_between(Low, High, Integer)
    ;   check_integer_for_between(Low),
        (   ( High == inf ; High == infinite )
        ->  Top = Integer
        ;   check_integer_for_between(High),
            Top = High
        ),
        (   var(Integer)
        ->  count_from(Low, Integer)
        ;   check_integer_for_between(Integer),
            Low =< Integer,
            Integer =< Top
        )
    ).

count_between(Low, _, Low).
count_between(Low, High, Integer) :-
    Low < High,
    Next is Low + 1,
    count_between(Next, High, Integer).

count_from(Low, Low).
count_from(Low, Integer) :-
    Next is Low + 1,
    count_from(Next, Integer).

check_integer_for_between(Term) :-
    (   integer(Term) -> true
    ;   var(Term) -> throw(error(instantiation_error, between/3))
    ;   throw(error(type_error(integer, Term), between/3))
    ).
