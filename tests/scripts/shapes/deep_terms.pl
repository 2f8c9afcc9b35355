% Recursion in Rust would overflow a test's stack at this depth.
:- dynamic(stored/1).

nest(Leaf, Term) :- nest(30000, Leaf, Term).
nest(0, Term, Term) :- !.
nest(N, Inner, Term) :- M is N - 1, nest(M, Inner + 1, Term).

conjunction(0, Goal, Goal) :- !.
conjunction(N, Left, Goal) :- M is N - 1, conjunction(M, ( Left, integer(N) ), Goal).

?- nest(1, _A), nest(2, _B), nest(V, _C), _A \= _B, compare(Order, _A, _B), term_variables(_C, [_]),
   acyclic_term(_C), ground(_A), \+ unify_with_occurs_check(V, _C), _A = _C.
% expect: Order = (<), V = 1
?- nest(0, _Term), copy_term(_Term, _A), findall(_A, true, [_B]), catch(throw(_B), _C, true), Sum is _C.
% expect: Sum = 30000
?- nest(0, _Term), assertz(stored(_Term)), stored(_Term), retract(stored(_Copy)), _Copy == _Term.
% expect: true
?- nest(0, _Term), format(atom(_Text), '~k', [_Term]), term_to_atom(_Copy, _Text), _Copy == _Term.
% expect: true
?- nest(0, _Term), assertz(( sum(_X) :- _X is _Term )), sum(Sum).
% expect: Sum = 30000
?- conjunction(30000, true, _Goal), call(_Goal).
% expect: true
