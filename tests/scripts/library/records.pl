% library(record) makes the predicates for a term with named fields.
:- use_module(library(record)).
:- record point(x:integer=0, y:integer=0, label).

?- make_point([y(2)], P), point_x(P, X), set_label_of_point(a, P, Q), point_data(y, Q, Y), P = point(_, _, none).
% expect: P = point(0,2,none), Q = point(0,2,a), X = 0, Y = 2
?- make_point([z(1), label(b)], P, Rest), set_x_of_point(5, P), is_point(P), \+ is_point(point(a, 0, b)).
% expect: P = point(5,0,b), Rest = [z(1)]
?- default_point(P), set_x_of_point(a, P, _).
% expect error: type_error(integer,a)
