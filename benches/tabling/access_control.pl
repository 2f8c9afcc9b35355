% Role inheritance with denials: many ground questions, most of them answered from complete tables.
:- table inherits/2, holds/2, granted/2, denied/2.
:- dynamic senior/2, assigned/2, grant/2, deny/2.

inherits(Role, Role).
inherits(Role, Junior) :- inherits(Role, Between), senior(Between, Junior).
holds(User, Role) :- assigned(User, Given), inherits(Given, Role).
granted(User, Action) :- holds(User, Role), grant(Role, Action).
denied(User, Action) :- deny(Role, Action), holds(User, Held), Held == Role.

may(User, Action) :- granted(User, Any), Any == Action, !, \+ denied(User, Action).

name(Prefix, Expression, Atom) :- N is Expression, atom_concat(Prefix, N, Atom).
action(N, Action) :- Doc is N // 2 mod 300, ( N mod 2 =:= 0 -> Action = read(Doc) ; Action = write(Doc) ).

policy :-
    forall(( between(1, 399, R), name(role, R, Role) ),
           ( forall(( member(J, [R // 2, R * 2 // 7]), name(role, J, Junior) ), assertz(senior(Role, Junior))),
             forall(( between(1, 3, K), action(R * 17 + K * 101, Action) ), assertz(grant(Role, Action))),
             action(R * 29, Refused), assertz(deny(Role, Refused)) )),
    forall(( between(1, 1500, U), name(user, U, User), member(R, [U * 7, U * 11 + 5]), name(role, R mod 400, Role) ),
           assertz(assigned(User, Role))).

compute(Allowed) :-
    policy,
    aggregate_all(count, ( between(1, 150000, I), name(user, I mod 1500 + 1, User), action(I * I // 7, Action), may(User, Action) ),
                  Allowed).

result(Result) :-
    abolish_all_tables,
    retractall(senior(_, _)),
    retractall(assigned(_, _)),
    retractall(grant(_, _)),
    retractall(deny(_, _)),
    compute(Result).
