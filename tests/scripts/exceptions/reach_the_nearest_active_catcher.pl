n(1).
n(2).
n(3).

finished(X) :- catch(( catch(n(_), _, X = inner), throw(a) ), a, X = outer).
on_redo(X) :- catch(( n(X), ( X =:= 2 -> throw(a) ; true ) ), a, X = caught).
passed_on(X) :- catch(catch(throw(b(1)), a(X), true), b(X), true).
in_recovery(X) :- catch(catch(throw(first), _, throw(second)), X, true).
sink(0) :- throw(bottom).
sink(N) :- M is N - 1, catch(sink(M), other, true), n(_).

?- finished(X).
% expect: X = outer
?- on_redo(X).
% expect: X = 1
% expect: X = caught
?- passed_on(X).
% expect: X = 1
?- in_recovery(X).
% expect: X = second
?- sink(10000).
% expect exception: bottom
?- findall(_L, catch(findall(_X, ( n(_X), _X > 1, throw(a) ), _L), a, _L = lost), All).
% expect: All = [lost]
