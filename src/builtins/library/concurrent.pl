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

%! concurrent_forall(:Each, :Test, +Options)
% The same as forall/2.
concurrent_forall(Each, Test, _) :-
    forall(Each, Test).

%! concurrent(+Threads, :Goals, +Options) is meta(?, [0], ?)
% The first solution of each of a list of Goals; they run one after another.
concurrent(_, Qualified, _) :-
    strip_module(Qualified, Module, Goals),
    require(list, Goals),
    once_each(Goals, Module).

once_each([], _).
once_each([Goal|Goals], Module) :-
    once(Module:Goal),
    once_each(Goals, Module).

%! thread_self(?Thread)
% Thread is main.
thread_self(main).

%! thread_initialization(:Goal)
% The first solution of Goal, in the one thread that there is.
thread_initialization(Goal) :-
    once(Goal).

%! with_mutex(+Mutex, :Goal)
% The first solution of Goal; there is no other thread to keep out.
with_mutex(_, Goal) :-
    once(Goal).

%! mutex_create(?Mutex)
% Gives Mutex a new name, unless it has one.
mutex_create(Mutex) :-
    ( var(Mutex) -> gensym('$mutex', Mutex) ; true ).

%! mutex_lock(+Mutex)
% Succeeds, since no other thread can hold Mutex.
mutex_lock(Mutex) :-
    require(nonvar, Mutex).

%! mutex_unlock(+Mutex)
% Succeeds likewise.
mutex_unlock(Mutex) :-
    require(nonvar, Mutex).
