% library(clpfd): domains, reflection, and the constraints that go straight to the solver.

clpfd_equivalent(Left, Right) :- fd_post(#<==>(Left, Right)).
clpfd_implied(Left, Right) :- fd_post(#<==(Left, Right)).
clpfd_xor(Left, Right) :- fd_post(#\(Left, Right)).

clpfd_in(Variable, Domain) :- fd_confine(clpfd, [Variable], Domain).
clpfd_ins(Variables, Domain) :- fd_confine(clpfd, Variables, Domain).
clpfd_in_set(Variable, Set) :- fd_confine(clpfd, [Variable], Set).

clpfd_fd_inf(Variable, Least) :- fd_measure(clpfd, min, Variable, Least).
clpfd_fd_sup(Variable, Greatest) :- fd_measure(clpfd, max, Variable, Greatest).
clpfd_fd_size(Variable, Count) :- fd_measure(clpfd, size, Variable, Count).
clpfd_fd_dom(Variable, Domain) :- fd_measure(clpfd, set, Variable, Domain).
clpfd_fd_set(Variable, Set) :- fd_measure(clpfd, set, Variable, Set).
clpfd_fd_degree(Variable, Count) :- fd_measure(clpfd, degree, Variable, Count).

clpfd_all_different(Variables) :- fd_post_clpfd(all_different(Variables)).
clpfd_all_distinct(Variables) :- fd_post_clpfd(all_distinct(Variables)).
clpfd_element(Index, Variables, Value) :- fd_post_clpfd(element(Index, Variables, Value)).
clpfd_circuit(Successors) :- fd_post_clpfd(circuit(Successors)).
clpfd_tuples_in(Tuples, Rows) :- fd_post_clpfd(tuples_in(Tuples, Rows)).
clpfd_sum(Variables, Relation, Total) :- fd_post_clpfd(sum(Variables, Relation, Total)).

clpfd_scalar_product(Factors, Variables, Relation, Total) :-
    fd_post_clpfd(scalar_product(Factors, Variables, Relation, Total)).

clpfd_transpose(Rows, Columns) :-
    must_be(list, Rows),
    transpose(Rows, Columns).

% Each term is an integer or a variable, and no expression.
clpfd_operands(Terms) :-
    must_be(list, Terms),
    forall(( member(Term, Terms), nonvar(Term) ), must_be(integer, Term)).

clpfd_zcompare(Order, Left, Right) :-
    (   integer(Left), integer(Right)
    ->  compare(Found, Left, Right),
        Order = Found
    ;   clpfd_operands([Left, Right]),
        (   nonvar(Order)
        ->  memberchk(Order-Relation, [(<)-(#<), (=)-(#=), (>)-(#>)]),
            Constraint =.. [Relation, Left, Right],
            fd_post_clpfd(Constraint)
        ;   freeze(Order, clpfd:zcompare(Order, Left, Right)),
            clpfd_order_if(#<(Left, Right), Order, <),
            clpfd_order_if(#=(Left, Right), Order, =),
            clpfd_order_if(#>(Left, Right), Order, >)
        )
    ).

clpfd_order_if(Constraint, Order, Value) :-
    fd_post_clpfd(#<==>(Constraint, Truth)),
    freeze(Truth, ( Truth == 1 -> Order = Value ; true )).
