% Calling a goal on each element of a list.
%
% The helpers take the list first, which is the argument that tells their clauses apart.

%! maplist(:Goal, ?Xs) is meta(1, ?)
% call(Goal, X) holds for each X in Xs.
maplist(Goal, Xs) :-
    map_each(Xs, Goal).

map_each([], _).
map_each([X|Xs], Goal) :-
    call(Goal, X),
    map_each(Xs, Goal).

%! maplist(:Goal, ?Xs, ?Ys) is meta(2, ?, ?)
% call(Goal, X, Y) holds for the elements at each position of two lists.
maplist(Goal, Xs, Ys) :-
    map_each(Xs, Ys, Goal).

map_each([], [], _).
map_each([X|Xs], [Y|Ys], Goal) :-
    call(Goal, X, Y),
    map_each(Xs, Ys, Goal).

%! maplist(:Goal, ?Xs, ?Ys, ?Zs) is meta(3, ?, ?, ?)
% call(Goal, X, Y, Z) holds for the elements at each position of three lists.
maplist(Goal, Xs, Ys, Zs) :-
    map_each(Xs, Ys, Zs, Goal).

map_each([], [], [], _).
map_each([X|Xs], [Y|Ys], [Z|Zs], Goal) :-
    call(Goal, X, Y, Z),
    map_each(Xs, Ys, Zs, Goal).

%! maplist(:Goal, ?Xs, ?Ys, ?Zs, ?Us) is meta(4, ?, ?, ?, ?)
% call(Goal, X, Y, Z, U) holds for the elements at each position of four lists.
maplist(Goal, Xs, Ys, Zs, Us) :-
    map_each(Xs, Ys, Zs, Us, Goal).

map_each([], [], [], [], _).
map_each([X|Xs], [Y|Ys], [Z|Zs], [U|Us], Goal) :-
    call(Goal, X, Y, Z, U),
    map_each(Xs, Ys, Zs, Us, Goal).

%! maplist(:Goal, ?Xs, ?Ys, ?Zs, ?Us, ?Vs) is meta(5, ?, ?, ?, ?, ?)
% call(Goal, X, Y, Z, U, V) holds for the elements at each position of five lists.
maplist(Goal, Xs, Ys, Zs, Us, Vs) :-
    map_each(Xs, Ys, Zs, Us, Vs, Goal).

map_each([], [], [], [], [], _).
map_each([X|Xs], [Y|Ys], [Z|Zs], [U|Us], [V|Vs], Goal) :-
    call(Goal, X, Y, Z, U, V),
    map_each(Xs, Ys, Zs, Us, Vs, Goal).

%! maplist(:Goal, ?Xs, ?Ys, ?Zs, ?Us, ?Vs, ?Ws) is meta(6, ?, ?, ?, ?, ?, ?)
% call(Goal, X, Y, Z, U, V, W) holds for the elements at each position of six lists.
maplist(Goal, Xs, Ys, Zs, Us, Vs, Ws) :-
    map_each(Xs, Ys, Zs, Us, Vs, Ws, Goal).

map_each([], [], [], [], [], [], _).
map_each([X|Xs], [Y|Ys], [Z|Zs], [U|Us], [V|Vs], [W|Ws], Goal) :-
    call(Goal, X, Y, Z, U, V, W),
    map_each(Xs, Ys, Zs, Us, Vs, Ws, Goal).

%! maplist(:Goal, ?Xs, ?Ys, ?Zs, ?Us, ?Vs, ?Ws, ?Ps) is meta(7, ?, ?, ?, ?, ?, ?, ?)
% Like maplist/2, over seven lists.
maplist(Goal, Xs, Ys, Zs, Us, Vs, Ws, Ps) :-
    map_each(Xs, Ys, Zs, Us, Vs, Ws, Ps, Goal).

map_each([], [], [], [], [], [], [], _).
map_each([X|Xs], [Y|Ys], [Z|Zs], [U|Us], [V|Vs], [W|Ws], [P|Ps], Goal) :-
    call(Goal, X, Y, Z, U, V, W, P),
    map_each(Xs, Ys, Zs, Us, Vs, Ws, Ps, Goal).

%! maplist(:Goal, ?Xs, ?Ys, ?Zs, ?Us, ?Vs, ?Ws, ?Ps, ?Qs) is meta(8, ?, ?, ?, ?, ?, ?, ?, ?)
% Like maplist/2, over eight lists.
maplist(Goal, Xs, Ys, Zs, Us, Vs, Ws, Ps, Qs) :-
    map_each(Xs, Ys, Zs, Us, Vs, Ws, Ps, Qs, Goal).

map_each([], [], [], [], [], [], [], [], _).
map_each([X|Xs], [Y|Ys], [Z|Zs], [U|Us], [V|Vs], [W|Ws], [P|Ps], [Q|Qs], Goal) :-
    call(Goal, X, Y, Z, U, V, W, P, Q),
    map_each(Xs, Ys, Zs, Us, Vs, Ws, Ps, Qs, Goal).
