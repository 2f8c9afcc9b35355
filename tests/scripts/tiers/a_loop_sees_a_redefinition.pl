loop(0, _) :- !.
loop(N, Last) :-
    msort([b,a], L),
    ( N =:= 10 -> assertz(msort(_, mine)) ; true ),
    ( N =:= 1 -> Last = L ; true ),
    M is N - 1, loop(M, Last).
?- loop(4000, Last).
% expect: Last = mine
