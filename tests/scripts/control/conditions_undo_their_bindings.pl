shape(Term, Shape) :- ( Term = pair(1, 2) -> Shape = matched ; Shape = other ).
apart(X, Y) :- f(X, Y, a) \= f(1, 2, b).
possible(X) :- \+ \+ X = 1.
late(X, Y) :- ( X = 1, Y > 0 -> true ; true ).

?- shape(pair(X, 3), Shape), var(X).
% expect: Shape = other
?- shape(pair(X, 2), Shape).
% expect: Shape = matched, X = 1
?- apart(X, Y), var(X), var(Y).
% expect: true
?- possible(X), var(X).
% expect: true
?- late(X, 0), var(X).
% expect: true
