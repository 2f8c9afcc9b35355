% Atoms and code that only a table, a reader or a waiting call holds outlast collections.
:- table label/2, grown/1, fleeting/1.
:- dynamic step/1.
label(N, Atom) :- between(1, 3, N), atomic_list_concat([label_, N], Atom).
grown(0-start).
grown(M-Atom) :- atom_concat(held, '_here', Prefix), grown(N-_), N < 2, garbage_collect, M is N + 1, atomic_list_concat([Prefix, M], Atom).

fleeting(X) :- step(X).
fleeting(0) :- retractall(step(_)), abolish(step/1), garbage_collect.
step(Y) :- fleeting(X), X < 2, Y is X + 1.

?- findall(_Atom, ( label(_, _Atom), abolish_all_tables, garbage_collect ), Atoms).
% expect: Atoms = [label_1,label_2,label_3]
?- findall(_Atom, grown(_-_Atom), Atoms).
% expect: Atoms = [start,held_here1,held_here2]
?- findall(_X, fleeting(_X), All).
% expect: All = [0,1,2]
