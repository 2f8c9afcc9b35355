% Each goal is made hot with plain arguments first, so that the odd ones meet machine code.
edge(a, 1, a).
edge(b, 2, c).
edge(b, 3, b).
edge(c, 2, a).
edge(d, 4, d).
edge(b, 5, d).

warm :- forall(between(1, 3000, _), forall(( edge(_, _, _) ; edge(b, _, _) ; edge(_, 2, a) ), true)).

?- warm, edge(b, N, To).
% expect: N = 2, To = c
% expect: N = 3, To = b
% expect: N = 5, To = d
?- warm, edge(From, 2, a).
% expect: From = c
?- warm, edge(X, N, X).
% expect: N = 1, X = a
% expect: N = 3, X = b
% expect: N = 4, X = d
% expect: false
?- warm, member(Key, [z, 1, 1.0, f(a), [a], 100000000000000000000]), edge(Key, _, _).
% expect: false
?- warm, findall(N, ( dif(To, b), edge(b, N, To) ), Ns).
% expect: Ns = [2,5]
?- warm, forall(( freeze(N, writeln(N)), edge(c, N, _) ), true).
% expect output: 2
% expect: true
