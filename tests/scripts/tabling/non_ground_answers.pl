% Answers keep their variables and the sharing among them. Only variants count as duplicates.
:- table shape/1, same/2, open_list/2.
shape(f(_, _)).
shape(f(X, X)).
shape(f(_, _)).
shape(f(a, _)).
shape(f(Y, Y)).
same(X, X).
open_list(0, _).
open_list(N, [_|Tail]) :- open_list(M, Tail), M < 2, N is M + 1.

named(Goal, Term, Sorted) :- all(Term, ( Goal, numbervars(Term, 0, _) ), Sorted).

check(shapes, L) :- named(shape(S), S, L).
check(aliased, R) :- same(X, Y), outcome(X == Y, R).
check(binds_the_caller, X-Y) :- same(g(X, 1), g(2, Y)).
check(fresh_each_time, R) :- same(X, _), same(Y, _), outcome(X == Y, R).
check(table_is_unchanged, L) :- forall(shape(S), ignore(S = f(z, z))), named(shape(T), T, L).
check(recursive, L) :- named(open_list(N, List), N-List, L).

main :- forall(check(Name, Result), ( numbervars(Result, 0, _), format('~w: ~q~n', [Name, Result]) )).
outcome(Goal, Outcome) :- catch(( Goal -> Outcome = yes ; Outcome = no ), error(Outcome, _), true).
all(Template, Goal, Sorted) :- findall(Template, Goal, List), msort(List, Sorted).

?- main.
% expect output: shapes: [f(a,A),f(A,A),f(A,B)]
% expect output: aliased: yes
% expect output: binds_the_caller: 2-1
% expect output: fresh_each_time: no
% expect output: table_is_unchanged: [f(a,A),f(A,A),f(A,B)]
% expect output: recursive: [0-A,1-[A|B],2-[A,B|C]]
% expect: true
