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

%! random_select(?Element, ?List, ?Rest)
% Element is at a random place in List, and Rest is the others; one of the lists must be given.
random_select(Element, List, Rest) :-
    (   var(List), is_list(Rest)
    ->  random_index([Element|Rest], Index)
    ;   require(list, List),
        random_index(List, Index)
    ),
    nth1(Index, List, Element, Rest).

random_index(List, Index) :-
    length(List, Length),
    random_between(1, Length, Index).

%! random_permutation(?List, ?Shuffled)
% Shuffled has the elements of List in a random order; one of the lists must be given.
random_permutation(List, Shuffled) :-
    \+ is_list(List),
    is_list(Shuffled),
    !,
    random_permutation(Shuffled, List).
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

%! maybe(+Chances, +Total)
% Succeeds with the probability Chances / Total.
maybe(Chances, Total) :-
    require(nonneg, Chances),
    require(nonneg, Total),
    (   Chances =< Total
    ->  random(Total) < Chances
    ;   domain_error(not_less_than_zero, Total - Chances)
    ).

%! random_perm2(?A, ?B, ?X, ?Y)
% X and Y are A and B, in a random order.
random_perm2(A, B, X, Y) :-
    ( maybe -> X-Y = A-B ; X-Y = B-A ).

%! random_numlist(+Probability, +Low, +High, -List)
% List has each integer from Low to High with that Probability, in order.
random_numlist(Probability, Low, High, List) :-
    findall(Integer, ( between(Low, High, Integer), maybe(Probability) ), List).

%! random_subseq(?List, ?Chosen, ?Rest)
% A random solution of subseq/3, given List or both of the others.
random_subseq(List, Chosen, Rest) :-
    (   is_list(List)
    ->  random_split(List, Left, Right),
        Chosen-Rest = Left-Right
    ;   require(list, Chosen),
        require(list, Rest),
        length(Chosen, ChosenCount),
        length(Rest, RestCount),
        random_interleaving(ChosenCount, RestCount, Chosen, Rest, List)
    ).

random_split([], [], []).
random_split([Element|List], Chosen, Rest) :-
    (   maybe
    ->  Chosen = [Element|Others],
        random_split(List, Others, Rest)
    ;   Rest = [Element|Others],
        random_split(List, Chosen, Others)
    ).

random_interleaving(LeftCount, RightCount, Left, Right, List) :-
    (   LeftCount + RightCount =:= 0
    ->  List = []
    ;   random(LeftCount + RightCount) < LeftCount
    ->  Left = [Element|Others],
        List = [Element|Rest],
        Fewer is LeftCount - 1,
        random_interleaving(Fewer, RightCount, Others, Right, Rest)
    ;   Right = [Element|Others],
        List = [Element|Rest],
        Fewer is RightCount - 1,
        random_interleaving(LeftCount, Fewer, Left, Others, Rest)
    ).

%! set_seed(+Seed)
% GNU Prolog's name for set_random(seed(Seed)).
set_seed(Seed) :-
    set_random(seed(Seed)).

%! get_seed(-Seed) is outside
% set_seed/1 with Seed repeats the random numbers from this point.
get_seed(Seed) :-
    random_state(Seed).

%! getrand(-State) is outside
% SWI-Prolog's name for get_seed/1.
getrand(State) :-
    random_state(State).

%! setrand(+State) is outside
% Restores a State from getrand/1; any other ground term, such as rand(1, 2, 3), is used as a seed.
setrand(State) :-
    require(ground, State),
    ( integer(State) -> Seed = State ; term_hash(State, Seed) ),
    set_random(seed(Seed)).

%! random_property(?Property) is outside
% Property is state(State), as from getrand/1.
random_property(state(State)) :-
    random_state(State).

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
