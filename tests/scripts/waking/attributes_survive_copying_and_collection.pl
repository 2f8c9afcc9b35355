attr_unify_hook(Goal, _) :- call(Goal).
on_binding(Variable, Goal) :- put_attr(Variable, user, Goal).
often(Goal) :- forall(between(1, 40, _), ( Goal ; true )).
?- put_attr(_X, a, f(_X)), copy_term(_X, _Y), get_attr(_Y, a, f(_Z)), _Z == _Y, _Y \== _X, R = yes.
% expect: R = yes, put_attr(_X,a,f(_X)), put_attr(_Y,a,f(_Y))
?- findall(_X, put_attr(_X, a, 1), [_Y]), garbage_collect, get_attr(_Y, a, R).
% expect: R = 1, put_attr(_Y,a,1)
?- catch(( put_attr(_X, a, 2), throw(b(_X)) ), b(_Y), get_attr(_Y, a, R)).
% expect: R = 2, put_attr(_Y,a,2)
?- put_attr(_X, a, 1), assertz(kept(_X)), kept(_Y), copy_term_nat(_X, _Z), term_attvars(_Y-_Z, R).
% expect: R = [], put_attr(_X,a,1)
?- put_attr(_X, a, 1), ( put_attr(_X, a, 2), fail ; get_attr(_X, a, R) ).
% expect: R = 1, put_attr(_X,a,1)

% A plain variable is bound to an attributed one whichever is older, and that wakes nothing.
same(X, X).
?- often(same(_, _)), _T = f(_Old), on_binding(_X, fail), same(_X, _Old), same(_New, _X), get_attr(_Old, user, A), get_attr(_New, user, B).
% expect: A = fail, B = fail, put_attr(_New,user,fail)
