% Lists of numbers, and other arithmetic.

%! numlist(+Low, +High, -List)
% List has the integers from Low to High; there must be at least one.
numlist(Low, High, List) :-
    require(integer, Low),
    require(integer, High),
    Low =< High,
    count_up(Low, High, List).

count_up(Low, High, [Low|Rest]) :-
    (   Low =:= High
    ->  Rest = []
    ;   Next is Low + 1,
        count_up(Next, High, Rest)
    ).

%! sum_list(+Numbers, -Sum)
% Sum is the total of Numbers.
sum_list(Numbers, Sum) :-
    require(list, Numbers),
    sum_from(Numbers, 0, Sum).

sum_from([], Sum, Sum).
sum_from([Number|Numbers], Sum0, Sum) :-
    Sum1 is Sum0 + Number,
    sum_from(Numbers, Sum1, Sum).

%! sumlist(+Numbers, -Sum)
% An older name for sum_list/2.
sumlist(Numbers, Sum) :-
    sum_list(Numbers, Sum).

%! max_list(+Numbers, -Max)
% Max is the greatest of Numbers; there must be at least one.
max_list([Number|Numbers], Max) :-
    require(list, Numbers),
    First is Number,
    max_from(Numbers, First, Max).

max_from([], Max, Max).
max_from([Number|Numbers], Max0, Max) :-
    Max1 is max(Max0, Number),
    max_from(Numbers, Max1, Max).

%! min_list(+Numbers, -Min)
% Min is the least of Numbers; there must be at least one.
min_list([Number|Numbers], Min) :-
    require(list, Numbers),
    First is Number,
    min_from(Numbers, First, Min).

min_from([], Min, Min).
min_from([Number|Numbers], Min0, Min) :-
    Min1 is min(Min0, Number),
    min_from(Numbers, Min1, Min).

%! divmod(+Dividend, +Divisor, -Quotient, -Remainder)
% Quotient is Dividend div Divisor, and Remainder is Dividend mod Divisor.
divmod(Dividend, Divisor, Quotient, Remainder) :-
    Quotient is Dividend div Divisor,
    Remainder is Dividend mod Divisor.

%! abs(+Number, -Absolute)
% Absolute is abs(Number).
abs(Number, Absolute) :-
    Absolute is abs(Number).

%! truncate(+Number, -Integer)
% Integer is truncate(Number).
truncate(Number, Integer) :-
    Integer is truncate(Number).

%! for(?Counter, +Low, +High)
% GNU Prolog's between/3, with the counter first.
for(Counter, Low, High) :-
    between(Low, High, Counter).

%! nth_integer_root_and_remainder(+Degree, +Integer, -Root, -Remainder)
% Root is that root of Integer, rounded toward zero, and Root ^ Degree + Remainder is Integer.
nth_integer_root_and_remainder(Degree, Integer, Root, Remainder) :-
    require(positive_integer, Degree),
    require(integer, Integer),
    (   Integer =:= 0
    ->  Found = 0
    ;   Integer < 0, Degree mod 2 =:= 0
    ->  throw(error(evaluation_error(undefined), nth_integer_root_and_remainder/4))
    ;   Magnitude is abs(Integer),
        Guess is 2 << (msb(Magnitude) // Degree),
        descend_to_root(Guess, Degree, Magnitude, Positive),
        Found is sign(Integer) * Positive
    ),
    Root = Found,
    Remainder is Integer - Found ^ Degree.

% Newton's method, from above.
descend_to_root(Guess, Degree, Integer, Root) :-
    Better is ((Degree - 1) * Guess + Integer // Guess ^ (Degree - 1)) // Degree,
    (   Better < Guess
    ->  descend_to_root(Better, Degree, Integer, Root)
    ;   Root = Guess
    ).

%! float_class(+Float, -Class)
% Class is nan, infinite, zero, subnormal or normal.
float_class(Float, Class) :-
    require(float, Float),
    (   Float =\= Float -> Class = nan
    ;   abs(Float) > 1.7976931348623157e308 -> Class = infinite
    ;   Float =:= 0 -> Class = zero
    ;   abs(Float) < 2.2250738585072014e-308 -> Class = subnormal
    ;   Class = normal
    ).
