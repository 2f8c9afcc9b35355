% SWI-Prolog's library(thread). An engine has one thread, so the goals run one after another.

%! concurrent_maplist(:Goal, +Xs) is meta(1, ?)
% The first solution of maplist/2; the calls run one after another.
concurrent_maplist(Goal, Xs) :-
    once(maplist(Goal, Xs)).

%! concurrent_maplist(:Goal, ?Xs, ?Ys) is meta(2, ?, ?)
% The first solution of maplist/3.
concurrent_maplist(Goal, Xs, Ys) :-
    once(maplist(Goal, Xs, Ys)).

%! concurrent_maplist(:Goal, ?Xs, ?Ys, ?Zs) is meta(3, ?, ?, ?)
% The first solution of maplist/4.
concurrent_maplist(Goal, Xs, Ys, Zs) :-
    once(maplist(Goal, Xs, Ys, Zs)).

%! concurrent_forall(:Each, :Test)
% The same as forall/2.
concurrent_forall(Each, Test) :-
    forall(Each, Test).
