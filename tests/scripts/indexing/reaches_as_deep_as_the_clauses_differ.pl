:- dynamic(entry/1).
board(N, Board) :- findall(0, between(1, 50, _), Zeros), append(Zeros, [N], Board).
is_last(Goal) :- call_cleanup(Goal, Done = true), Done == true.

?- forall(between(1, 100, _N), ( board(_N, _B), assertz(entry(_B)) )),
   forall(between(1, 100, _N), ( board(_N, _B), is_last(entry(_B)) )), board(0, _Absent), \+ entry(_Absent).
% expect: true

% A clause with a variable where the call is bound is still found, in its place.
?- retractall(entry(_)),
   forall(between(1, 100, _N), assertz(entry(f(_N, g([mr, _N, noun]))))),
   asserta(entry(f(first, _))), assertz(entry(f(last, g([_, _|_])))),
   findall(_Tag, entry(f(_Tag, g([mr, 70|_]))), Tags), findall(_Tag, entry(f(_Tag, g([_, 71, noun]))), Others).
% expect: Others = [first,71,last], Tags = [first,70,last]

% The clauses have variables of their own where the call is bound, as a lexicon of difference lists does.
:- dynamic(word/2).
?- forall(between(1, 100, _N), assertz(word([the, _N|_Rest], _Rest))), asserta(word([_|_Rest], _Rest)),
   forall(between(1, 100, _N), findall(_Left, word([the, _N, end], _Left), [[_N, end], [end]])), findall(_L, word([the, 0], _L), Ls).
% expect: Ls = [[0]]
