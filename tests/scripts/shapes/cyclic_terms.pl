error_of(Goal, Formal) :- catch(( Goal, Formal = none ), error(Formal, _), true).

?- _X = f(_X), _Y = f(f(_Y)), _X = _Y, _X == _Y, ground(_X), \+ acyclic_term(_X).
% expect: true
?- _A = g(_A, 1), _B = g(_B, 2), _A \= _B, _A \== _B.
% expect: true
?- _X = h(_X, _V), copy_term(_X, h(h(_, _P), _Q)), _P == _Q, _P \== _V, term_variables(_X, [_W]), _W == _V.
% expect: true
?- _X = f(_X), findall(_X, true, [_Y]), catch(throw(_Y), _Z, true), _Z == _X.
% expect: true
?- _X = 1 + _X, error_of(_ is _X, Formal).
% expect: Formal = representation_error(acyclic_term)
?- _X = f(_X), assertz(stored(_X)), stored(_Y), _X == _Y.
% expect: true
?- _X = f(_X), error_of(write(_X), Formal).
% expect: Formal = representation_error(acyclic_term)
?- _X = ( true, _X ), error_of(_X, Formal).
% expect: Formal = representation_error(acyclic_term)
