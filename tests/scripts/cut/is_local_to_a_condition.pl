n(1).
n(2).

second(X) :- ( n(X), !, X > 1 -> true ; X = none ).
second(other).
side(N, X) :- ( ( N =:= 1, Y = left ; !, Y = right ) -> X = Y ).
side(_, other).
softly(X) :- ( n(X), ! *-> true ; X = none ).
softly(other).

?- second(X).
% expect: X = none
% expect: X = other
?- side(1, X).
% expect: X = left
% expect: X = other
?- side(2, X).
% expect: X = right
% expect: X = other
?- softly(X).
% expect: X = 1
% expect: X = other
