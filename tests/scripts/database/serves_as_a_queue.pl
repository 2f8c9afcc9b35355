:- dynamic(item/1).

drain(Next, Count) :-
    (   retract(item(N))
    ->  N =:= Next, After is Next + 1, drain(After, Count)
    ;   Count is Next - 1
    ).

?- forall(between(1, 10000, _N), assertz(item(_N))), drain(1, Count), \+ item(_).
% expect: Count = 10000
