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

%! randseq(+Count, +High, -List)
% List has Count different random integers from 1 to High, in a random order.
randseq(Count, High, List) :-
    randset(Count, High, Set),
    random_permutation(Set, List).

%! randset(+Count, +High, -Set)
% Set has Count different random integers from 1 to High, in order.
randset(Count, High, Set) :-
    require(not_less_than_zero, Count),
    require(integer, High),
    Count =< High,
    First is High - Count + 1,
    empty_assoc(None),
    sample_from(First, High, None, Chosen),
    assoc_to_keys(Chosen, Set).

% Floyd's algorithm, which takes one step for each element of the sample.
sample_from(Limit, High, Chosen0, Chosen) :-
    (   Limit > High
    ->  Chosen = Chosen0
    ;   Drawn is 1 + random(Limit),
        ( get_assoc(Drawn, Chosen0, _) -> New = Limit ; New = Drawn ),
        put_assoc(New, Chosen0, true, Chosen1),
        Next is Limit + 1,
        sample_from(Next, High, Chosen1, Chosen)
    ).
