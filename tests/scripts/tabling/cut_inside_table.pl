% A cut in a tabled clause works as usual, before a recursive call or over a finished table.
:- table steps/2, sign/2, walk/1, exit/1.
steps(1, 0) :- !.
steps(N, S) :- N mod 2 =:= 0, !, M is N // 2, steps(M, R), S is R + 1.
steps(N, S) :- M is 3 * N + 1, steps(M, R), S is R + 1.
sign(N, negative) :- N < 0, !.
sign(_, other).

walk(0).
walk(Y) :- walk(X), next(X, Y), once(exit(Y)).
next(X, Y) :- member(Step, [2, 3]), Y is X + Step, !.
exit(X) :- exit(X).
exit(X) :- between(0, 6, X).

check(collatz, L) :- all(S, steps(27, S), L).
check(guard, [A, B]) :- all(S, sign(-1, S), A), all(S, sign(1, S), B).
check(bound_output, R) :- outcome(sign(-1, other), R).
check(after_recursive_call, L) :- all(X, walk(X), L).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
outcome(Goal, Outcome) :- catch(( Goal -> Outcome = yes ; Outcome = no ), error(Outcome, _), true).
all(Template, Goal, Sorted) :- findall(Template, Goal, List), msort(List, Sorted).

?- main.
% expect output: collatz: [111]
% expect output: guard: [[negative],[other]]
% expect output: bound_output: yes
% expect output: after_recursive_call: [0,2,4,6]
% expect: true
