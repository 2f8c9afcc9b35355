% Random choices. set_random/1 makes them repeatable.

%! random(-Float)
% Float is a random number between 0.0 and 1.0.
random(Float) :-
    Float is random_float.

%! random(+Low, +High, -Number)
% Number is random, at least Low and less than High; it is an integer if both of those are.
random(Low, High, Number) :-
    require(number, Low),
    require(number, High),
    Low < High,
    (   integer(Low), integer(High)
    ->  Number is Low + random(High - Low)
    ;   Number is Low + (High - Low) * random_float
    ).

%! random_between(+Low, +High, -Integer)
% Integer is random, from Low to High inclusive.
random_between(Low, High, Integer) :-
    require(integer, Low),
    require(integer, High),
    Low =< High,
    Integer is Low + random(High - Low + 1).

%! random_member(-Element, +List)
% Element is a random element of List.
random_member(Element, List) :-
    require(list, List),
    random_index(List, Index),
    nth1(Index, List, Element).

%! random_select(-Element, +List, -Rest)
% Element is a random element of List, and Rest is the others.
random_select(Element, List, Rest) :-
    require(list, List),
    random_index(List, Index),
    nth1(Index, List, Element, Rest).

random_index(List, Index) :-
    length(List, Length),
    random_between(1, Length, Index).

%! random_permutation(+List, -Shuffled)
% Shuffled has the elements of List in a random order.
random_permutation(List, Shuffled) :-
    require(list, List),
    random_keys(List, Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Shuffled).

random_keys([], []).
random_keys([Element|List], [Key-Element|Pairs]) :-
    Key is random_float,
    random_keys(List, Pairs).

%! maybe
% Succeeds half the time.
maybe :-
    maybe(0.5).

%! maybe(+Probability)
% Succeeds with that Probability.
maybe(Probability) :-
    random_float < Probability.

%! set_seed(+Seed)
% GNU Prolog's name for set_random(seed(Seed)).
set_seed(Seed) :-
    set_random(seed(Seed)).

%! randomize
% GNU Prolog's name for set_random(seed(random)).
randomize :-
    set_random(seed(random)).
