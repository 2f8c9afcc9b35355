left:item(1).
left:item(2).
right:item(r).
left:double(X, Y) :- Y is 2 * X.
right:double(X, twice(X)).

% The same closure, in two modules, from one hot call.
doubled(Module, Sum) :- numlist(1, 3000, Ns), Module:maplist(double, Ns, Ds), last(Ds, Sum).
?- doubled(left, A), doubled(right, B), doubled(left, C).
% expect: A = 6000, B = twice(3000), C = 6000

?- findall(_X-_Y, left:(item(_X), right:item(_Y)), L).
% expect: L = [1-r,2-r]
?- _Goal = (item(X), \+ item(r)), call(right:left:_Goal), !.
% expect: X = 1
?- left:setof(_X, _Y^(item(_X), item(_Y)), L).
% expect: L = [1,2]

% A cut inside a qualified body cuts the clause, compiled or called.
first(X) :- left:(item(X), !).
first(late).
?- first(X).
% expect: X = 1
?- _Body = (left:(item(X), !) ; X = late), call(_Body).
% expect: X = 1

% A meta-predicate gets one qualifier, however often it passes its goal on.
:- meta_predicate(walk:times(+, 0, -)).
walk:times(0, Goal, Goal) :- !.
walk:(times(N, Goal, Last) :- M is N - 1, times(M, Goal, Last)).
?- walk:times(3000, g, A), walk:times(3000, a:b:g, B).
% expect: A = walk:g, B = b:g

?- _Cycle = m:_Cycle, strip_module(_Cycle, M, _).
% expect: M = m
