step(_).
step(_).
walk(0) :- !.
walk(N) :- step(N), nb_setval(best, at(N, 0.5, _)), ( N =:= 500 -> garbage_collect ; true ), M is N - 1, walk(M).

?- \+ \+ ( walk(1000), nb_getval(best, at(_, _, bound)) ), numlist(1, 9000, _), nb_getval(best, at(N, F, _V)), var(_V).
% expect: F = 0.5, N = 1
