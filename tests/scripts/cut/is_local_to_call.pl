size(small).
size(large).

through_call(S) :- size(S), call(!).
through_variable(S) :- Cut = !, size(S), Cut.
through_negation(S) :- size(S), \+ ( !, fail ).
through_findall(S, L) :- size(S), findall(T, ( size(T), ! ), L).
through_catch(S, T) :- size(S), catch(( size(T), ! ), _, true).
through_recovery(S, T) :- size(S), catch(throw(ball), ball, ( size(T), ! )).

?- through_call(S).
% expect: S = small
% expect: S = large
?- through_variable(S).
% expect: S = small
% expect: S = large
?- through_negation(S).
% expect: S = small
% expect: S = large
?- through_findall(S, L).
% expect: L = [small], S = small
% expect: L = [small], S = large
?- through_catch(S, T).
% expect: S = small, T = small
% expect: S = large, T = small
?- through_recovery(S, T).
% expect: S = small, T = small
% expect: S = large, T = small
% The variable is bound before call/1 looks at the goal, so this cut is part of it.
?- _Cut = !, call(( size(S), _Cut )).
% expect: S = small
