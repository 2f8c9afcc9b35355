% Cross-numbers of squares, after a puzzle by Richard I. Hess in The Bent of
% Tau Beta Pi, Winter 2010. Every run of three cells, across or down, is a
% different three-digit square:
%
%     A#BCD#EFG#H
%     IJK#LMN#OPQ
%     R#STU#VWX#Y
%
%     ?- crossnum_puzzle(10, [[L,M,N], [D,L,U], [B,C,D], [S,T,U], [B,K,S],
%                             [I,J,K], [A,I,R], [E,N,V], [E,F,G], [V,W,X],
%                             [G,O,X], [O,P,Q], [H,Q,Y]]).
%
% Squares are rare, so the program guesses whole squares and not digits. Each
% entry keeps the squares that agree with its known digits. The entry with the
% fewest is filled first, and its digits thin out the entries that cross it.
%
% The only builtins used are arithmetic and control constructs. Heads of clauses
% do the work of =/2, and known/1 that of nonvar/1.

%!  crossnum_puzzle(+Base, ?Puzzle) is nondet.
%
%   Puzzle is a list of entries, each a list of digits in Base, most significant
%   first. Every entry is a perfect square, none starts with 0, and no two are
%   the same number. Backtracking gives each solution once.

crossnum_puzzle(Base, Puzzle) :-
    Base >= 2,
    entries(Puzzle, Puzzle, Base, Entries),
    parts(Entries, Base, [], Parts),
    solve(Parts, Base, []).


% ---- Entries ----------------------------------------------------------------
%
% The search sees an entry as entry(Choices, Open, Candidates). Choices is how
% many squares it would have to try. Open has a pair Digit-Weight for each digit
% that was unknown when the entry was last looked at. Candidates is one of:
%
%   listed(Squares)    The squares that agree with the other digits.
%   unlisted(Digits)   There are too many squares of this length to list. They
%                      are worked out when needed.

longest_list(100000).

% Entries of one length share their list of squares. Since they must differ,
% they cannot outnumber it.
entries([], _, _, []).
entries([Digits|Waiting], Puzzle, Base, Entries) :-
    size(Digits, Length),
    Length >= 1,
    with_length([Digits|Waiting], Length, Group, Others),
    root_range(Base, Length, First, Last),
    Total is Last - First + 1,
    size(Group, Needed),
    Needed =< Total,
    longest_list(Limit),
    (   Total =< Limit
    ->  squares(First, Last, Squares),
        listed_entries(Group, Puzzle, Base, Squares, Entries, Rest)
    ;   unlisted_entries(Group, Base, Total, Entries, Rest)
    ),
    entries(Others, Puzzle, Base, Rest).

with_length([], _, [], []).
with_length([Digits|Puzzle], Length, [Digits|Group], Others) :-
    size(Digits, Length),
    !,
    with_length(Puzzle, Length, Group, Others).
with_length([Digits|Puzzle], Length, Group, [Digits|Others]) :-
    with_length(Puzzle, Length, Group, Others).

% The squares of First to Last are those that have Length digits.
root_range(Base, Length, First, Last) :-
    power(Base, Length - 1, Least),
    Greatest is Least * Base - 1,
    root_above(Least, First),
    root_below(Greatest, Last).

squares(Root, Last, []) :-
    Root > Last,
    !.
squares(Root, Last, [Square|Squares]) :-
    Square is Root * Root,
    Next is Root + 1,
    squares(Next, Last, Squares).

listed_entries([], _, _, _, Rest, Rest).
listed_entries([Digits|Group], Puzzle, Base, Squares,
               [entry(Choices, Open, listed(Kept))|Entries], Rest) :-
    weighted(Digits, Base, Open),
    sift(Open, Puzzle, Base, Squares, Kept),
    size(Kept, Choices),
    listed_entries(Group, Puzzle, Base, Squares, Entries, Rest).

unlisted_entries([], _, _, Rest, Rest).
unlisted_entries([Digits|Group], Base, Total,
                 [entry(Total, Open, unlisted(Digits))|Entries], Rest) :-
    weighted(Digits, Base, Open),
    unlisted_entries(Group, Base, Total, Entries, Rest).

% In base 10, [A,B,C] becomes [C-1, B-10, A-100].
weighted(Digits, Base, Pairs) :-
    reversed(Digits, [], Backwards),
    weights(Backwards, Base, 1, Pairs).

weights([], _, _, []).
weights([Digit|Digits], Base, Weight, [Digit-Weight|Pairs]) :-
    Next is Weight * Base,
    weights(Digits, Base, Next, Pairs).

% Few digits can end a square: in base 10 only 0, 1, 4, 5, 6 and 9. So an entry
% that runs along the ends of others has few squares from the start. The endings
% are kept as the bits of an integer, which in GNU Prolog has room for 60.
sift([_|Pairs], Puzzle, Base, Squares, Kept) :-
    Base =< 60,
    final_weights(Pairs, Puzzle, [Weight|Weights]),
    !,
    endings(Base, Base, Endings),
    with_endings(Squares, [Weight|Weights], Base, Endings, Kept).
sift(_, _, _, Squares, Squares).

final_weights([], _, []).
final_weights([Digit-_|Pairs], Puzzle, Weights) :-
    ends_no_entry(Digit, Puzzle),
    !,
    final_weights(Pairs, Puzzle, Weights).
final_weights([_-Weight|Pairs], Puzzle, [Weight|Weights]) :-
    final_weights(Pairs, Puzzle, Weights).

% Marks an open digit for a moment, and looks for the mark.
ends_no_entry(-1, Puzzle) :-
    element(Puzzle, Digits),
    reversed(Digits, [], [Last|_]),
    known(Last),
    Last =:= -1,
    !,
    fail.
ends_no_entry(_, _).

endings(0, _, 0) :-
    !.
endings(Root, Base, Endings) :-
    Less is Root - 1,
    endings(Less, Base, Others),
    Endings is Others \/ (1 << (Root * Root mod Base)).

with_endings([], _, _, _, []).
with_endings([Square|Squares], Weights, Base, Endings, [Square|Kept]) :-
    has_endings(Square, Weights, Base, Endings),
    !,
    with_endings(Squares, Weights, Base, Endings, Kept).
with_endings([_|Squares], Weights, Base, Endings, Kept) :-
    with_endings(Squares, Weights, Base, Endings, Kept).

has_endings(Square, Weights, Base, Endings) :-
    element(Weights, Weight),
    Endings /\ (1 << (Square // Weight mod Base)) =:= 0,
    !,
    fail.
has_endings(_, _, _, _).


% ---- The search -------------------------------------------------------------
%
% As digits become known, the puzzle falls into parts that share no open digit.
% In part(Next, Others), Next is the entry with the fewest choices.

%   solve(+Parts, +Base, +Used): fills Parts with squares that are not Used.

solve([], _, _).
solve([part(Next, Others)|Later], Base, Used) :-
    fill(Next, Base, Used, Square),
    parts(Others, Base, [Square|Used], Parts),
    joined(Parts, Later, Agenda),
    solve(Agenda, Base, [Square|Used]).

% A part that cannot be filled would fail again for every way to fill the parts
% before it, of which there may be millions. So it is tried out first.
parts(Entries, Base, Used, Parts) :-
    narrow_all(Entries, Base, Narrowed),
    split(Narrowed, Parts),
    later_parts_possible(Parts, Base, Used).

later_parts_possible([], _, _).
later_parts_possible([_|Later], Base, Used) :-
    all_possible(Later, Base, Used).

all_possible([], _, _).
all_possible([Part|Parts], Base, Used) :-
    (   impossible(Part, Base, Used)
    ->  fail
    ;   all_possible(Parts, Base, Used)
    ).

% Binds nothing, because the first clause fails even when it finds a way.
impossible(part(Next, Others), Base, Used) :-
    fill(Next, Base, Used, Square),
    narrow_all(Others, Base, Narrowed),
    split(Narrowed, Parts),
    all_possible(Parts, Base, [Square|Used]),
    !,
    fail.
impossible(_, _, _).

fill(entry(_, Open, Candidates), Base, Used, Square) :-
    candidate(Candidates, Base, Square),
    unused(Used, Square),
    spell(Open, Base, Square).

candidate(listed(Squares), _, Square) :-
    element(Squares, Square).
candidate(unlisted(Digits), Base, Square) :-
    long_square(Digits, Base, Square).

% is/2 binds a digit that is open, and checks one that is known.
spell([], _, _).
spell([Digit-Weight|Pairs], Base, Square) :-
    Digit is Square // Weight mod Base,
    spell(Pairs, Base, Square).

unused([], _).
unused([Other|Used], Square) :-
    Other =\= Square,
    unused(Used, Square).


% ---- Narrowing and splitting ------------------------------------------------

% Takes account of the digits that have become known. Fails as soon as an entry
% is left without a square, long before its turn would come.
narrow_all([], _, []).
narrow_all([entry(Choices0, Open0, Candidates0)|Entries], Base,
           [entry(Choices, Open, Candidates)|Narrowed]) :-
    known_and_open(Open0, Known, Open),
    narrow(Known, Base, Choices0, Candidates0, Choices, Candidates),
    narrow_all(Entries, Base, Narrowed).

known_and_open([], [], []).
known_and_open([Digit-Weight|Pairs], [Digit-Weight|Known], Open) :-
    known(Digit),
    !,
    known_and_open(Pairs, Known, Open).
known_and_open([Pair|Pairs], Known, [Pair|Open]) :-
    known_and_open(Pairs, Known, Open).

narrow([], _, Choices, Candidates, Choices, Candidates).
narrow([Digit-Weight|Known], Base, _, listed(Squares), Choices, Candidates) :-
    !,
    with_digit(Squares, Weight, Base, Digit, Kept),
    size(Kept, Left),
    Left > 0,
    narrow(Known, Base, Left, listed(Kept), Choices, Candidates).
narrow([_|_], Base, _, unlisted(Digits), Choices, unlisted(Digits)) :-
    best_ends(Digits, _, _, Unknowns),
    power(Base, Unknowns, Choices).

with_digit([], _, _, _, []).
with_digit([Square|Squares], Weight, Base, Digit, Kept) :-
    Square // Weight mod Base =\= Digit,
    !,
    with_digit(Squares, Weight, Base, Digit, Kept).
with_digit([Square|Squares], Weight, Base, Digit, [Square|Kept]) :-
    with_digit(Squares, Weight, Base, Digit, Kept).

split([], []).
split([Entry|Entries], [part(Next, Linked)|Parts]) :-
    fewest_choices(Entries, Entry, Next, Others),
    linked([Next], Others, Linked, Unlinked),
    split(Unlinked, Parts).

%   fewest_choices(+Entries, +BestSoFar, -Best, -Others)

fewest_choices([], Best, Best, []).
fewest_choices([Entry|Entries], Leader, Best, [Leader|Others]) :-
    fewer_choices(Entry, Leader),
    !,
    fewest_choices(Entries, Entry, Best, Others).
fewest_choices([Entry|Entries], Leader, Best, [Entry|Others]) :-
    fewest_choices(Entries, Leader, Best, Others).

fewer_choices(entry(Fewer, _, _), entry(More, _, _)) :-
    Fewer < More.

%   linked(+Queue, +Entries, -Linked, -Unlinked)
%
%   Linked is the Entries that a chain of crossings joins to one in Queue.

linked([], Unlinked, [], Unlinked).
linked([Entry|Queue0], Entries, Linked, Unlinked) :-
    crossing(Entries, Entry, Crossing, Others),
    joined(Crossing, Queue0, Queue),
    joined(Crossing, Further, Linked),
    linked(Queue, Others, Further, Unlinked).

crossing([], _, [], []).
crossing([Other|Entries], Entry, Crossing, [Other|Others]) :-
    apart(Entry, Other),
    !,
    crossing(Entries, Entry, Crossing, Others).
crossing([Other|Entries], Entry, [Other|Crossing], Others) :-
    crossing(Entries, Entry, Crossing, Others).

% Two entries cross if binding the open digits of one binds any of the other.
apart(entry(_, Open, _), entry(_, OtherOpen, _)) :-
    zeros(Open),
    element(OtherOpen, Digit-_),
    known(Digit),
    !,
    fail.
apart(_, _).

zeros([]).
zeros([0-_|Pairs]) :-
    zeros(Pairs).


% ---- Long entries -----------------------------------------------------------
%
% A root has half as many digits as its square. The first digits of the square
% confine the root to a range, and the last digits of the square depend only on
% the last digits of the root. So half of the digits, taken from the two ends in
% any proportion, leave few roots to try.

long_square(Digits, Base, Square) :-
    best_ends(Digits, Front, Back, _),
    weighted(Digits, Base, Pairs),
    root_ending(Back, Pairs, Base, 0, Ending),
    power(Base, Back, Step),
    square_range(Digits, Front, Base, 0, Least, Greatest),
    root_above(Least, Low),
    First is Low + (Ending - Low) mod Step,
    square_from(First, Step, Greatest, Square),
    spell(Pairs, Base, Square).

%   best_ends(+Digits, -Front, -Back, -Unknowns)
%
%   The first Front and the last Back digits make up half of Digits. They hold
%   Unknowns different open digits, and no other split has fewer.

best_ends(Digits, Front, Back, Unknowns) :-
    size(Digits, Length),
    Half is (Length + 1) // 2,
    reversed(Digits, [], Backwards),
    discount_zeros(Backwards, Outer),
    unknowns(Digits, Half, [], 0, InFront),
    Most is Length // 2,
    best_back(Most, Half, Digits, Outer, 0-InFront, Back-Unknowns),
    Front is Half - Back.

best_back(0, _, _, _, Best, Best) :-
    !.
best_back(Back, Half, Digits, Outer, Leader-Fewest, Best) :-
    Front is Half - Back,
    unknowns(Digits, Front, Outer, Back, Unknowns),
    Less is Back - 1,
    (   Unknowns < Fewest
    ->  best_back(Less, Half, Digits, Outer, Back-Unknowns, Best)
    ;   best_back(Less, Half, Digits, Outer, Leader-Fewest, Best)
    ).

% Two zeros at the end of a square tell only one digit of its root, so one of
% each pair counts as open.
discount_zeros([Last, Digit|Backwards], [Counted, Digit|Outer]) :-
    may_be_zero(Last),
    may_be_zero(Digit),
    !,
    as_open(Last, Counted),
    discount_zeros(Backwards, Outer).
discount_zeros(Backwards, Backwards).

may_be_zero(Digit) :-
    (   known(Digit)
    ->  Digit =:= 0
    ;   true
    ).

as_open(Digit, _) :-
    known(Digit),
    !.
as_open(Digit, Digit).

% Counts the different open digits among the first Front of Digits and the first
% Back of Outer. Binding a digit keeps it from being counted twice, and the
% throw unbinds them all.
unknowns(Digits, Front, Outer, Back, Unknowns) :-
    catch(( bind_open(Front, Digits, 0, InFront),
            bind_open(Back, Outer, InFront, Total),
            throw(counted(Total))
          ),
          counted(Unknowns),
          true).

bind_open(0, _, Bound, Bound) :-
    !.
bind_open(Count, [Digit|Digits], Bound0, Bound) :-
    (   known(Digit)
    ->  Bound1 is Bound0
    ;   Digit is 0,
        Bound1 is Bound0 + 1
    ),
    Left is Count - 1,
    bind_open(Left, Digits, Bound1, Bound).

% Builds the last Count digits of a root, from the right. Each one settles a
% digit of the square, so a wrong one is dropped at once.
root_ending(0, _, _, Ending, Ending) :-
    !.
root_ending(Count, [Digit-Weight|Pairs], Base, Ending0, Ending) :-
    digit(Base, RootDigit),
    Ending1 is RootDigit * Weight + Ending0,
    Digit is Ending1 * Ending1 // Weight mod Base,
    Left is Count - 1,
    root_ending(Left, Pairs, Base, Ending1, Ending).

% Reads the first digits, and gives the range of the numbers that start so. An
% open digit is guessed only if one of the next Count is known or repeated.
square_range([Digit|Digits], Count, Base, Prefix0, Least, Greatest) :-
    (   known(Digit)
    ;   Count > 1,
        unknowns([Digit|Digits], Count, [], 0, Unknowns),
        Unknowns < Count
    ),
    !,
    digit(Base, Digit),
    Prefix is Prefix0 * Base + Digit,
    Prefix > 0,
    Left is Count - 1,
    square_range(Digits, Left, Base, Prefix, Least, Greatest).
square_range(Digits, _, Base, Prefix, Least, Greatest) :-
    size(Digits, Length),
    power(Base, Length, Span),
    (   Prefix > 0
    ->  Least is Prefix * Span
    ;   Least is Span // Base
    ),
    Greatest is (Prefix + 1) * Span - 1.

square_from(Root, Step, Greatest, Square) :-
    Root * Root =< Greatest,
    (   Square is Root * Root
    ;   Next is Root + Step,
        square_from(Next, Step, Greatest, Square)
    ).

digit(Base, Digit) :-
    known(Digit),
    !,
    Digit >= 0,
    Digit < Base.
digit(Base, Digit) :-
    count_up(0, Base, Digit).


% ---- Arithmetic -------------------------------------------------------------

% Root is the square root of Number, rounded down. Floats are too coarse for
% long squares, so this is Newton's method in integers.
root_below(Number, Root) :-
    overestimate(Number, 1, Guess),
    newton(Number, Guess, Root).

% The same, rounded up.
root_above(Number, Root) :-
    root_below(Number, Below),
    (   Below * Below =:= Number
    ->  Root is Below
    ;   Root is Below + 1
    ).

overestimate(0, Guess, Guess) :-
    !.
overestimate(Number, Guess0, Guess) :-
    Smaller is Number >> 8,
    Guess1 is Guess0 << 4,
    overestimate(Smaller, Guess1, Guess).

newton(Number, Guess, Root) :-
    Better is (Guess + Number // Guess) // 2,
    (   Better < Guess
    ->  newton(Number, Better, Root)
    ;   Root is Guess
    ).

power(_, Exponent, 1) :-
    Exponent =:= 0,
    !.
power(Base, Exponent, Power) :-
    Less is Exponent - 1,
    power(Base, Less, Smaller),
    Power is Smaller * Base.

% Number is From, From + 1, and so on, short of End.
count_up(From, _, From).
count_up(From, End, Number) :-
    Next is From + 1,
    Next < End,
    count_up(Next, End, Number).


% ---- In place of the usual builtins -----------------------------------------

% Only an unbound digit can match the first clause. Failing then unbinds it.
known(unbound) :-
    !,
    fail.
known(_).

element([Element|_], Element).
element([_|Elements], Element) :-
    element(Elements, Element).

size(List, Size) :-
    size(List, 0, Size).

size([], Size, Size).
size([_|List], Size0, Size) :-
    Size1 is Size0 + 1,
    size(List, Size1, Size).

joined([], Back, Back).
joined([Element|Front], Back, [Element|Joined]) :-
    joined(Front, Back, Joined).

reversed([], Reversed, Reversed).
reversed([Element|List], Tail, Reversed) :-
    reversed(List, [Element|Tail], Reversed).
