% library(clpfd): sets of integers. A set is a domain, in the form that fd_dom/2 gives.

clpfd_is_fdset(Set) :-
    catch(fd_set_measure(set, Set, Normal), error(_, _), fail),
    Normal == Set.

clpfd_range_to_fdset(Domain, Set) :- fd_set_measure(set, Domain, Set).
clpfd_fdset_to_range(Set, Domain) :- fd_set_measure(set, Set, Domain).
clpfd_fdset_to_list(Set, Values) :- fd_set_measure(values, Set, Values).
clpfd_fdset_size(Set, Count) :- fd_set_measure(size, Set, Count).
clpfd_fdset_complement(Set, Others) :- fd_set_measure(complement, Set, Others).
clpfd_fdset_union(Left, Right, Set) :- fd_set_measure(set, Left \/ Right, Set).

clpfd_empty_fdset(..(1, 0)).

clpfd_empty_interval(Low, High) :-
    (   ( Low == sup ; High == inf )
    ->  true
    ;   fd_set_measure(size, ..(Low, High), 0)
    ).

clpfd_list_to_fdset(Values, Set) :-
    fd_integers(Values),
    clpfd_fdset_union(Values, Set).

clpfd_fdset_union(Sets, Set) :-
    must_be(list, Sets),
    clpfd_joined(Sets, ..(1, 0), Domain),
    fd_set_measure(set, Domain, Set).

clpfd_joined([], Domain, Domain).
clpfd_joined([Set|Sets], SoFar, Domain) :-
    clpfd_joined(Sets, SoFar \/ Set, Domain).

clpfd_fdset_parts(Set, Low, High, Rest) :-
    (   nonvar(Set)
    ->  fd_set_measure(intervals, Set, [Low-High|_]),
        clpfd_fdset_subtract(Set, ..(Low, High), Rest)
    ;   clpfd_fdset_union(..(Low, High), Rest, Set),
        clpfd_fdset_parts(Set, Low, High, Rest)
    ).

clpfd_fdset_interval(Set, Low, High) :-
    (   nonvar(Set)
    ->  fd_set_measure(intervals, Set, [Low-High])
    ;   \+ clpfd_empty_interval(Low, High),
        Set = ..(Low, High)
    ).

clpfd_fdset_singleton(Set, Value) :-
    clpfd_fdset_interval(Set, Value, Value).

clpfd_fdset_min(Set, Least) :-
    fd_set_measure(intervals, Set, [Least-_|_]).

clpfd_fdset_max(Set, Greatest) :-
    fd_set_measure(intervals, Set, Intervals),
    last(Intervals, _-Greatest).

clpfd_fdset_add_element(Before, Value, After) :-
    must_be(integer, Value),
    clpfd_fdset_union(Before, Value, After).

clpfd_fdset_del_element(Before, Value, After) :-
    must_be(integer, Value),
    clpfd_fdset_subtract(Before, Value, After).

clpfd_fdset_subtract(Set, Removed, Left) :-
    clpfd_fdset_complement(Set, Outside),
    clpfd_fdset_complement(Outside \/ Removed, Left).

clpfd_fdset_intersection(Left, Right, Set) :-
    clpfd_fdset_complement(Right, Outside),
    clpfd_fdset_subtract(Left, Outside, Set).

clpfd_fdset_disjoint(Left, Right) :-
    clpfd_fdset_intersection(Left, Right, ..(1, 0)).

clpfd_fdset_intersect(Left, Right) :-
    \+ clpfd_fdset_disjoint(Left, Right).

clpfd_fdset_subset(Part, Whole) :-
    clpfd_fdset_subtract(Part, Whole, ..(1, 0)).

clpfd_fdset_eq(Left, Right) :-
    fd_set_measure(set, Left, Set),
    fd_set_measure(set, Right, Set).

clpfd_fdset_member(Value, Set) :-
    clpfd_in(Value, Set),
    clpfd_indomain(Value).
