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
% The only builtins used are arithmetic and control constructs, so the file has
% its own member/2, length/2 and nonvar/1. The last section, on long entries, is
% a refinement: the rest can be read without it.


% ---- The search -------------------------------------------------------------
%
% An entry is a term entry(Choices, Open, Candidates):
%
%   Choices      How many squares it may have to try.
%   Open         A pair Digit-Weight for each digit that Candidates does not yet
%                take into account. In base 10, [A,B,C] has [C-1, B-10, A-100].
%   Candidates   listed(Squares), or long(Pairs) if there are too many to list.

%!  crossnum_puzzle(+Base, ?Puzzle) is nondet.
%
%   Puzzle is a list of entries, each a list of digits in Base, most significant
%   first. Every entry is a perfect square, none starts with 0, and no two are
%   the same number. Backtracking gives each solution once.

crossnum_puzzle(Base, Puzzle) :-
    Base >= 2,
    entries(Puzzle, Base, Entries),
    solve(Entries, Base, []).

% Fills the entries with different squares, none of which is in Used.
solve([], _, _).
solve([Entry|Entries], Base, Used) :-
    narrow_all([Entry|Entries], Base, [First|Rest]),
    fewest_choices(Rest, First, entry(_, Open, Candidates), Others),
    candidate(Candidates, Base, Square),
    unused(Used, Square),
    spell(Open, Base, Square),
    solve(Others, Base, [Square|Used]).

% Best is the entry with the fewest choices, and Leader is the best so far.
fewest_choices([], Best, Best, []).
fewest_choices([Entry|Entries], Leader, Best, [Leader|Others]) :-
    fewer_choices(Entry, Leader),
    !,
    fewest_choices(Entries, Entry, Best, Others).
fewest_choices([Entry|Entries], Leader, Best, [Entry|Others]) :-
    fewest_choices(Entries, Leader, Best, Others).

fewer_choices(entry(Fewer, _, _), entry(More, _, _)) :-
    Fewer < More.

candidate(listed(Squares), _, Square) :-
    element(Squares, Square).
candidate(long(Pairs), Base, Square) :-
    long_square(Pairs, Base, Square).

% is/2 binds a digit that is open, and checks one that is known.
spell([], _, _).
spell([Digit-Weight|Pairs], Base, Square) :-
    Digit is Square // Weight mod Base,
    spell(Pairs, Base, Square).

unused([], _).
unused([Other|Used], Square) :-
    Other =\= Square,
    unused(Used, Square).


% ---- Narrowing --------------------------------------------------------------

% Drops the squares that disagree with a known digit. Fails as soon as an entry
% has none left, long before its turn would come.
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
narrow([_|Known], Base, Choices0, long(Pairs), Choices, Candidates) :-
    Estimate is Choices0 // Base + 1,
    narrow(Known, Base, Estimate, long(Pairs), Choices, Candidates).

with_digit([], _, _, _, []).
with_digit([Square|Squares], Weight, Base, Digit, Kept) :-
    Square // Weight mod Base =\= Digit,
    !,
    with_digit(Squares, Weight, Base, Digit, Kept).
with_digit([Square|Squares], Weight, Base, Digit, [Square|Kept]) :-
    with_digit(Squares, Weight, Base, Digit, Kept).


% ---- Setting up -------------------------------------------------------------

% Entries of one length share their list of squares. Since they must differ,
% they cannot outnumber it.
entries([], _, []).
entries([Digits|Puzzle], Base, Entries) :-
    size(Digits, Length),
    Length >= 1,
    with_length([Digits|Puzzle], Length, Group, Others),
    root_range(Base, Length, First, Last),
    Total is Last - First + 1,
    size(Group, Needed),
    Needed =< Total,
    squares(First, Last, Squares),
    group_entries(Group, Base, Total, Squares, Entries, Rest),
    entries(Others, Base, Rest).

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
    root_below(Least - 1, Below),
    First is Below + 1,
    root_below(Least * Base - 1, Last).

% The squares of Root to Last, or [] if there are too many to list.
squares(Root, Last, []) :-
    ( Root > Last ; Last - Root >= 100000 ),
    !.
squares(Root, Last, [Square|Squares]) :-
    Square is Root * Root,
    Next is Root + 1,
    squares(Next, Last, Squares).

group_entries([], _, _, _, Rest, Rest).
group_entries([Digits|Group], Base, Total, Squares,
              [entry(Total, Open, Candidates)|Entries], Rest) :-
    reversed(Digits, [], Backwards),
    weights(Backwards, Base, 1, Open),
    candidates(Squares, Open, Candidates),
    group_entries(Group, Base, Total, Squares, Entries, Rest).

candidates([], Pairs, long(Pairs)).
candidates([Square|Squares], _, listed([Square|Squares])).

weights([], _, _, []).
weights([Digit|Digits], Base, Weight, [Digit-Weight|Pairs]) :-
    Next is Weight * Base,
    weights(Digits, Base, Next, Pairs).


% ---- Arithmetic -------------------------------------------------------------

% Root is the square root of Expression, rounded down. Floats are too coarse for
% long squares, so this is Newton's method in integers.
root_below(Expression, Root) :-
    Number is Expression,
    overestimate(Number, 1, Guess),
    newton(Number, Guess, Root).

overestimate(0, Guess, Guess) :-
    !.
overestimate(Number, Guess0, Guess) :-
    Smaller is Number >> 8,
    Guess1 is Guess0 << 4,
    overestimate(Smaller, Guess1, Guess).

newton(Number, Guess, Root) :-
    (   Guess > 0,
        Better is (Guess + Number // Guess) // 2,
        Better < Guess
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

reversed([], Reversed, Reversed).
reversed([Element|List], Tail, Reversed) :-
    reversed(List, [Element|Tail], Reversed).


% ---- Long entries -----------------------------------------------------------
%
% A root has half as many digits as its square. The first digits of the square
% confine the root to a range, and the last digits of the square depend only on
% the last digits of the root. So half of the digits, taken from the two ends in
% any proportion, leave few roots to try.

long_square(Back, Base, Square) :-
    reversed(Back, [], Front),
    size(Front, Length),
    Half is Length // 2,
    from_ends(Half, Front, Back, Base, 0, 0, Square),
    spell(Back, Base, Square).

% Takes Count more digits from Front or Back, guessing those that are unknown.
% So far the square is at least Least, and its root ends in Ending.
from_ends(0, [_-Weight|_], [_-Step|_], Base, Least, Ending, Square) :-
    !,
    Greatest is Least + Weight * Base - 1,
    root_below(max(Least, Weight) - 1, Below),
    First is Below + 1 + (Ending - Below - 1) mod Step,
    square_from(First, Step, Greatest, Square).
from_ends(Count, [Digit-Weight|Front], Back, Base, Least0, Ending, Square) :-
    (   known(Digit)
    ;   distance_to_clue(Front, InFront),
        distance_to_clue(Back, AtBack),
        InFront < AtBack
    ),
    !,
    digit(Base, Digit),
    Least is Least0 + Digit * Weight,
    Least > 0,
    Left is Count - 1,
    from_ends(Left, Front, Back, Base, Least, Ending, Square).
from_ends(Count, Front, [Digit-Weight|Back], Base, Least, Ending0, Square) :-
    digit(Base, RootDigit),
    Ending is RootDigit * Weight + Ending0,
    Digit is Ending * Ending // Weight mod Base,
    Left is Count - 1,
    from_ends(Left, Front, Back, Base, Least, Ending, Square).

% A zero is no clue, since zeros at the end of a square say little of its root.
distance_to_clue([], 0).
distance_to_clue([Digit-_|_], 0) :-
    known(Digit),
    Digit =\= 0,
    !.
distance_to_clue([_|Pairs], Distance) :-
    distance_to_clue(Pairs, Further),
    Distance is Further + 1.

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

% Number is From, From + 1, and so on, short of End.
count_up(From, _, From).
count_up(From, End, Number) :-
    Next is From + 1,
    Next < End,
    count_up(Next, End, Number).
