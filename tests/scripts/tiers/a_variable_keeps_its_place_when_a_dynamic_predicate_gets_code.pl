% X lives where it first occurs, so its other occurrence sees what setarg/3 puts there.
:- dynamic(shape/1).
shape(f(g(X), X)).
called(Seen) :- shape(T), assign(T, Seen).
inspected(Seen) :- clause(shape(T), _), assign(T, Seen).
assign(T, Seen) :- arg(1, T, G), arg(1, G, 1), setarg(1, G, b), arg(2, T, Seen).
answers(Name, Answers) :- findall(R, ( between(1, 600, _), call(Name, R) ), Rs), sort(Rs, Answers).
?- answers(called, A), answers(inspected, B).
% expect: A = [b], B = [b]

% Code builds a term with a big integer in another way, as it does a large one.
:- dynamic(large/1).
large(f(g(X), X, 100000000000000000000)).
large_called(Seen) :- large(T), assign(T, Seen).
large_inspected(Seen) :- clause(large(T), _), assign(T, Seen).
?- answers(large_called, A), answers(large_inspected, B).
% expect: A = [b], B = [b]
?- assertz((rule(Seen) :- assign(f(g(_X), _X, 100000000000000000000), Seen))), answers(rule, [_]), Seen = any.
% expect: Seen = any
