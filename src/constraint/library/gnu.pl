% GNU Prolog's finite domains: its domains, its reflection and its global constraints.

%! fd_max_integer(-Greatest)
% The greatest value of a variable that has been given no domain.
fd_max_integer(268435455).

%! fd_vector_max(-Value)
% The value that fd_set_vector_max/1 was given last.
fd_vector_max(Value) :-
    fd_vector_limit(Current, Current),
    Value = Current.

%! fd_set_vector_max(+Value)
% Has no effect on domains, which never lose a value here.
fd_set_vector_max(Value) :-
    fd_vector_limit(_, Value).

%! fd_domain(?Variables, +Low, +High)
% A variable, or each of a list, is from Low to High.
fd_domain(Variables, Low, High) :-
    must_be(integer, Low),
    must_be(integer, High),
    gnu_variables(Variables, List),
    fd_confine(gnu, List, ..(Low, High)).

%! fd_domain(?Variables, +Values)
% A variable, or each of a list, is one of the Values.
fd_domain(Variables, Values) :-
    clpfd_list_to_fdset(Values, Set),
    gnu_variables(Variables, List),
    fd_confine(gnu, List, Set).

%! fd_domain_bool(?Variables)
% A variable, or each of a list, is 0 or 1.
fd_domain_bool(Variables) :-
    gnu_variables(Variables, List),
    fd_confine(gnu, List, ..(0, 1)).

gnu_variables(Variables, List) :-
    (   ( var(Variables) ; integer(Variables) )
    ->  List = [Variables]
    ;   List = Variables
    ).

%! fd_var(@Term)
% Term is a constrained variable.
fd_var(Term) :- fd_constrained(Term).

%! non_fd_var(@Term)
% Term is no constrained variable.
non_fd_var(Term) :- \+ fd_constrained(Term).

%! generic_var(@Term)
% Term is a variable, constrained or not.
generic_var(Term) :- var(Term).

%! non_generic_var(@Term)
% Term is no variable of either kind.
non_generic_var(Term) :- nonvar(Term).

%! fd_min(+Variable, ?Least)
% The least value that Variable can still take.
fd_min(Variable, Least) :-
    gnu_measure(min, Variable, Least).

%! fd_max(+Variable, ?Greatest)
% The greatest value that Variable can still take.
fd_max(Variable, Greatest) :-
    gnu_measure(max, Variable, Greatest).

%! fd_size(+Variable, ?Count)
% How many values Variable can still take.
fd_size(Variable, Count) :-
    gnu_measure(size, Variable, Count).

gnu_measure(What, Variable, Value) :-
    fd_measure(gnu, What, Variable, Found),
    ( var(Value) -> true ; must_be(integer, Value) ),
    Value = Found.

%! fd_dom(+Variable, ?Values)
% The values that Variable can still take, in order.
fd_dom(Variable, Values) :-
    must_be(list_or_partial_list, Values),
    fd_measure(gnu, values, Variable, Values).

%! fd_has_extra_cstr(+Variable)
% Fails, since no value is ever lost for want of room.
fd_has_extra_cstr(Variable) :-
    fd_measure(gnu, min, Variable, _),
    fail.

%! fd_has_vector(+Variable)
% Variable is constrained, and so can have holes in its domain.
fd_has_vector(Variable) :-
    fd_measure(gnu, min, Variable, _),
    var(Variable).

%! fd_use_vector(+Variable)
% Has no effect, since every domain can have holes.
fd_use_vector(Variable) :-
    fd_measure(gnu, min, Variable, _).

%! fd_prime(?Variable)
% Variable is a prime.
fd_prime(Variable) :- fd_post_gnu(fd_prime(Variable)).

%! fd_not_prime(?Variable)
% Variable is no prime.
fd_not_prime(Variable) :- fd_post_gnu(fd_not_prime(Variable)).

%! fd_reified_in(?Variable, +Low, +High, ?Truth)
% Truth is 1 if Variable is from Low to High, and otherwise 0.
fd_reified_in(Variable, Low, High, Truth) :-
    must_be(integer, Low),
    must_be(integer, High),
    gnu_operands([Variable, Truth]),
    fd_post_gnu(fd_reified_in(Variable, Low, High, Truth)).

% Each term is an integer or a variable, and no expression.
gnu_operands(Terms) :-
    must_be(list, Terms),
    (   member(Term, Terms), nonvar(Term), \+ integer(Term)
    ->  type_error(fd_variable, Term)
    ;   true
    ).

%! fd_cardinality(+Formulas, ?Count)
% Count of the Formulas are true.
fd_cardinality(Formulas, Count) :-
    gnu_operands([Count]),
    gnu_count(Formulas, Sum),
    fd_post_gnu(#=(Count, Sum)).

%! fd_cardinality(+Least, +Formulas, +Most)
% From Least to Most of the Formulas are true.
fd_cardinality(Least, Formulas, Most) :-
    fd_domain(Count, Least, Most),
    fd_cardinality(Formulas, Count).

%! fd_at_least_one(+Formulas)
% At least one of the Formulas is true.
fd_at_least_one(Formulas) :-
    gnu_count(Formulas, Sum),
    fd_post_gnu(#>=(Sum, 1)).

%! fd_at_most_one(+Formulas)
% At most one of the Formulas is true.
fd_at_most_one(Formulas) :-
    gnu_count(Formulas, Sum),
    fd_post_gnu(#=<(Sum, 1)).

%! fd_only_one(+Formulas)
% Exactly one of the Formulas is true.
fd_only_one(Formulas) :-
    fd_cardinality(Formulas, 1).

% gnu_count(+Formulas, -Sum): Sum is an expression for how many are true.
gnu_count(Formulas, Sum) :-
    must_be(list, Formulas),
    gnu_count(Formulas, 0, Sum).

gnu_count([], Sum, Sum).
gnu_count([Formula|Formulas], SoFar, Sum) :-
    (   var(Formula)
    ->  Truth = Formula,
        fd_confine(gnu, [Truth], ..(0, 1))
    ;   fd_post_gnu(#<=>(Formula, Truth))
    ),
    gnu_count(Formulas, SoFar + Truth, Sum).

%! fd_atmost(+Count, +Variables, +Value)
% At most Count of the Variables are Value.
fd_atmost(Count, Variables, Value) :-
    gnu_occurrences(Count, Variables, Value, Sum),
    fd_post_gnu(#=<(Sum, Count)).

%! fd_atleast(+Count, +Variables, +Value)
% At least Count of the Variables are Value.
fd_atleast(Count, Variables, Value) :-
    gnu_occurrences(Count, Variables, Value, Sum),
    fd_post_gnu(#>=(Sum, Count)).

%! fd_exactly(+Count, +Variables, +Value)
% Exactly Count of the Variables are Value.
fd_exactly(Count, Variables, Value) :-
    gnu_occurrences(Count, Variables, Value, Sum),
    fd_post_gnu(#=(Sum, Count)).

gnu_occurrences(Count, Variables, Value, Sum) :-
    must_be(integer, Count),
    must_be(integer, Value),
    gnu_operands(Variables),
    equalities_with(Variables, Value, Formulas),
    gnu_count(Formulas, 0, Sum).

equalities_with([], _, []).
equalities_with([Variable|Variables], Value, [#=(Variable, Value)|Formulas]) :-
    equalities_with(Variables, Value, Formulas).

%! fd_all_different(+Variables)
% No two of the Variables are equal.
fd_all_different(Variables) :-
    fd_post_gnu(fd_all_different(Variables)).

%! fd_element(?Index, +Integers, ?Value)
% Value is the one of the Integers at Index, which counts from 1.
fd_element(Index, Integers, Value) :-
    fd_integers(Integers),
    fd_post_gnu(fd_element(Index, Integers, Value)).

fd_integers(List) :-
    must_be(list, List),
    forall(member(Element, List), must_be(integer, Element)).

%! fd_element_var(?Index, +Variables, ?Value)
% Value equals the one of the Variables at Index, which counts from 1.
fd_element_var(Index, Variables, Value) :-
    fd_post_gnu(fd_element_var(Index, Variables, Value)).

%! fd_relation(+Rows, ?Variables)
% The list of Variables is one of the Rows.
fd_relation(Rows, Variables) :-
    (   var(Variables), nonvar(Rows), Rows = [Row|_], is_list(Row)
    ->  same_length(Row, Variables)
    ;   true
    ),
    fd_post_gnu(fd_relation(Rows, Variables)).

%! fd_relationc(+Columns, ?Variables)
% Like fd_relation/2, for a table that is given by its Columns.
fd_relationc(Columns, Variables) :-
    fd_lists(Columns),
    transpose(Columns, Rows),
    fd_relation(Rows, Variables).

fd_lists(Lists) :-
    must_be(list, Lists),
    forall(member(List, Lists), must_be(list, List)).

%! fd_tell(+Primitive)
% Posts one of the linear constraints that GNU Prolog has a primitive for, like x_plus_c_lte_y(X, C, Y).
fd_tell(Primitive) :-
    must_be(callable, Primitive),
    Primitive =.. [Written|Arguments],
    ( atom_concat(pl_, Name, Written) -> true ; Name = Written ),
    Plain =.. [Name|Arguments],
    (   gnu_primitive(Plain, Constraint)
    ->  fd_post_gnu(Constraint)
    ;   domain_error(fd_primitive, Primitive)
    ).

gnu_primitive(x_eq_c(X, C), #=(X, C)).
gnu_primitive(x_eq_y(X, Y), #=(X, Y)).
gnu_primitive(x_plus_c_eq_y(X, C, Y), #=(X + C, Y)).
gnu_primitive(x_neq_c(X, C), #\=(X, C)).
gnu_primitive(x_neq_y(X, Y), #\=(X, Y)).
gnu_primitive(x_plus_c_neq_y(X, C, Y), #\=(X + C, Y)).
gnu_primitive(x_lt_y(X, Y), #<(X, Y)).
gnu_primitive(x_lte_c(X, C), #=<(X, C)).
gnu_primitive(x_lte_y(X, Y), #=<(X, Y)).
gnu_primitive(x_plus_c_lte_y(X, C, Y), #=<(X + C, Y)).
gnu_primitive(x_gte_c(X, C), #>=(X, C)).
gnu_primitive(x_plus_c_gte_y(X, C, Y), #>=(X + C, Y)).
gnu_primitive(ax_eq_y(A, X, Y), #=(A * X, Y)).
gnu_primitive(x_plus_y_eq_z(X, Y, Z), #=(X + Y, Z)).
