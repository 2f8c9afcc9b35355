% po(Order) compares values with a predicate. These orders are total, so the value that comes first remains.
:- table by_size(_, po(smaller/2)), by_rank(po(outranks/2)).
by_size(Key, List) :- member(Key-List, [a-[1, 2], a-[1], a-[1, 2, 3], b-[], b-[9]]).
smaller(A, B) :- length(A, M), length(B, N), M < N.

by_rank(Card) :- member(Card, [queen, ace, jack, king]).
outranks(A, B) :- Ranks = [jack, queen, king, ace], nth1(I, Ranks, A), nth1(J, Ranks, B), I > J.

check(one_key, L) :- all(X, by_size(a, X), L).
check(every_key, L) :- all(K-X, by_size(K, X), L).
check(no_key, L) :- all(X, by_size(c, X), L).
check(rank, L) :- all(X, by_rank(X), L).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
all(Template, Goal, Sorted) :- findall(Template, Goal, List), msort(List, Sorted).

?- main.
% expect output: one_key: [[1]]
% expect output: every_key: [a-[1],b-[]]
% expect output: no_key: []
% expect output: rank: [ace]
% expect: true
