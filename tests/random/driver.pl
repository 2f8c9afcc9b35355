% Runs a random program's loops and queries, and prints what they do.

:- dynamic(passing/0).

begin(Cell) :-
    reset,
    retractall(passing),
    nb_setval(payload, true),
    nb_setval(global, 0),
    functor(Cell, cell, 1),
    setarg(1, Cell, empty),
    b_setval(cell, Cell),
    nb_setval(churns, 0),
    put_attr(Marked, note, none),
    b_setval(marked, Marked),
    b_setval(ledger, end(Entries)),
    b_setval(entries, Entries).

% The terms that have lasted since begin/1.
show_old_terms(Cell) :-
    b_getval(marked, Marked),
    get_attr(Marked, note, Note),
    b_getval(entries, Entries),
    show(old(Cell, Note, Entries)).

% Makes garbage. A little is enough to set off a collection in stress mode. Now and then there is enough
% for any mode, twice running.
churn :-
    nb_getval(churns, Before),
    Count is (Before + 1) mod 400,
    nb_setval(churns, Count),
    (   Count >= 398
    ->  litter(6, 50000)
    ;   Count =:= 13
    ->  garbage_collect
    ;   functor(_, g, 60), litter(0, 0)
    ).

litter(0, _) :- !.
litter(Pieces, Size) :- functor(_, g, Size), Fewer is Pieces - 1, litter(Fewer, Size).

spin(Loop, Rounds, Turn) :-
    begin(Cell),
    call(Loop, Rounds, Turn, Results),
    !,
    (   acyclic_term(Results)
    ->  numbervars(Results, 0, _), write_each(Results)
    ;   forall(member(Result, Results), show(Result))
    ),
    show_old_terms(Cell).

write_each([]).
write_each([Term|Terms]) :- writeq(Term), nl, write_each(Terms).

% IsLast shows whether an answer has left a choice point.
ask(Number) :-
    begin(Cell),
    query(Number, Goal),
    forall(call_cleanup(Goal, IsLast = true), show(answer(Goal, Cell, IsLast))),
    show(Cell).

aftermath(Inferences) :-
    statistics(inferences, Inferences),
    findall(Key-Value, clause(fact(Key, Value), _), Facts),
    show(Facts).

% The depth varies, so that a builtin which looks at the callers cannot be right by luck.
assert_payload(Depth) :-
    (   Depth > 0
    ->  Next is Depth - 1, assert_payload(Next)
    ;   nb_getval(payload, Goal), assertz((passing :- Goal))
    ),
    retractall(passing).

:- table(( reaches/2, distance(_, _, min) ) as incremental).
:- dynamic(leads_to/2 as incremental).

reaches(From, To) :- reaches(From, Between), leads_to(Between, To).
reaches(From, To) :- leads_to(From, To).

distance(From, From, 0).
distance(From, To, Steps) :- leads_to(From, Next), distance(Next, To, Fewer), Steps is Fewer + 1.

leads_to(From, To) :- To is (From + 1) mod 3.

owner(user).
tools:owner(tools).

:- meta_predicate(caller(:, -)).
caller(Argument, Module) :- strip_module(Argument, Module, _).

% Only consulting can replace a static predicate. The first argument of the process names a file for that.
redefine(Clause) :-
    current_prolog_flag(argv, [File|_]),
    setup_call_cleanup(
        open(File, write, Stream),
        write_clause(Stream, Clause),
        close(Stream)),
    ignore(consult(File)).

% A variable's usual name is its place on the heap, and its length would move the columns in a report.
write_clause(Stream, Clause) :-
    copy_term_nat(Clause, Plain),
    numbervars(Plain, 0, _),
    format(Stream, ':- style_check(-singleton).~n~W.~n', [Plain, [quoted(true), ignore_ops(true), numbervars(true)]]).

:- dynamic(learnt/3).

:- meta_predicate(relay:relay(0)).
relay:(relay(Goal) :- call(Goal)).

% The library is read at the first call. What is called here is shared by all the programs, along with
% its machine code.
warm_up :-
    spin(idle_loop, 0, 0),
    aftermath(_),
    redefine(warmed),
    forall(warm_goal(Goal), catch(ignore(( Goal, fail )), _, true)),
    abolish_all_tables.

idle_loop(_, _, [done]).

warm_goal(( member(_, [1, 2]), append(_, _, [a]), between(1, 2, _) )).
warm_goal(( call_cleanup(once(true), true), findall(_, \+ fail, _) )).
warm_goal(( call_cleanup(( true ; true ), true) -> ( true *-> true ; true ) ; true )).
warm_goal(( maplist(same, [_], [_]), spend, churn, assert_payload(1), swallow(ball) )).
warm_goal(( reaches(0, _), reaches(0, 1), distance(0, _, _) )).
