% memory: 64 MiB
% Each `churn` makes enough garbage for a collection, after which all that is left is old.
churn :- churn(8).
churn(0) :- !.
churn(N) :- numlist(1, 20000, _), M is N - 1, churn(M).

changed(Term) :-
    Term = t(Bound, none, none, 0.5), churn,
    Bound = young(1.5, "a"), setarg(2, Term, young(Bound)), nb_setarg(3, Term, young(_)), churn,
    arg(3, Term, young(late(X))), X is 2 ^ 70, churn.

?- changed(Term).
% expect: Term = t(young(1.5,[97]),young(young(1.5,[97])),young(late(1180591620717411303424)),0.5)

% Backtracking frees old cells, and other terms then lie across the place where they ended.
again(Sum) :- between(1, 3, N), Length is 3001 * N, findall(f(I, 0.5), between(1, Length, I), Terms),
    churn, aggregate_all(sum(I), member(f(I, _), Terms), Sum).

?- again(Sum).
% expect: Sum = 4504501
% expect: Sum = 18015003
% expect: Sum = 40531506
