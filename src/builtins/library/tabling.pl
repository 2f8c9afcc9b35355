% Tabling: the declarations, and the driver that fills a table.
%
% Found and Wanted each hold the variables of a tabled call, and then its
% arguments with a mode. The clauses bind Found, and the caller gets Wanted.

%! table(+Predicates) is declaration, meta(:)
% The predicates remember the answers to each call.
table(Predicates) :-
    declare_tables(Predicates).

%! untable(+Predicates) is meta(:)
% The predicates are no longer tabled.
untable(Predicates) :-
    undo_tabling(Predicates).

%! dynamic(+Predicates, +Options) is declaration, meta(:, ?)
% As dynamic/1. With the option incremental(true), incremental tables follow the predicates.
dynamic(Predicates, Options) :-
    must_be(list, Options),
    (   memberchk(incremental(true), Options)
    ->  dynamic(as(Predicates, incremental))
    ;   dynamic(Predicates)
    ).

%! abolish_all_tables
% Drops every table.
abolish_all_tables :-
    drop_all_tables.

%! abolish_module_tables(+Module)
% Drops the tables of the module's predicates.
abolish_module_tables(Module) :-
    drop_module_tables(Module).

%! abolish_table_subgoals(+Goal) is meta(:)
% Drops the tables of the calls that unify with Goal.
abolish_table_subgoals(Goal) :-
    drop_tables_of(Goal).

%! tnot(:Goal)
% Goal has no solution.
tnot(Goal) :-
    \+ Goal.

% evaluate_table(+Table, +Goal, ?Found, ?Wanted): the machine calls this for a new
% table. A call that must wait takes a copy of the first clause's frame with it.
evaluate_table(Table, Goal, Found, _) :-
    run_tabled_clauses(Table, Goal),
    add_table_answer(Table, Found),
    after_table_answer(Found, Table),
    fail.
evaluate_table(_, _, _, Wanted) :-
    settle_table(Wanted).

% settle_table/1 comes here for as long as some consumer has answers to see.
resume_then_settle(Table, Consumer, _) :-
    resume_consumer(Table, Consumer),
    fail.
resume_then_settle(_, _, Wanted) :-
    settle_table(Wanted).

% give_answers(+Others, +First, ?Wanted): Wanted is each answer in turn. Others is
% a list, which ends in more(Source) if another batch may follow.
give_answers(_, Answer, Answer).
give_answers([Next|Others], _, Wanted) :-
    give_answers(Others, Next, Wanted).
give_answers(more(Source), _, Wanted) :-
    next_answers(Source, [Next|Others]),
    give_answers(Others, Next, Wanted).

% give_pairs(+Others, +First, ?Left, ?Right): likewise, for answers with two values.
give_pairs(_, Left-Right, Left, Right).
give_pairs([Next|Others], _, Left, Right) :-
    give_pairs(Others, Next, Left, Right).
give_pairs(more(Source), _, Left, Right) :-
    next_answers(Source, [Next|Others]),
    give_pairs(Others, Next, Left, Right).

% Either the call has no variables, or the table has an answer that differs from
% Found only in the arguments with a mode.
after_table_answer(-, _) :- !,
    skip_other_proofs.
after_table_answer(Found, Table) :-
    rival_table_answer(Table, Found, Key, Joins, Joined),
    join_table_values(Joins),
    !,
    set_table_answer(Table, Key, Joined).

join_table_values([]).
join_table_values([join(Mode, Old, New, Joined)|Joins]) :-
    join_table_value(Mode, Old, New, Joined),
    join_table_values(Joins).

join_table_value(first, Old, _, Old).
join_table_value(last, _, New, New).
join_table_value(min, Old, New, Joined) :- ( New @< Old -> Joined = New ; Joined = Old ).
join_table_value(max, Old, New, Joined) :- ( New @> Old -> Joined = New ; Joined = Old ).
join_table_value(sum, Old, New, Joined) :- Joined is Old + New.
join_table_value(lattice(Join), Old, New, Joined) :- call(Join, Old, New, Joined).
join_table_value(po(Order), Old, New, Joined) :-
    ( call(Order, Old, New) -> Joined = Old ; Joined = New ).
