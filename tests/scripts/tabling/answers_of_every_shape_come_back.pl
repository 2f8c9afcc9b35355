% Constants, flat terms and rows without floats each have a quick way in and out of a table.
:- table one/1, two/2, three/3, plain/1.
value(V) :- member(V, [a, 7, [], 1.5, 100000000000000000000, f(a), f(_), g(X, X), [1, 2, 3], [1, f(b), 2.5|_], _]).
one(X) :- one(X).
one(X) :- value(X).
plain(X) :- member(X, [a, f(a), [1, 2|_], _, g(Y, h(Y))]).
two(X, Y) :- two(Y, X).
two(X, Y) :- one(X), one(Y).
three(X, Y, X) :- two(X, Y).
all(Template, Goal, Sorted) :- findall(Template, (Goal, numbervars(Template, 0, _)), All), msort(All, Sorted).
?- all(X, one(X), _A), all(X, value(X), _B), _A == _B, X = done.
% expect: X = done
?- all(X-Y-Z, three(X, Y, Z), _A), all(X-Y-X, (value(X), value(Y)), _B), _A == _B, X-Y-Z = a-b-c.
% expect: X = a, Y = b, Z = c
?- all(X, plain(X), _A), _A == [a, '$VAR'(0), f(a), [1, 2|'$VAR'(0)], g('$VAR'(0), h('$VAR'(0)))], X = done.
% expect: X = done
