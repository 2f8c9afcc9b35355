greet :-
    write(hello).
    nl.                         %~ permission_error: `nl/0` | comma
