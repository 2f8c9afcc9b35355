:- dynamic(changing/2).

fixed(a, 1).
fixed(_, 2).
fixed(b, 3).
fixed(a, 4).
fixed(c, 5).

?- fixed(a, N).
% expect: N = 1
% expect: N = 2
% expect: N = 4
?- fixed(unknown, N).
% expect: N = 2
?- forall(between(1, 50, _N), assertz(changing(_N, filler))), changing(7, _),
   assertz(changing(_, open)), asserta(changing(7, first)), assertz(changing(7, last)),
   assertz(changing(8, other)), changing(7, X).
% expect: X = first
% expect: X = filler
% expect: X = open
% expect: X = last
