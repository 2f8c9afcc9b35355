:- initialization(true ; main).    %~ undefined_predicate: `main/0` | did you mean `mian/0`?
mian :- write(hello), nl.
