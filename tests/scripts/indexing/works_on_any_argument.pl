:- dynamic(part/3).

stock(Count) :-
    forall(between(1, Count, N), ( atomic_list_concat([name, N], Name),
                                   Bin is N mod 1000, assertz(part(N, Name, Bin)) )).

is_last(Goal) :- call_cleanup(Goal, Done = true), Done == true.

?- stock(3000), part(5, Name, Bin).
% expect: Bin = 5, Name = name5
?- part(N, name77, _).
% expect: N = 77
?- part(N, _, 7).
% expect: N = 7
% expect: N = 1007
% expect: N = 2007
?- clause(part(N, name78, _), true).
% expect: N = 78
?- retract(part(N, name77, _)).
% expect: N = 77
?- part(_, name77, _).
% expect: false
?- forall(part(_N, _Name, _), is_last(part(_, _Name, _))).
% expect: true
