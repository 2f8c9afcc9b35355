% memory: 2 MiB
:- dynamic(kept/1).

churn(0, _) :- !.
churn(N, Prefix) :- atomic_list_concat([Prefix, N], _), M is N - 1, churn(M, Prefix).

?- atom_concat(on_the_, heap, A),
   \+ \+ ( atom_concat(in_a_, clause, _B), assertz(kept(_B)) ),
   \+ \+ ( atom_concat(in_a_, global, _C), nb_setval(key, _C) ),
   \+ \+ ( atom_concat(an_, operator, _D), op(201, xfx, _D) ),
   format(atom(_Prefix), '~`xt~2000|', []), churn(4000, _Prefix),
   kept(B), nb_getval(key, C), once(current_op(201, xfx, _E)), atom_length(_E, Length).
% expect: A = on_the_heap, B = in_a_clause, C = in_a_global, Length = 11
