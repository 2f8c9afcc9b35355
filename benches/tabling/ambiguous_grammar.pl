% An ambiguous, left-recursive grammar over a list of tokens: calls and answers hold long lists.
:- table sentence//0, noun_phrase//0, verb_phrase//0, place//0.

sentence --> noun_phrase, verb_phrase.
sentence --> sentence, [and], sentence.
noun_phrase --> [the], noun.
noun_phrase --> noun_phrase, place.
noun_phrase --> noun_phrase, [and], noun_phrase.
verb_phrase --> [saw], noun_phrase.
verb_phrase --> verb_phrase, place.
place --> [near], noun_phrase.
noun --> [Word], { memberchk(Word, [owl, barn, hill]) }.

word(I, Word) :-
    Kind is I mod 40, Index is I * I mod 3, nth0(Index, [owl, barn, hill], Noun),
    ( Kind =:= 1 -> Link = saw ; Kind mod 4 =:= 0 -> Link = and ; Link = near ),
    member(Word, [Link, the, Noun]).

% How many prefixes of the text are sentences, and how many words they leave.
compute(Count-Left) :-
    findall(Word, ( between(1, 140, I), word(I, Word) ), Words),
    findall(N, ( phrase(sentence, [the, owl|Words], Rest), length(Rest, N) ), Lengths),
    length(Lengths, Count), sum_list(Lengths, Left).

result(Result) :-
    abolish_all_tables,
    compute(Result).
