% library(clpfd): the global constraints that are made of simpler ones.

clpfd_global_cardinality(Variables, Pairs) :-
    clpfd_global_cardinality(Variables, Pairs, []).

clpfd_global_cardinality(Variables, Pairs, Options) :-
    clpfd_operands(Variables),
    must_be(list, Pairs),
    must_be(list, Options),
    forall(member(Pair, Pairs), clpfd_check_pair(Pair)),
    pairs_keys_values(Pairs, Keys, Counts),
    ( sort(Keys, Sorted), same_length(Keys, Sorted) -> true ; domain_error(gcc_unique_key_pairs, Pairs) ),
    clpfd_list_to_fdset(Keys, Set),
    clpfd_ins(Variables, Set),
    length(Variables, Length),
    clpfd_ins(Counts, ..(0, Length)),
    clpfd_sum(Counts, #=, Length),
    clpfd_occurrences(Pairs, Variables),
    (   member(Option, Options), nonvar(Option), Option = cost(Cost, Matrix)
    ->  fd_lists(Matrix),
        clpfd_prices(Variables, Matrix, Keys, Prices),
        clpfd_sum(Prices, #=, Cost)
    ;   true
    ).

clpfd_check_pair(Pair) :-
    must_be(nonvar, Pair),
    ( Pair = Key-_ -> must_be(integer, Key) ; domain_error(gcc_pair, Pair) ).

clpfd_occurrences([], _).
clpfd_occurrences([Key-Count|Pairs], Variables) :-
    equalities_with(Variables, Key, Formulas),
    clpfd_truths(Formulas, Truths),
    clpfd_sum(Truths, #=, Count),
    clpfd_occurrences(Pairs, Variables).

clpfd_truths([], []).
clpfd_truths([Formula|Formulas], [Truth|Truths]) :-
    fd_post_clpfd(#<==>(Formula, Truth)),
    clpfd_truths(Formulas, Truths).

clpfd_prices([], [], _, []).
clpfd_prices([Variable|Variables], [Row|Matrix], Keys, [Price|Prices]) :-
    transpose([Keys, Row], Table),
    clpfd_tuples_in([[Variable, Price]], Table),
    clpfd_prices(Variables, Matrix, Keys, Prices).

clpfd_chain(Variables, Relation) :-
    clpfd_operands(Variables),
    must_be(nonvar, Relation),
    (   memberchk(Relation, [#=, #<, #=<, #>, #>=])
    ->  ( Variables = [First|Rest] -> clpfd_links(Rest, First, Relation) ; true )
    ;   domain_error(chain_relation, Relation)
    ).

clpfd_links([], _, _).
clpfd_links([Next|Variables], Previous, Relation) :-
    Constraint =.. [Relation, Previous, Next],
    fd_post_clpfd(Constraint),
    clpfd_links(Variables, Next, Relation).

clpfd_lex_chain(Lists) :-
    fd_lists(Lists),
    forall(member(List, Lists), clpfd_operands(List)),
    ( Lists = [First|Rest] -> clpfd_lex_links(Rest, First) ; true ).

clpfd_lex_links([], _).
clpfd_lex_links([Next|Lists], Previous) :-
    clpfd_not_after(Previous, Next, 1),
    clpfd_lex_links(Lists, Next).

% Truth says whether the first list is not after the second. Equal heads will do only if the tails do.
clpfd_not_after([], [], 1).
clpfd_not_after([X|Xs], [Y|Ys], Truth) :-
    clpfd_not_after(Xs, Ys, TailTruth),
    fd_post_clpfd(#<==>(#<(X, Y + TailTruth), Truth)).

clpfd_serialized(Starts, Lengths) :-
    clpfd_operands(Starts),
    fd_integers(Lengths),
    pairs_keys_values(Tasks, Starts, Lengths),
    clpfd_each_two(Tasks).

clpfd_disjoint2(Rectangles) :-
    must_be(list, Rectangles),
    clpfd_boxes(Rectangles, Boxes),
    clpfd_each_two(Boxes).

clpfd_boxes([], []).
clpfd_boxes([Rectangle|Rectangles], [box(X-Width, Y-Height)|Boxes]) :-
    must_be(nonvar, Rectangle),
    (   Rectangle =.. [_, X, Width, Y, Height]
    ->  clpfd_operands([X, Width, Y, Height])
    ;   domain_error(rectangle, Rectangle)
    ),
    clpfd_boxes(Rectangles, Boxes).

clpfd_each_two([]).
clpfd_each_two([Item|Items]) :-
    clpfd_apart_from(Items, Item),
    clpfd_each_two(Items).

clpfd_apart_from([], _).
clpfd_apart_from([Other|Others], Item) :-
    clpfd_apart(Item, Other, Formula),
    fd_post_clpfd(Formula),
    clpfd_apart_from(Others, Item).

clpfd_apart(Start-Length, Other-OtherLength, #\/(#=<(Start + Length, Other), #=<(Other + OtherLength, Start))).
clpfd_apart(box(Across, Up), box(OtherAcross, OtherUp), #\/(Beside, Above)) :-
    clpfd_apart(Across, OtherAcross, Beside),
    clpfd_apart(Up, OtherUp, Above).

clpfd_cumulative(Tasks) :-
    clpfd_cumulative(Tasks, []).

clpfd_cumulative(Tasks, Options) :-
    must_be(list, Tasks),
    must_be(list, Options),
    (   Options == []
    ->  Limit = 1
    ;   Options = [limit(Limit)]
    ->  must_be(integer, Limit)
    ;   domain_error(cumulative_options_empty_or_limit, Options)
    ),
    clpfd_tasks(Tasks),
    fd_post_clpfd(cumulative(Tasks, [limit(Limit)])).

clpfd_tasks([]).
clpfd_tasks([Task|Tasks]) :-
    must_be(nonvar, Task),
    ( Task = task(Start, Length, End, Use, _) -> true ; domain_error(task, Task) ),
    clpfd_operands([Start, Length, End, Use]),
    fd_post_clpfd(#>(Length, 0)),
    fd_post_clpfd(#>=(Use, 0)),
    fd_post_clpfd(#=(End, Start + Length)),
    clpfd_tasks(Tasks).

clpfd_automaton(Signature, Nodes, Arcs) :-
    clpfd_automaton(Signature, _, Signature, Nodes, Arcs, [], [], _).

% The nodes are numbered. Each step is then a row of one table: where it starts, what it reads, where
% it ends, and which arc it takes. The arc chooses among the expressions for each counter.
clpfd_automaton(Sequence, Template, Signature, Nodes, Arcs, Counters, Initial, Final) :-
    fd_lists([Signature, Nodes, Arcs, Counters, Initial]),
    clpfd_operands(Signature),
    findall(Node, clpfd_node(Nodes, Arcs, Node), Mentioned),
    sort(Mentioned, Names),
    clpfd_arc_rows(Arcs, 1, Names, Counters, Rows, Updates),
    clpfd_node_among(source, Nodes, Names, Start),
    clpfd_node_among(sink, Nodes, Names, End),
    clpfd_steps(Signature, Start, End, Steps),
    clpfd_tuples_in(Steps, Rows),
    ( var(Sequence) -> Items = Signature ; Items = Sequence ),
    (   Counters == []
    ->  Final = []
    ;   clpfd_count_along(Steps, Items, update(Template, Counters, Updates), Initial, Final)
    ).

clpfd_node(Nodes, Arcs, Node) :-
    (   member(Term, Nodes),
        must_be(nonvar, Term),
        ( ( Term = source(Node) ; Term = sink(Node) ) -> true ; domain_error(automaton_node, Term) )
    ;   member(Arc, Arcs),
        must_be(nonvar, Arc),
        ( Arc =.. [arc, From, _, To|_] -> member(Node, [From, To]) ; domain_error(automaton_arc, Arc) )
    ).

clpfd_node_among(Role, Nodes, Names, Variable) :-
    Term =.. [Role, Node],
    findall(Number, ( member(Term, Nodes), nth1(Number, Names, Node) ), Numbers),
    clpfd_list_to_fdset(Numbers, Set),
    clpfd_in(Variable, Set).

clpfd_arc_rows([], _, _, _, [], []).
clpfd_arc_rows([Arc|Arcs], Index, Names, Counters, [[Start, Label, End, Choice]|Rows], [Update|Updates]) :-
    Arc =.. [arc, From, Label, To|Rest],
    once(nth1(Start, Names, From)),
    once(nth1(End, Names, To)),
    ( Rest = [Update] -> true ; Update = Counters ),
    ( Counters == [] -> Choice = 0 ; Choice = Index ),
    Next is Index + 1,
    clpfd_arc_rows(Arcs, Next, Names, Counters, Rows, Updates).

clpfd_steps([], End, End, []).
clpfd_steps([Label|Labels], From, End, [[From, Label, To, _]|Steps]) :-
    clpfd_steps(Labels, To, End, Steps).

clpfd_count_along([], [], _, Final, Final).
clpfd_count_along([[_, _, _, Arc]|Steps], [Item|Items], Update, Before, Final) :-
    Update = update(Template, Counters, _),
    % Only the variables of the template and the counters are new at each step.
    term_variables(Template-Counters, Local),
    term_variables(Local-Update, All),
    append(Local, Shared, All),
    copy_term_nat(Shared-Update, Shared-update(Item, Before, ByArc)),
    transpose(ByArc, ByCounter),
    clpfd_chosen_values(ByCounter, Arc, After),
    clpfd_count_along(Steps, Items, Update, After, Final).

clpfd_chosen_values([], _, []).
clpfd_chosen_values([Expressions|Others], Arc, [Value|Values]) :-
    clpfd_values(Expressions, Candidates),
    clpfd_element(Arc, Candidates, Value),
    clpfd_chosen_values(Others, Arc, Values).

clpfd_values([], []).
clpfd_values([Expression|Expressions], [Value|Values]) :-
    fd_post_clpfd(#=(Value, Expression)),
    clpfd_values(Expressions, Values).
