% A production system that runs a small factory. Its rules are data: each is turned into one asserted
% clause for every fact that can trigger it. Firing a rule adds facts and removes them.

:- dynamic(trigger/3).
:- dynamic(pending/1).
:- dynamic(count/2).
:- dynamic(order/3).
:- dynamic(wanted/4).
:- dynamic(waiting/3).
:- dynamic(made/2).
:- dynamic(stock/2).
:- dynamic(bought/2).
:- dynamic(shipped/2).

rule(accept,
     [order(Order, Product, Amount)],
     [remove(order(Order, Product, Amount)), job(Job), add(wanted(Job, customer(Order), Product, Amount))]).
rule(take_from_stock,
     [wanted(Job, For, Part, Amount), stock(Part, Held), {Held >= Amount, Left is Held - Amount}],
     [remove(wanted(Job, For, Part, Amount)), remove(stock(Part, Held)), add(stock(Part, Left)), add(made(Job, For))]).
rule(buy,
     [wanted(_, _, Part, Amount), stock(Part, Held), {Held < Amount, Lot is 3 * Amount, More is Held + Lot}],
     [remove(stock(Part, Held)), add(bought(Part, Lot)), add(stock(Part, More))]).
rule(assemble,
     [wanted(Job, For, Product, Amount), {parts(Product, Parts), length(Parts, Count)}],
     [remove(wanted(Job, For, Product, Amount)), add(waiting(Job, For, Count)), request(Parts, Job, Amount)]).
rule(receive,
     [made(Part, job(Job)), waiting(Job, For, Count), {Left is Count - 1}],
     [remove(made(Part, job(Job))), remove(waiting(Job, For, Count)), add(waiting(Job, For, Left))]).
rule(finish,
     [waiting(Job, For, 0)],
     [remove(waiting(Job, For, 0)), add(made(Job, For))]).
rule(ship,
     [made(Job, customer(Order)), not(shipped(Order, _))],
     [remove(made(Job, customer(Order))), add(shipped(Order, Job))]).

parts(bicycle, [1-frame, 2-wheel, 1-drive, 2-brake]).
parts(tricycle, [1-frame, 3-wheel, 1-drive, 1-brake]).
parts(trailer, [4-tube, 2-wheel, 8-bolt]).
parts(frame, [5-tube, 1-fork, 6-bolt]).
parts(fork, [3-tube, 2-bearing]).
parts(wheel, [1-rim, 32-spoke, 1-hub]).
parts(hub, [2-bearing, 1-tube]).
parts(drive, [1-chain, 2-pedal, 2-bearing]).
parts(brake, [1-cable, 2-pad, 3-bolt]).

result(Fired-Shipped-Purchases) :-
    forall(member(Fact, [trigger(_, _, _), pending(_), count(_, _), stock(_, _), bought(_, _), shipped(_, _)]),
           retractall(Fact)),
    forall(rule(Name, Conditions, Actions), install(Name, Conditions, Actions)),
    forall(member(Part, [tube, bolt, bearing, rim, spoke, chain, pedal, cable, pad]), assertz(stock(Part, 0))),
    forall(between(1, 60, Order), ( place(Order), ( Order mod 4 =:= 0 -> run ; true ) )),
    findall(Name-Count, count(fired(Name), Count), Counts),
    keysort(Counts, Fired),
    findall(Order, shipped(Order, _), Orders),
    length(Orders, Shipped),
    findall(Part-Total, ( bagof(Lot, bought(Part, Lot), Lots), sum_list(Lots, Total) ), Purchases).

place(Order) :-
    Kind is Order mod 3,
    nth0(Kind, [bicycle, tricycle, trailer], Product),
    Amount is Order * 7 mod 5 + 1,
    act(add(order(Order, Product, Amount))).

install(Name, Conditions, Actions) :-
    conjunction(Conditions, Body),
    forall(( member(Fact, Conditions), Fact \= {_}, Fact \= not(_) ),
           assertz((trigger(Fact, Name, Actions) :- Body))).

conjunction([Condition], Goal) :- !, goal(Condition, Goal).
conjunction([Condition|Conditions], (Goal, Goals)) :- goal(Condition, Goal), conjunction(Conditions, Goals).

goal({Test}, Test) :- !.
goal(not(Fact), \+ Fact) :- !.
goal(Fact, Fact).

run :-
    retract(pending(Fact)), !,
    react(Fact),
    run.
run.

% A fact stays of interest for as long as it makes some rule fire.
react(Fact) :-
    (   trigger(Fact, Name, Actions)
    ->  next(fired(Name), _),
        maplist(act, Actions),
        react(Fact)
    ;   true
    ).

act(add(Fact)) :- assertz(Fact), assertz(pending(Fact)).
act(remove(Fact)) :- retract(Fact), !.
act(job(Job)) :- next(job, Job).
act(request(Parts, Parent, Amount)) :-
    forall(member(Each-Part, Parts),
           ( next(job, Job), Total is Each * Amount, act(add(wanted(Job, job(Parent), Part, Total))) )).

next(Counter, Count) :-
    ( retract(count(Counter, Before)) -> Count is Before + 1 ; Count = 1 ),
    assertz(count(Counter, Count)).
