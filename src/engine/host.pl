% Predicates that the host has defined with an iterator.

% host_rows(+Number, ?Goal): Goal is each row in turn. The iterator lives as
% long as the guard, so a cut or an exception drops it.
host_rows(Number, Goal) :-
    term_variables(Goal, Variables),
    (   enter_guard(true, _),
        open_rows(Number, Goal, Variables),
        each_row(Goal, Variables)
    ;   leave_guard,
        caught(Ball),
        throw(Ball)
    ).

each_row(Goal, Variables) :-
    repeat,
    ( next_row(Goal, Variables, Row) -> Goal = Row ; !, fail ).
