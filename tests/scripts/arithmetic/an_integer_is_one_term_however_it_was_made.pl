:- dynamic(seen/2).

value(N) :- between(58, 65, Bits), between(-1, 1, Step), ( N is (1 << Bits) + Step ; N is Step - (1 << Bits) ).

is_consistent(N) :-
    Big is 1 << 100, A is N + Big - Big, B is N * Big // Big,
    number_codes(N, Codes), number_codes(C, Codes),
    A == N, B = N, compare(=, C, N), sort([A, B, C, N], [_]),
    findall(Value, seen(A, Value), [N]), findall(Key, seen(Key, B), [N]),
    Next is N + 1, N @< Next, findall(I, between(N, Next, I), [N, Next]).

?- forall(value(_N), assertz(seen(_N, _N))), findall(_N, ( value(_N), \+ is_consistent(_N) ), Faulty).
% expect: Faulty = []
% A big integer becomes the nearest float, and a tie goes to the even one.
?- findall(_D, ( member(_X, [2047, 2049, 2048, 6144]), _D is truncate(float(2 ^ 64 + _X)) - 2 ^ 64 ), Excess).
% expect: Excess = [0,4096,0,8192]
