:- use_module(library(record)).
:- record point(x = 0, y = 0).

origin_x(X) :- default_point(Point), point_x(Point, X).
