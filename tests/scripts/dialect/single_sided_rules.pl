:- expects_dialect(swi).

size([], N) => N = 0.
size([_|T], N) => size(T, M), N is M + 1.

same(X, X, R) => R = same.
same(f(g(X)), h(X, "s"), R) => R = nested.
same(_, _, R) => R = different.

sum(0, Sum0, Sum) => Sum = Sum0.
sum(N, Sum0, Sum), integer(N), N > 0 => Sum1 is Sum0 + N, M is N - 1, sum(M, Sum1, Sum).

first_large(List, R), member(X, List), X > 1 => R = X.

:- dynamic learnt/2.
learnt(a, R) => member(R, [1, 2]).
learnt(X, R), X == b => R = guarded.

?- size([a, b, c], N).
% expect: N = 3
?- size(_, 0).
% expect error: existence_error(matching_rule,size(_,0))
?- same(a, _, A), same(_X, _X, B), same(f(g(1)), h(1, "s"), C), same(f(g(1)), h(_, "s"), D).
% expect: A = different, B = same, C = nested, D = different
?- sum(5000, 0, Sum).
% expect: Sum = 12502500
?- sum(-1, 0, 0).
% expect error: existence_error(matching_rule,sum(-1,0,0))
?- first_large([1, 2, 3], R).
% expect: R = 2
?- findall(_R, learnt(a, _R), L), learnt(b, S).
% expect: L = [1,2], S = guarded
?- learnt(_, 0).
% expect error: existence_error(matching_rule,learnt(_,0))
?- assertz(learnt(c, 3)).
% expect error: permission_error(mix_rules_in,procedure,learnt/2)
?- clause(size([], 0), Body).
% expect: Body = (!,0=0)
?- listing(first_large/2).
% expect output: first_large(A, B), member(C, A), C>1 =>
% expect output:     B=C.
% expect output: 
% expect: true
?- call_with_depth_limit(size(_, 0), 10, _).
% expect error: existence_error(matching_rule,size(_,0))
