% memory: 1 MiB
:- dynamic(row/2).

climb(N, Result) :- M is N + 1, climb(M, Inner), Result = r(N, Inner).
grow(List) :- grow([a, b, c, d|List]), atom(a).
ancestor(X, Z) :- ancestor(X, Y), ancestor(Y, Z).
ancestor(oak, acorn).
double(Atom) :- atom_concat(Atom, Atom, Longer), double(Longer).

% Succeeds if the goal runs out of memory, and there is room for ordinary work afterwards.
recovers(Goal) :-
    catch(( Goal, fail ), error(resource_error(memory), _), retractall(row(_, _))),
    length(_, 30000).

?- recovers(climb(0, _)).
% expect: true
?- recovers(grow([])).
% expect: true
?- recovers(ancestor(_, _)).
% expect: true
?- recovers(double(a)).
% expect: true
?- length(_Row, 500), recovers(findall(_Row, repeat, _)).
% expect: true
?- numlist(1, 500, _Row), recovers(( between(1, inf, _N), assertz(row(_N, _Row)) )).
% expect: true
?- recovers(with_output_to(atom(_), ( repeat, tab(1000), fail ))).
% expect: true
?- recovers(length(_, 1000000000000)).
% expect: true
?- recovers(functor(_, array, 100000000)).
% expect: true
?- climb(0, _).
% expect error: resource_error(memory)
