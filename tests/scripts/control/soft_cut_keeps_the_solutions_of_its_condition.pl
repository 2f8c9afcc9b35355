n(1).
n(2).

above(Limit, X) :- ( n(X), X > Limit *-> true ; X = none ).
nested(X, Y) :- ( ( n(X) *-> n(Y) ; fail ) *-> X =< Y ; X = none ).

?- above(0, X).
% expect: X = 1
% expect: X = 2
?- above(5, X).
% expect: X = none
?- findall(_X-_Y, nested(_X, _Y), Pairs).
% expect: Pairs = [1-1,1-2,2-2]
?- findall(_X, call(( n(_X) *-> true ; _X = none )), All).
% expect: All = [1,2]
?- ( fail *-> true ).
% expect: false
