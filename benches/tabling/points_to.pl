% A points-to analysis with fields: two tables that depend on each other, called in several modes.
:- table points/2, field/3.
:- dynamic new/2, move/2, load/3, store/3.

points(Var, Object) :- new(Var, Object).
points(Var, Object) :- move(Var, From), points(From, Object).
points(Var, Object) :- load(Var, Base, Name), points(Base, Holder), field(Holder, Name, Object).

field(Holder, Name, Object) :- store(Base, Name, From), points(Base, Some), Some == Holder, points(From, Object).

% Statement I of a made-up program, over Vars variables and 16 field names.
statement(I, Vars, Statement) :-
    Hash is (I * I * 7919 + I * 104729) mod 1000003,
    A is Hash mod Vars, B is (Hash // 7 + I) mod Vars, Name is Hash // 11 mod 16, Kind is I mod 10,
    (   Kind < 2 -> Statement = new(A, site(I))
    ;   Kind < 8 -> Statement = move(A, B)
    ;   Kind < 9 -> Statement = load(A, B, Name)
    ;   Statement = store(A, Name, B)
    ).

compute(Sum) :-
    forall(( between(1, 1000, I), statement(I, 500, Statement) ), assertz(Statement)),
    aggregate_all(sum(Var + Site), points(Var, site(Site)), Sum).

result(Result) :-
    abolish_all_tables,
    retractall(new(_, _)),
    retractall(move(_, _)),
    retractall(load(_, _, _)),
    retractall(store(_, _, _)),
    compute(Result).
