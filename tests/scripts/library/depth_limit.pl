% A depth limit turns a search that would never return into iterative deepening.
edge(a, b).
edge(b, a).
edge(b, c).
path(Here, Here, []).
path(Here, There, [Next|Rest]) :- edge(Here, Next), path(Next, There, Rest).
forever :- forever.
first(X) :- member(X, [1, 2]), !.
sign(X, Sign) :- ( X < 0 -> Sign = minus ; \+ X > 0 -> Sign = zero ; call(=, Sign, plus) ).

?- once(( between(1, 9, Limit), call_with_depth_limit(path(a, c, Path), Limit, _Depth), integer(_Depth) )).
% expect: Limit = 3, Path = [b,c]
?- findall(_Result, call_with_depth_limit(forever, 50, _Result), Results).
% expect: Results = [depth_limit_exceeded]
?- findall(_X-_S, call_with_depth_limit(( first(_X), sign(_X, _S) ), 9, _), All), \+ call_with_depth_limit(edge(c, _), 9, _).
% expect: All = [1-plus]
