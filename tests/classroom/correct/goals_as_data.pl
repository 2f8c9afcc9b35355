% An interpreter's arguments are data until it has looked at them.
solve(true) :- !.
solve((A, B)) :- !, solve(A), solve(B).
solve(Goal) :- known(Goal), !.
solve(Goal) :- call(Goal).

known(raining).

prove(Goal) :- known(Goal), !.
prove(Goal) :- trusted(Goal), call(Goal).

trusted(_ is _).

demo :- solve(raining), prove(raining).

include(_, [], []).
own_include :- include(colour(red), [], _).
