% What a name means in a module can change while machine code is calling it.
colour(user).
paint:(hot(Count, Colour) :- ( between(1, Count, _), colour(_), fail ; colour(Colour) )).
paint:(hot_call(Count, Colour) :- Goal = colour, ( between(1, Count, _), call(Goal, _), fail ; call(Goal, Colour) )).
paint:(next(Count, Next) :- ( between(1, Count, N), succ(N, _), fail ; succ(1, Next) )).

?- paint:hot(3000, A), paint:hot_call(3000, B).
% expect: A = user, B = user
?- assertz(paint:colour(own)), paint:hot(3000, A), paint:hot_call(3000, B), colour(C).
% expect: A = own, B = own, C = user
?- abolish(paint:colour/1), paint:hot(3000, A), paint:hot_call(3000, B).
% expect: A = user, B = user

% A builtin that was compiled in line gives way too.
?- paint:next(3000, A), assertz(paint:succ(_, own)), paint:next(3000, B), succ(1, C).
% expect: A = 2, B = own, C = 2
