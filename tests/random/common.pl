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

same(Term, Term).

% A program that has run out of memory cannot be compared, so it must not hide that.
swallow(Ball) :-
    ( Ball = error(resource_error(_), _) -> show(resource_error) ; true ).

show(Term) :-
    (   acyclic_term(Term)
    ->  \+ \+ ( numbervars(Term, 0, _), writeq(Term) )
    ;   write(cyclic)
    ),
    nl.

% Systems may differ on which of a goal's faults they report.
run_portably(Number) :-
    reset,
    catch(forall(( query(Number, Goal), Goal ), show(Goal)), Ball, show_ball(Ball)),
    forall(clause(fact(Key, Value), _), show(fact(Key, Value))).

show_ball(ball(Term)) :- !, show(ball(Term)).
show_ball(Error) :- swallow(Error), show(error).
