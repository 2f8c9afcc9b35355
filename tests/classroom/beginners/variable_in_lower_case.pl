parent(ann, bob).

grandparent(X, Z) :-
    parent(X, Y),               %~ singleton_variable: `Y` | `y` is an atom | capital
    parent(y, Z).
