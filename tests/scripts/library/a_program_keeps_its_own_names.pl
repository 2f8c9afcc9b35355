% A program that gives a name of the library clauses of its own calls those, however it adds them.
:- dynamic(vertices/2).
list([]).
fill(Pair) :- assertz(edges(a, b)), edges(X, Y), Pair = X-Y.
count(N) :- retractall(line_count(_, _)), assertz(line_count(mine, 3)), line_count(_, N).

?- fill(Pair), count(N), \+ vertices([], _), \+ list([a]).
% expect: N = 3, Pair = a-b

% The library goes on using its own.
?- transpose_ugraph([1-[2], 2-[]], Graph).
% expect: Graph = [1-[],2-[1]]
