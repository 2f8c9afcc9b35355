% A call with no variables is finished as soon as it is proven.
:- table first/0, endless/1, settled/0, doubter/0, tidy/0, ring/1.
first.
first :- throw(reached).

endless(N) :- between(1, inf, N0), N0 >= N.

% settled/0 is proven before it could depend on its own negation.
settled.
settled :- \+ doubter.
doubter :- \+ settled.

tidy :- call_cleanup(member(_, [1, 2]), writeln(cleaned)).

% ring(1) and ring(2) wait for ring(0), which is proven last.
ring(N) :- Next is (N + 1) mod 3, ring(Next).
ring(0).

?- first, endless(5), settled, \+ doubter.
% expect: true
?- tidy.
% expect output: cleaned
% expect: true
?- ring(0), ring(1), ring(2).
% expect: true
