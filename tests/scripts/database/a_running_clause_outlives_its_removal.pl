:- dynamic(once_only/1).

churn(0) :- !.
churn(N) :- assertz(( scratch(N) :- churn(0), N > 0 )), scratch(N), retract(( scratch(_) :- _ )), M is N - 1, churn(M).

once_only(Result) :-
    retractall(once_only(_)),
    member(X, [first, second]),
    garbage_collect,
    churn(20),
    Result = survived(X, 1.5, "ab").

?- once_only(Result).
% expect: Result = survived(first,1.5,[97,98])
% expect: Result = survived(second,1.5,[97,98])
?- once_only(_).
% expect: false
