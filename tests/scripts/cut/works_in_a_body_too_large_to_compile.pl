n(1).
n(2).

padded(0, Goal, Goal) :- !.
padded(N, Goal, ( integer(N), Rest )) :- M is N - 1, padded(M, Goal, Rest).
nested(0, Goal, Goal) :- !.
nested(N, Goal, ( N < 0 ; Rest )) :- M is N - 1, nested(M, Goal, Rest).

?- padded(3000, ( n(_X), ! ), _Body), assertz(( long(_X) :- _Body )), assertz(long(other)), long(Y).
% expect: Y = 1
?- nested(500, ( n(_X), ! ), _Body), assertz(( deep(_X) :- _Body )), assertz(deep(other)), deep(Y).
% expect: Y = 1
