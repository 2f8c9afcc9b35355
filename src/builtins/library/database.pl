% Asking which predicates there are.

%! current_predicate(?Name/Arity) is iso, enquiry, meta(:)
% The program defines the predicate Name/Arity.
current_predicate(Indicator) :-
    matching_predicates(Indicator, Indicators),
    member(Indicator, Indicators).

%! current_predicate(?Name, ?Head)
% Head is the most general goal for one of the program's predicates called Name.
current_predicate(Name, Head) :-
    ( nonvar(Head) -> functor(Head, Name, Arity) ; true ),
    current_predicate(Name/Arity),
    functor(Head, Name, Arity).

%! predicate_property(?Head, ?Property) is meta(:, ?)
% Property is defined, built_in, foreign, static, dynamic, discontiguous,
% multifile or number_of_clauses(N), and holds for the predicate that Head names.
predicate_property(Head, Property) :-
    ( var(Head) -> current_predicate(_, Head) ; true ),
    predicate_properties(Head, Properties),
    member(Property, Properties).
