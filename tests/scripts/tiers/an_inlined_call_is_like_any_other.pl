:- dynamic(step/2).
step(X, Y) :- Y is X + 1.

twice(X, Z) :- step(X, Y), step(Y, Z).

% Halfway through, the inlined predicate is given another definition.
run(0, Sum, Sum) :- !.
run(N, Sum0, Sum) :-
    ( N =:= 10000 -> retract((step(_, _) :- _)), assertz((step(X, Y) :- Y is X + 10)) ; true ),
    twice(Sum0, Sum1), M is N - 1, run(M, Sum1, Sum).

?- run(20000, 0, Sum).
% expect: Sum = 220000

half(X, Y) :- Y is X // 2.
halves([], []).
halves([X|Xs], [Y|Ys]) :- half(X, Y), halves(Xs, Ys).

?- \+ \+ ( numlist(1, 5000, Xs), append(Xs, [a], All), halves(All, _) ).
% expect error: type_error(evaluable,a/0)
?- \+ \+ ( numlist(1, 5000, Xs), Big is 2 ^ 70, append(Xs, [Big], All), halves(All, Ys), last(Ys, Y), Y =:= 2 ^ 69 ).
% expect: true

even(0) :- !.
even(N) :- M is N - 1, odd(M).
odd(N) :- N > 0, M is N - 1, even(M).

?- even(100000), \+ even(100001).
% expect: true
