:- expects_dialect(swi).

kind(X, Kind) :-
    (   integer(X) -> Kind = integer
    ;   atom(X) -> Kind = atom
    ;   string(X) -> Kind = string
    ;   Kind = other
    ).

quotient(A, B, Q) :- Q is A / B.

verb("go", 1).
verb("a string that fills several words", 2).

?- forall(between(1, 2000, _I), kind(_I, integer)), maplist(kind, [100000000000000000000, "a", a, []], L).
% expect: L = [integer,string,atom,other]
?- forall(between(1, 2000, _), quotient(1, 2, 0.5)), quotient(4, 2, Q).
% expect: Q = 2
?- verb("go", N).
% expect: N = 1
?- forall(between(1, 2000, _I), ( string_concat(g, o, _S), verb(_S, 1) )), verb(S, 2).
% expect: S = "a string that fills several words"
