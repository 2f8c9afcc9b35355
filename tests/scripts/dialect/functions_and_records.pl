:- use_module(library(arithmetic)).
:- use_module(library(record)).
:- arithmetic_function(double/1).
:- record point(x:integer = 0, y:integer = 1).

double(X, Y) :- Y is 2 * X.

odd(N, Odd) :- double(N) > 0, Odd is double(double(N - 1)) + 1.

?- odd(3, Odd), arithmetic_expression_value(double(2) + 1, Five).
% expect: Five = 5, Odd = 9
?- make_point([y(5)], P), set_x_of_point(2, P, Q), point_x(Q, X), is_point(Q), make_point([z(1)], _, Rest).
% expect: P = point(0,5), Q = point(2,5), Rest = [z(1)], X = 2
?- make_point([x(a)], _).
% expect error: type_error(integer,a)
