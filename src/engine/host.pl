% Predicates that the host has defined with an iterator.

% host_rows(+Number, ?Goal): unifies Goal with each row in turn. The cleanup
% handler owns the iterator, so a cut or an exception drops it.
host_rows(Number, Goal) :-
    term_variables(Goal, Variables),
    (   enter_cleanup(true, _),
        open_rows(Number, Goal, Variables),
        each_row(Goal, Variables)
    ;   leave_cleanup,
        caught(Ball),
        throw(Ball)
    ).

each_row(Goal, Variables) :-
    repeat,
    ( next_row(Goal, Variables, Row) -> Goal = Row ; !, fail ).
