% An asserted rule is run from its stored term at first, and compiled later. A predicate that stops
% changing gets machine code, and loses it again at the next change.
:- dynamic(rule/2).
:- dynamic(step/2).
edge(a, b).
edge(b, c).

cost(Goal, Cost) :- statistics(inferences, Before), once(Goal), statistics(inferences, After), Cost is After - Before.
is_last(Goal, IsLast) :- call_cleanup(Goal, Done = true), ( Done == true -> IsLast = yes ; IsLast = no ).

?- assertz((rule(_X, _Z) :- edge(_X, _Y), atom(_Y), edge(_Y, _Z))),
   findall(_C-_Z1, ( between(1, 3000, _), cost(rule(a, _Z1), _C) ), _All), sort(_All, [_-Only]).
% expect: Only = c

?- assertz((rule(sum, _S) :- _S is foo + 1)),
   findall(_E, ( between(1, 100, _), catch(rule(sum, _), _E, true) ), _All), sort(_All, Errors).
% expect: Errors = [error(type_error(evaluable,foo/0),(is)/2)]

% The choice points are those of a search, whether or not keys can tell the clauses apart.
?- assertz((step(f(1), a) :- 1 < 2)), assertz(step(f(2), b)), assertz((step(g, _N) :- _N > 0)), assertz((step(g, _N) :- _N < 0)),
   findall(_A-_B, ( between(1, 3000, _), is_last(step(f(1), _), _A), is_last(step(g, 1), _B) ), _All), sort(_All, Seen).
% expect: Seen = [yes-no]
?- retract(step(f(2), _)),
   findall(_B, ( between(1, 3000, _), is_last(step(g, 1), _B) ), _All), sort(_All, Seen).
% expect: Seen = [no]

hot(Count, Values) :- ( between(1, Count, _), step(_, 1), fail ; findall(Key, step(Key, 1), Values) ).
?- hot(3000, A), assertz(step(h, 1)), hot(3000, B), retract((step(g, _) :- _ > 0)), hot(9000, C), retractall(step(_, _)), hot(9, D), !.
% expect: A = [g], B = [g,h], C = [h], D = []

% A rule that is compiled while its search is in a list that has been replaced.
?- retractall(rule(_, _)), forall(between(1, 20, _I), assertz((rule(_I, _V) :- ( _V = _I ; fail )))),
   findall(_V, ( rule(_, _V), retractall(rule(_, _)), garbage_collect ), _Vs), sum_list(_Vs, Sum).
% expect: Sum = 210

% clause/2 keeps the sharing between head and body, whichever parts it has to copy.
?- assertz((rule(f(_P, [_Q, 1.5|_P]), _Q) :- edge(_P, g(_Q, _R, _R)))), clause(rule(f([], L), q), edge(P, g(Q, r, R))).
% expect: L = [q,1.5], P = [], Q = q, R = r
