unbound :- _ is _ * 2.
fruit :- Fruit = apple, _ is Fruit - 1.
divide(N) :- _ is 10 // N.
compared(X) :- X > 0, fail.
compared(_).
not_callable(Goal) :- call(( fail, Goal )).

?- unbound.
% expect error: instantiation_error
?- fruit.
% expect error: type_error(evaluable,apple/0)
?- divide(2), divide(0).
% expect error: evaluation_error(zero_divisor)
?- compared(1), compared(pear).
% expect error: type_error(evaluable,pear/0)
?- not_callable(1).
% expect error: type_error(callable,(fail,1))
