attempt(X, Seen) :- catch(( X = bound, throw(saw(X)) ), saw(Seen), true).
shared(Ball) :- catch(throw(pair(X, X, _)), Ball, true).
changed(Box) :- Box = box(_), setarg(1, Box, old), catch(( setarg(1, Box, new), throw(a) ), a, true).

?- attempt(X, Seen), var(X).
% expect: Seen = bound
?- shared(pair(_A, _B, _C)), _A == _B, _A \== _C.
% expect: true
?- changed(Box).
% expect: Box = box(old)
?- catch(( assertz(kept(1)), throw(a) ), a, kept(X)).
% expect: X = 1
