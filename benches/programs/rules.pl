% A rule engine on the database: forward chaining to a fixed point, with an agenda and a counter.

:- dynamic(fact/1).
:- dynamic(agenda/1).
:- dynamic(fired/1).

rule(parent(X, Y), [], ancestor(X, Y)).
rule(ancestor(Y, Z), [parent(X, Y)], ancestor(X, Z)).
rule(parent(P, X), [parent(P, Y)], sibling(X, Y)).
rule(sibling(A, B), [parent(A, X), parent(B, Y)], cousin(X, Y)).

result(Fired) :-
    retractall(fact(_)),
    retractall(fired(_)),
    assertz(fired(0)),
    forall(( between(2, 120, Child), Parent is Child // 2 ), learn(parent(Parent, Child))),
    chain,
    fired(Fired).

chain :-
    retract(agenda(Fact)), !,
    forall(( rule(Fact, Conditions, Conclusion), known(Conditions) ), learn(Conclusion)),
    chain.
chain.

known([]).
known([Condition|Conditions]) :- fact(Condition), known(Conditions).

learn(Fact) :- fact(Fact), !.
learn(Fact) :-
    assertz(fact(Fact)),
    assertz(agenda(Fact)),
    retract(fired(Before)),
    After is Before + 1,
    assertz(fired(After)).
