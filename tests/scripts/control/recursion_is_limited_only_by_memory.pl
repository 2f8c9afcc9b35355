size([], 0).
size([_|Rest], N) :- size(Rest, M), N is M + 1.

descend(0, bottom) :- !.
descend(N, X) :- M is N - 1, descend(M, X).
descend(N, N) :- N >= 29999.

collect(0, 0) :- !.
collect(N, Sum) :- M is N - 1, findall(X, collect(M, X), [Y]), Sum is Y + 1.

through(_, 0) :- !.
through(Wrapper, N) :- M is N - 1, call(Wrapper, through(Wrapper, M)).
twice_negated(Goal) :- \+ \+ Goal.
guarded(Goal) :- catch(Goal, _, fail).
tidied(Goal) :- call_cleanup(Goal, true).

?- length(_List, 30000), size(_List, N).
% expect: N = 30000
?- descend(30000, X), integer(X), !.
% expect: X = 29999
?- collect(10000, Sum).
% expect: Sum = 10000
?- forall(member(_Wrapper, [once, twice_negated, guarded, tidied]), through(_Wrapper, 5000)).
% expect: true
