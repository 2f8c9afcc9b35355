attr_unify_hook(Goal, _) :- call(Goal).
on_binding(Variable, Goal) :- put_attr(Variable, user, Goal).
often(Goal) :- forall(between(1, 40, _), ( Goal ; true )).
head(1, 2) :- write(body), nl.
?- on_binding(X, writeln(x)), on_binding(Y, writeln(y)), head(X, Y).
% expect output: x
% expect output: y
% expect output: body
% expect: X = 1, Y = 2

% A woken goal that fails, or has several solutions, does so before the cut.
first(a) :- !.
first(b).
?- on_binding(X, X \== a), first(X).
% expect: X = b
pick(X, Y, Z) :- A = f(Y), true_(A), B = g(A), X = 1, Z = B.
true_(_).
?- on_binding(X, member(Y, [a,b])), pick(X, Y, Z).
% expect: X = 1, Y = a, Z = g(f(a))
% expect: X = 1, Y = b, Z = g(f(b))

length_then(Atom, N, M, K) :- atom_length(Atom, N), K is M + 1.
?- often(length_then(a, _, 1, _)), on_binding(N, M = N), length_then(abc, N, M, K).
% expect: K = 4, M = 3, N = 3

:- dynamic(fact/1).
fact(1).
fact(2).
?- on_binding(X, X > 1), fact(X).
% expect: X = 2
?- on_binding(X, throw(woken)), catch(X = 1, Ball, true), del_attr(X, user).
% expect: Ball = woken
