greet(_).
    write(hello), nl.           %~ permission_error: `:-`
