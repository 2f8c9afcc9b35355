% Other systems' global variables, which start at 0. They share their names with nb_setval/2.

%! g_assign(+Name, ?Value)
% GNU Prolog's nb_setval/2.
g_assign(Name, Value) :-
    nb_setval(Name, Value).

%! g_assignb(+Name, ?Value)
% GNU Prolog's b_setval/2.
g_assignb(Name, Value) :-
    b_setval(Name, Value).

%! g_read(+Name, -Value)
% Like nb_getval/2, but a variable that was never set is 0.
g_read(Name, Value) :-
    (   nb_current(Name, Current)
    ->  Value = Current
    ;   Value = 0
    ).

%! flag(+Name, -Old, +New)
% Old is as from g_read/2, and the variable is then set to New: an atom, or an expression's value.
flag(Name, Old, New) :-
    g_read(Name, Old),
    (   atom(New)
    ->  Value = New
    ;   Value is New
    ),
    nb_setval(Name, Value).
