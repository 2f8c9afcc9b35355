:- dynamic(colour/1).
colour(C) :- C = red.
colour(C) :- ( true, true ), \+ C = 1 + 2, _ is 1 + 2.

?- clause(colour(X), Body), numbervars(Body, 0, _), writeq(Body), nl, fail.
% expect output: A=red
% expect output: (true,true),\+A=1+2,B is 1+2
% expect: false
?- retract(( colour(_X) :- _X = Colour )), !.
% expect: Colour = red
