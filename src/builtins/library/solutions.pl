% Collecting a goal's solutions, and choosing among them.

%! bagof(?Template, :Goal, -Bag) is iso, meta(?, ^, ?)
% Bag lists Template for each solution of Goal: once for each binding of Goal's other variables.
bagof(Template, Quantified, Bag) :-
    split_quantified(Template, Quantified, Witness, Goal),
    require(list_or_partial_list, Bag),
    bag_for(Witness, Template, Goal, Bag).

%! setof(?Template, :Goal, -Set) is iso, meta(?, ^, ?)
% Like bagof/3, but Set is sorted and has no duplicates.
setof(Template, Quantified, Set) :-
    split_quantified(Template, Quantified, Witness, Goal),
    require(list_or_partial_list, Set),
    bag_for(Witness, Template, Goal, Bag),
    sort(Bag, Set).

% The witness is the list of the goal's free variables.
bag_for([], Template, Goal, Bag) :-
    findall(Template, Goal, Bag),
    Bag \== [].
bag_for([Variable|Variables], Template, Goal, Bag) :-
    Witness = [Variable|Variables],
    findall(Witness-Template, Goal, Pairs),
    group_by_witness(Pairs, Groups),
    member(Witness-Bag, Groups).

%! ^(?Variables, :Goal)
% Calls Goal; in bagof/3 and setof/3, it also keeps Variables from splitting the solutions.
_ ^ Goal :-
    call(Goal).

%! limit(+Count, :Goal)
% The first Count solutions of Goal.
limit(Count, Goal) :-
    require(integer, Count),
    Count > 0,
    call_nth(Goal, Nth),
    (   Nth =:= Count
    ->  !
    ;   true
    ).

%! offset(+Count, :Goal)
% The solutions of Goal after the first Count.
offset(Count, Goal) :-
    require(not_less_than_zero, Count),
    call_nth(Goal, Nth),
    Nth > Count.

%! call_nth(:Goal, ?Nth)
% Goal succeeds for the Nth time.
call_nth(Goal, Nth) :-
    (   var(Nth)
    ->  count_solutions(Goal, Count),
        Nth = Count
    ;   require(not_less_than_zero, Nth),
        Nth > 0,
        count_solutions(Goal, Count),
        Count =:= Nth
    ->  true
    ).

count_solutions(Goal, Count) :-
    functor(Counter, count, 1),
    nb_setarg(1, Counter, 0),
    call(Goal),
    arg(1, Counter, Previous),
    Count is Previous + 1,
    nb_setarg(1, Counter, Count).

%! distinct(:Goal)
% The solutions of Goal, without repeats.
distinct(Goal) :-
    distinct(Goal, Goal).

%! distinct(?Witness, :Goal)
% The first solution of Goal for each value of Witness.
distinct(Witness, Goal) :-
    functor(Seen, seen, 4),
    call(Goal),
    copy_term(Witness, Numbered),
    numbervars(Numbered, 0, _),
    term_hash(Numbered, Hash),
    note_new(Seen, Hash, Witness).

% The witnesses so far are in a search tree, seen(Hash, Witness, Less, Greater), which grows at
% its leaves so that nothing is copied twice. Ordering by a hash keeps it shallow.
note_new(Node, Hash, Witness) :-
    Node = seen(OtherHash, Other, Less, Greater),
    (   var(OtherHash)
    ->  nb_setarg(1, Node, Hash),
        nb_setarg(2, Node, Witness),
        nb_setarg(3, Node, seen(_, _, _, _)),
        nb_setarg(4, Node, seen(_, _, _, _))
    ;   Hash < OtherHash
    ->  note_new(Less, Hash, Witness)
    ;   Witness \=@= Other,
        note_new(Greater, Hash, Witness)
    ).

%! order_by(+Orders, :Goal)
% The solutions of Goal, sorted by a list of asc(Key) and desc(Key).
order_by(Orders, Goal) :-
    require(list, Orders),
    term_variables(Goal, Variables),
    operators_and_keys(Orders, Operators, Keys),
    Row =.. [row, Variables|Keys],
    findall(Row, Goal, Rows),
    sort_by_columns(Operators, 2, Rows, Sorted),
    member(Row, Sorted).

operators_and_keys([], [], []).
operators_and_keys([Order|Orders], [Operator|Operators], [Key|Keys]) :-
    require(nonvar, Order),
    (   memberchk(Order-Operator, [asc(Key)-(@=<), desc(Key)-(@>=)])
    ->  operators_and_keys(Orders, Operators, Keys)
    ;   throw(error(domain_error(order_specifier, Order), order_by/2))
    ).

% Each sort is stable, so the most significant column comes last.
sort_by_columns([], _, Rows, Rows).
sort_by_columns([Operator|Operators], Column, Rows, Sorted) :-
    Next is Column + 1,
    sort_by_columns(Operators, Next, Rows, ByRest),
    sort(Column, Operator, ByRest, Sorted).

%! foreach(:Each, :Goal)
% Goal holds for all solutions of Each together; unlike forall/2, it binds the variables that only Goal has.
foreach(Each, Goal) :-
    term_variables(Each, Own),
    term_variables(Own-Goal, All),
    append(Own, Shared, All),
    findall(Shared-Goal, Each, Instances),
    call_instances(Instances, Shared).

call_instances([], _).
call_instances([Shared-Goal|Instances], Shared) :-
    call(Goal),
    call_instances(Instances, Shared).
