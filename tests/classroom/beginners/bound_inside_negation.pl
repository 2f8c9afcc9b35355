taken(3).

next_free(Next) :-
    \+ taken(Seat),
    Next is Seat + 1.           %~ unbound_arithmetic: `Seat` | undo what their goals bind
