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
    ( Variables == [] -> Witness = Variable ; Witness = [Variable|Variables] ),
    findall(Witness-Template, Goal, Pairs),
    group_by_witness(Pairs, Groups),
    member(Witness-Bag, Groups).

%! ^(?Variables, :Goal)
% Calls Goal; in bagof/3 and setof/3, it also keeps Variables from splitting the solutions.
_ ^ Goal :-
    call(Goal).

%! limit(+Count, :Goal)
% The first Count solutions of Goal; Count may be infinite.
limit(Count, Goal) :-
    ( Count == infinite ; Count == inf ),
    !,
    call(Goal).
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
    variant_hash_code(Witness, Hash),
    witness_place(Seen, Hash, Witness, Node),
    arg(1, Node, Taken),
    var(Taken),
    fill_witness_place(Node, Hash, Witness).

variant_hash_code(Term, Hash) :-
    copy_term(Term, Numbered),
    numbervars(Numbered, 0, _),
    term_hash(Numbered, Hash).

% The witnesses so far are in a search tree, seen(Hash, Witness, Less, Greater), which grows at
% its leaves so that nothing is copied twice. Ordering by a hash keeps it shallow. Found is the node
% with a variant of Witness, or else the leaf where that belongs, whose arguments are unbound.
witness_place(Node, Hash, Witness, Found) :-
    Node = seen(OtherHash, Other, Less, Greater),
    (   ( var(OtherHash) ; Hash =:= OtherHash, Witness =@= Other )
    ->  Found = Node
    ;   Hash < OtherHash
    ->  witness_place(Less, Hash, Witness, Found)
    ;   witness_place(Greater, Hash, Witness, Found)
    ).

fill_witness_place(Leaf, Hash, Witness) :-
    nb_setarg(1, Leaf, Hash),
    nb_setarg(2, Leaf, Witness),
    nb_setarg(3, Leaf, seen(_, _, _, _)),
    nb_setarg(4, Leaf, seen(_, _, _, _)).

%! reduced(:Goal)
% The same as distinct/1.
reduced(Goal) :-
    distinct(Goal).

%! reduced(?Witness, :Goal, +Options)
% Like distinct/2, but with size_limit(N) it remembers only N values of Witness at a time.
reduced(Witness, Goal, Options) :-
    require_options(Options, [size_limit(positive_integer)], reduced_option),
    option(size_limit(Limit), Options, 10000),
    empty_nb_set(Seen),
    call(Goal),
    (   size_nb_set(Seen, Limit)
    ->  nb_setarg(1, Seen, seen(_, _, _, _)),
        nb_setarg(2, Seen, 0)
    ;   true
    ),
    add_nb_set(Witness, Seen, true).

%! group_by(?Key, ?Template, :Goal, -Bag)
% Like bagof/3, with one Bag for each value of Key, whatever other variables Goal has.
group_by(Key, Template, Goal, Bag) :-
    term_variables(Key, Witness),
    bag_for(Witness, Template, Goal, Bag).

%! findnsols(+Count, ?Template, :Goal, -List)
% Like findall/3, but gives the solutions Count at a time; Count may be count(N), changed by nb_setarg/3.
findnsols(Count, Template, Goal, List) :-
    findnsols(Count, Template, Goal, List, []).

%! findnsols(+Count, ?Template, :Goal, -List, ?Tail)
% As findnsols/4, but List ends in Tail.
findnsols(Count, Template, Goal, List, Tail) :-
    (   chunk_size(Count, 0)
    ->  List = Tail
    ;   copy_term(Template-Goal, Instance-Copy),
        functor(Chunk, chunk, 3),
        start_chunk(Chunk),
        functor(Given, given, 1),
        (   call(Copy),
            add_to_chunk(Chunk, Instance, Size),
            chunk_size(Count, Wanted),
            Size >= Wanted,
            nb_setarg(1, Given, true)
        ;   % What is left over, unless that is nothing and there has been an answer.
            \+ ( arg(1, Chunk, 0), arg(1, Given, Flag), Flag == true )
        ),
        arg(2, Chunk, Links),
        start_chunk(Chunk),
        chunk_elements(Links, List, Tail)
    ).

chunk_size(Count, Size) :-
    ( nonvar(Count), Count = count(Wanted) -> true ; Wanted = Count ),
    require(nonneg, Wanted),
    Size = Wanted.

% A chunk is chunk(Size, First, Last): a chain of link(Element, Next) that outlasts backtracking.
start_chunk(Chunk) :-
    nb_setarg(1, Chunk, 0),
    nb_setarg(2, Chunk, link(none, end)),
    arg(2, Chunk, First),
    nb_linkarg(3, Chunk, First).

add_to_chunk(Chunk, Element, Size) :-
    arg(3, Chunk, Last),
    nb_setarg(2, Last, link(Element, end)),
    arg(2, Last, New),
    nb_linkarg(3, Chunk, New),
    arg(1, Chunk, Before),
    Size is Before + 1,
    nb_setarg(1, Chunk, Size).

chunk_elements(link(_, Next), List, Tail) :-
    (   Next = link(Element, _)
    ->  List = [Element|Rest],
        chunk_elements(Next, Rest, Tail)
    ;   List = Tail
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
    goal_instances(Each, Goal, Shared, Instances),
    call_instances(Instances, Shared).

goal_instances(Each, Goal, Shared, Instances) :-
    term_variables(Each, Own),
    term_variables(Own-Goal, All),
    append(Own, Shared, All),
    findall(Shared-Goal, Each, Instances).

call_instances([], _).
call_instances([Shared-Goal|Instances], Shared) :-
    call(Goal),
    call_instances(Instances, Shared).
