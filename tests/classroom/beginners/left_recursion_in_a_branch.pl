parent(ann, bob).

ancestor(X, Y) :-
    parent(X, Y)
  ; ancestor(X, Z),             %~ endless_recursion: `ancestor/2` | left recursion
    parent(Z, Y).
