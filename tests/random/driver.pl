% Runs a query, and prints all that can be observed of it.

run(Number, Times) :-
    forall(between(1, Times, _), run(Number)).

run(Number) :-
    reset,
    query(Number, Goal),
    functor(Cell, cell, 1),
    setarg(1, Cell, empty),
    b_setval(cell, Cell),
    statistics(inferences, Before),
    catch(forall(call_cleanup(Goal, IsLast = true), show(answer(Goal, Cell, IsLast))), Ball, show(Ball)),
    statistics(inferences, After),
    Inferences is After - Before,
    findall(Key-Value, clause(fact(Key, Value), _), Facts),
    show(end(Inferences, Cell, Facts)).
