:- dynamic(p/1).
:- dynamic(q/1).
p(1).
p(2).
p(3).
q(a).
q(b).

?- findall(_X, ( p(_X), _Y is _X + 10, assertz(p(_Y)) ), Seen), findall(_X, p(_X), Then).
% expect: Seen = [1,2,3], Then = [1,2,3,11,12,13]
?- findall(_X, ( p(_X), retractall(p(_)) ), Seen), findall(_X, p(_X), Then).
% expect: Seen = [1,2,3,11,12,13], Then = []
?- findall(_X, ( retract(q(_X)), assertz(q(again(_X))) ), Seen), findall(_X, q(_X), Then).
% expect: Seen = [a,b], Then = [again(a),again(b)]
?- findall(_X, ( clause(q(_X), true), asserta(q(new)) ), Seen).
% expect: Seen = [again(a),again(b)]
?- findall(_X, ( q(_X), catch(abolish(q/1), _, true) ), Seen).
% expect: Seen = [new,new,again(a),again(b)]
?- q(_).
% expect error: existence_error(procedure,q/1)
