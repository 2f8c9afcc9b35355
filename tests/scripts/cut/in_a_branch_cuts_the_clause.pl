n(1).
n(2).

in_then(X) :- n(X), ( X > 0 -> ! ; true ).
in_then(other).
in_else(X) :- n(X), ( X > 1 -> true ; ! ).
in_else(other).
on_the_right(X) :- ( X = left ; n(X), ! ; X = never ).
on_the_right(other).
after_soft_cut(X) :- ( n(X) *-> ! ; true ).
after_soft_cut(other).
then_fails(X) :- n(X), ( !, fail ; true ).
then_fails(other).

?- in_then(X).
% expect: X = 1
?- in_else(X).
% expect: X = 1
?- on_the_right(X).
% expect: X = left
% expect: X = 1
?- after_soft_cut(X).
% expect: X = 1
?- then_fails(_).
% expect: false
