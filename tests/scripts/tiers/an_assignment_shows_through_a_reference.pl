% X lives in the argument of T, so whoever still refers to X sees what setarg/3 puts there.
one(1).
same(X, X).
later(T, X, R) :- setarg(1, T, b), R = X.
in_a_register(R) :- T = f(X), one(X), integer(X), setarg(1, T, b), R = X.
in_a_frame(R) :- T = f(X), one(X), X > 0, Y = X, one(_), setarg(1, T, b), R = Y.
passed_on(R) :- T = f(X), one(X), X > 0, later(T, X, R).
in_a_term(R) :- T = f(X), one(X), X > 0, U = g(X), setarg(1, T, b), same(U, g(R)).
% Unification copies the value, so this one does not.
taken_by_arg(R) :- T = f(X), U = g(X), one(X), arg(1, U, Y), setarg(1, T, b), R = Y.
answers(Name, Answers) :- findall(R, ( between(1, 2000, _), call(Name, R) ), Rs), sort(Rs, Answers).
?- answers(in_a_register, A), answers(in_a_frame, B), answers(passed_on, C), answers(in_a_term, D).
% expect: A = [b], B = [b], C = [b], D = [b]
?- answers(taken_by_arg, A).
% expect: A = [1]
