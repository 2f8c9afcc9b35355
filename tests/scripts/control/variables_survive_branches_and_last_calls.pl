letter(a).
letter(b).
pair(X, Y, X-Y).

walk([]).
walk([_|Rest]) :- ( atom(a), ( atom(b) -> atom(c) ) ), walk(Rest).
visit(Tag, Pair) :- letter(X), walk([1, 2]), pair(X, Tag, Pair).

one_side(N, Result) :- ( N > 0 -> letter(X) ; true ), pair(X, N, Result).
rotate(0, A, B, C, [A, B, C]) :- !.
rotate(N, A, B, C, Result) :- M is N - 1, rotate(M, B, C, A, Result).

?- visit(7, Pair).
% expect: Pair = a-7
% expect: Pair = b-7
?- one_side(0, X-N), var(X).
% expect: N = 0
?- one_side(1, Result).
% expect: Result = a-1
% expect: Result = b-1
?- rotate(2000, a, b, c, Result).
% expect: Result = [c,a,b]
