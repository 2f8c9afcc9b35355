% What random programs call, in any Prolog.

:- dynamic(fact/2).
:- dynamic(budget/1).

reset :-
    retractall(fact(_, _)),
    retractall(budget(_)),
    assertz(fact(a, 1)),
    assertz(fact(1, f(_))),
    assertz(budget(4)).

% Keeps a program from doubling its database again and again.
spend :-
    retract(budget(Before)),
    Before > 0,
    After is Before - 1,
    assertz(budget(After)).

show(Term) :-
    (   acyclic_term(Term)
    ->  \+ \+ ( numbervars(Term, 0, _), writeq(Term) )
    ;   write(cyclic)
    ),
    nl.

% Systems may differ on which of a goal's faults they report.
run_portably(Number) :-
    reset,
    query(Number, Goal),
    catch(forall(Goal, show(Goal)), Ball, ( Ball = ball(_) -> show(Ball) ; show(error) )),
    forall(clause(fact(Key, Value), _), show(fact(Key, Value))).
