parent(ann, bob).
parent(ann, cy).
sibling(X, Y) :- dif(X, Y), parent(P, X), parent(P, Y). %~ undefined_predicate: has no `dif/2` | \==
digit(X) :- fd_domain(X, 0, 9). %~ undefined_predicate: no constraints | between/3
