sign(X, negative) :- X < 0.
sign(X, zero) :- X =:= 0.
sign(X, positive) :- X > 0.

?- sign(-1, Sign).
% expect: Sign = negative
?- sign(0, Sign).
% expect: Sign = zero
?- sign(2.5, Sign).
% expect: Sign = positive
?- sign(_, _).
% expect error: instantiation_error
