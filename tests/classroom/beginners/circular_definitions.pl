parent(ann, bob).
parent(X, Y) :- child(Y, X).    %~ endless_recursion: `parent/2` | `child/2`

child(X, Y) :- parent(Y, X).
