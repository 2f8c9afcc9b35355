collect :- garbage_collect, numlist(1, 20, _).

sharing(Result) :-
    numlist(1, 50, _), Term = f(X, X, 2.5, Big, _), Big is 7 ^ 30, collect, X = bound, collect, Result = Term.

ages :- length(Variables, 20), msort(Variables, Before), collect, msort(Variables, After), Before == After.

inside(X) :- Term = f(_, g(_), _), arg(2, Term, g(X)), collect.

?- sharing(f(A, B, C, D, _)).
% expect: A = bound, B = bound, C = 2.5, D = 22539340290692258087863249
?- ages.
% expect: true
?- inside(X), X = 1.
% expect: X = 1
?- _Cycle = f(_Cycle, X), collect, _Cycle = f(f(_, 1), _).
% expect: X = 1
?- findall(_N-_Name, ( between(1, 2, _N), atomic_list_concat([fresh, _N], _Name), collect ), All).
% expect: All = [1-fresh1,2-fresh2]
?- b_setval(soft, f(X)), nb_setval(hard, g(1.5)), collect, b_getval(soft, f(1)), nb_getval(hard, Y).
% expect: X = 1, Y = g(1.5)
?- member(X, [f(1), g(2.0)]), collect.
% expect: X = f(1)
% expect: X = g(2.0)
