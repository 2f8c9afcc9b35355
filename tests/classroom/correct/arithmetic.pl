% Variables that are bound on some path, and terms that only look like sums.
sign(X, Sign) :- ( X < 0 -> S = -1 ; S = 1 ), Sign is S.
squares(N, Squares) :- findall(S, ( between(1, N, I), S is I * I ), Squares).
doubles(Xs, Ys) :- maplist([X, Y]>>(Y is 2 * X), Xs, Ys).
whole(X) :- X is truncate(X).
code(C) :- C is "a" + 1.
circle(R, Area) :- Area is pi * R ** 2.
is_an_error :- catch(_ is _ + foo, error(_, _), true).

half(N, Half) :- ( var(N) -> N is 2 * Half ; Half is N // 2 ).
twice(N) :- half(M, N), write(M).

derivative(x, 1).
derivative(A + B, Sum) :- derivative(A, DA), derivative(B, DB), Sum = DA + DB.

digits([D|Ds]) --> [D], { D >= 0'0, D =< 0'9 }, !, digits(Ds).
digits([]) --> [].
