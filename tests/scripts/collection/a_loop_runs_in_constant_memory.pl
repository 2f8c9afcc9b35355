% Each loop makes several times as much garbage as would fit.
% memory: 1 MiB

loop(0, Last, Last) :- !.
loop(N, _, Last) :- row(N, Row), M is N - 1, loop(M, Row, Last).
row(N, row(N, [N, a, N, b, N, c, N, d], f(g(N, X), g(X, N), 1.5))).

pick(first).
pick(second).

% Each binding is trailed, and then its choice point is cut.
trailing(0) :- !.
trailing(N) :- functor(Term, t, 8), fill(Term, N), M is N - 1, trailing(M).
fill(Term, N) :- pick(_), Term = t(N, N, N, N, [N], [N], [N], [N]), !.

assigning(0, _) :- !.
assigning(N, Box) :- row(N, Row), setarg(1, Box, Row), M is N - 1, assigning(M, Box).

catching(0) :- !.
catching(N) :- catch(row(N, _), _, true), catch(throw([N, N, N]), [_|_], true), M is N - 1, catching(M).

?- numlist(1, 5, Kept), loop(20000, none, row(N, _, _)).
% expect: Kept = [1,2,3,4,5], N = 1
?- catch(loop(20000, none, _), _, fail).
% expect: true
?- Box = box(_Old), pick(Which), var(_Old), _Old = Which, trailing(20000).
% expect: Box = box(first), Which = first
% expect: Box = box(second), Which = second
?- functor(_Box, box, 1), setarg(1, _Box, old), ( assigning(20000, _Box), fail ; arg(1, _Box, Value) ).
% expect: Value = old
?- catching(10000).
% expect: true
