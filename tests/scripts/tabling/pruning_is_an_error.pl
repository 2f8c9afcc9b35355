% Whatever needs all the answers of a table that depends on it is refused, and leaves no table behind.
:- table cut/1, built_cut/1, condition/1, soft/1, negated/1, collected/1, counted/1, cleaned/1, sound/1.
cut(0).
cut(Y) :- cut(X), X < 3, !, Y is X + 1.
built_cut(0).
built_cut(Y) :- Body = (built_cut(X), X < 3, !, Y is X + 1), call(Body).
condition(Y) :- ( condition(X) -> Y is X + 1 ; Y = 9 ).
soft(Y) :- ( soft(X) *-> Y = X ; Y = 9 ).
negated(X) :- between(0, 2, X), \+ negated(X).
collected(N) :- findall(X, collected(X), Xs), length(Xs, N).
counted(N) :- Count = count(0), ( counted(_), nb_setarg(1, Count, 1), fail ; arg(1, Count, N) ).
cleaned(X) :- call_cleanup(cleaned(X), true).

% These cuts are over before the call that waits, or begin after it.
sound(0).
sound(Y) :- once(member(Step, [1, 2])), sound(X), Body = (member(Y, [1, 2, 3]), Y =:= X + Step, !), call(Body).

?- cut(_).
% expect error: permission_error(prune,incomplete_table,cut/1)
?- cut(_).
% expect error: permission_error(prune,incomplete_table,cut/1)
?- built_cut(_).
% expect error: permission_error(prune,incomplete_table,built_cut/1)
?- condition(_).
% expect error: permission_error(prune,incomplete_table,condition/1)
?- soft(_).
% expect error: permission_error(prune,incomplete_table,soft/1)
?- negated(_).
% expect error: permission_error(prune,incomplete_table,negated/1)
?- collected(_).
% expect error: permission_error(aggregate,incomplete_table,collected/1)
?- counted(_).
% expect error: permission_error(aggregate,incomplete_table,counted/1)
?- cleaned(_).
% expect error: permission_error(prune,incomplete_table,cleaned/1)
?- findall(_X, sound(_X), All).
% expect: All = [0,1,2,3]
