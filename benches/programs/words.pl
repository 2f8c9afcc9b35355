% Atoms: making words, taking them apart with sub_atom/5, and counting their fragments.

result(Distinct-Commonest) :-
    findall(Word, word(Word), Words),
    findall(Fragment, ( member(Word, Words), sub_atom(Word, _, 3, _, Fragment) ), Fragments),
    msort(Fragments, Sorted),
    runs(Sorted, Counted),
    length(Counted, Distinct),
    sort(Counted, Ranked),
    last(Ranked, Commonest).

word(Word) :-
    syllable(A), syllable(B), syllable(C),
    atom_concat(A, B, Stem),
    atom_concat(Stem, C, Whole),
    atom_chars(Whole, Letters),
    reverse(Letters, Backwards),
    atom_chars(Word, Backwards),
    atom_length(Word, Length),
    Length > 6.

syllable(Syllable) :-
    member(Syllable, [ka, lor, mi, nen, so, tru, va, ist, on, pre, dal, ek]).

runs([], []).
runs([Item|Items], [Count-Item|Counted]) :-
    same(Items, Item, 1, Count, Rest),
    runs(Rest, Counted).

same([Next|Items], Item, Count0, Count, Rest) :-
    Next == Item, !,
    Count1 is Count0 + 1,
    same(Items, Item, Count1, Count, Rest).
same(Rest, _, Count, Count, Rest).
