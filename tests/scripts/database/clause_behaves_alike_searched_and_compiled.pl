% A predicate that clause/2 reads often is compiled to facts that build its clauses.
:- dynamic(size/2).
size([], 0).
size([_|Rest], s(N)) :- size(Rest, N), known(0.5, f(N, _)).
size(other, none).

reading(Goal, Goal-Last-Cost) :-
    statistics(inferences, Before),
    call_cleanup(Goal, Done = true),
    statistics(inferences, After),
    ( Done == true -> Last = yes ; Last = no ),
    Cost is After - Before.
readings(Goal, Readings) :- findall(Reading, reading(Goal, Reading), Readings), numbervars(Readings, 0, _).
% The count of distinct outcomes, and which answers leave no choice point.
outcomes(Goal, Count, Lasts) :-
    findall(Readings, ( between(1, 2000, _), readings(Goal, Readings) ), [_|All]),
    sort(All, Distinct), length(Distinct, Count), Distinct = [First|_], findall(Last, member(_-Last-_, First), Lasts).

?- outcomes(clause(size([a], _), _), Count, Lasts).
% expect: Count = 1, Lasts = [yes]
?- outcomes(clause(size(_, _), _), Count, Lasts).
% expect: Count = 1, Lasts = [no,no,yes]
?- outcomes(clause(size(_, _), (_, _)), Count, Lasts).
% expect: Count = 1, Lasts = [no]
?- clause(size([a, b], s(n)), _Body), _Body = (First, known(Half, f(N, _))).
% expect: First = size([b],n), Half = 0.5, N = n

% A reading that has begun goes on with the clauses that there were, and the next sees the change.
?- findall(_N, ( clause(size(_, _N), _), retractall(size(_, _)), assertz(size(new, 1)), garbage_collect ), _Old),
   length(_Old, Count), findall(_Key, clause(size(_Key, _), _), Keys).
% expect: Count = 3, Keys = [new]
