% A function that the program declares can stand anywhere in an expression, also in its own definition.
:- use_module(library(arithmetic)).
:- arithmetic_function(fact/1).
:- arithmetic_function(mean/2).
fact(N, F) :- ( N =:= 0 -> F = 1 ; F is N * fact(N - 1) ).
mean(A, B, M) :- M is (A + B) // 2.
sample(X) :- X is 1 + mean(fact(3), fact(2 + 2)), fact(3) < mean(X, X).

?- sample(X).
% expect: X = 16
?- arithmetic_expression_value(fact(fact(3)), X).
% expect: X = 720
