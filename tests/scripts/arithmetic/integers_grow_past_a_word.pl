around(Max, [A, B, C, D, E, F]) :-
    Min is -Max - 1, A is Max + 1, B is Min - 1, C is -Min, D is abs(Min), E is Max * -3, F is Min // -1.

factorial(0, 1) :- !.
factorial(N, Product) :- M is N - 1, factorial(M, Smaller), Product is N * Smaller.

% The loop is hot long before its sum outgrows a cell.
sum(0, Sum, Sum) :- !.
sum(N, Sum0, Sum) :- Sum1 is Sum0 + 500000000000000, M is N - 1, sum(M, Sum1, Sum).

?- around(1152921504606846975, Row).
% expect: Row = [1152921504606846976,-1152921504606846977,1152921504606846976,1152921504606846976,-3458764513820540925,1152921504606846976]
?- around(9223372036854775807, Row).
% expect: Row = [9223372036854775808,-9223372036854775809,9223372036854775808,9223372036854775808,-27670116110564327421,9223372036854775808]
?- factorial(25, X).
% expect: X = 15511210043330985984000000
?- sum(20000, 0, Sum), sum(2, 0.5, Float).
% expect: Float = 1.0000000000000005e15, Sum = 10000000000000000000
