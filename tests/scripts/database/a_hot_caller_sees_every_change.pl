:- dynamic(rate/1).
rate(1).

total(0, Sum, Sum) :- !.
total(N, Sum0, Sum) :-
    (   N =:= 1000
    ->  retract(rate(_)), assertz(( rate(R) :- R is 2 + 3 ))
    ;   true
    ),
    rate(Rate), Sum1 is Sum0 + Rate, M is N - 1, total(M, Sum1, Sum).

eventually(N, Found) :- catch(late(Found), error(existence_error(_, _), _), fail), N > 0, !.
eventually(N, Found) :- ( N =:= 2000 -> assertz(late(N)) ; true ), M is N + 1, eventually(M, Found).

?- total(4000, 0, Sum).
% expect: Sum = 8000
?- eventually(1, Found).
% expect: Found = 2000
