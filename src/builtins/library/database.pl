% Asking which predicates there are.

%! current_predicate(?Name/Arity) is iso, enquiry, meta(:)
% The program defines the predicate Name/Arity.
current_predicate(Pattern) :-
    matching_predicates(Pattern, Indicator, Indicators),
    member(Indicator, Indicators).

%! current_predicate(?Name, ?Head) is meta(?, :)
% Head is the most general goal for one of the program's predicates called Name.
current_predicate(Name, Qualified) :-
    split_head(Qualified, Module, Head),
    ( nonvar(Head) -> functor(Head, Name, Arity) ; true ),
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity).

% split_head(?Qualified, -Module, -Head): as strip_module/3, but the innermost module may be unknown.
split_head(Qualified, Module, Head) :-
    strip_module(Qualified, Known, Plain),
    (   nonvar(Plain), Plain = Module:Head, var(Module)
    ->  true
    ;   Module = Known, Head = Plain
    ).

%! predicate_property(?Head, ?Property) is meta(:, ?)
% Property is defined, built_in, foreign, static, dynamic, discontiguous,
% multifile, transparent, tabled, incremental, exported, imported_from(Module) or
% number_of_clauses(N), and holds for the predicate that Head names. Asked by
% name, so are visible, file(File), line_count(Line), meta_predicate(Declaration)
% and implementation_module(Module).
predicate_property(Qualified, Property) :-
    split_head(Qualified, Module, Head),
    ( ( var(Head) ; var(Module) ) -> current_predicate(_, Module:Head) ; true ),
    property_of_predicate(Property, Module:Head).

property_of_predicate(Property, Head) :-
    (   nonvar(Property), Property = meta_predicate(Declaration)
    ->  meta_head(Head, Declaration)
    ;   nonvar(Property), Property = implementation_module(Module)
    ->  (   predicate_home(Head, Home, _)
        ->  Module = Home
        ;   predicate_properties(Head, [])
        ->  strip_module(Head, Module, _)
        ;   Module = system
        )
    ;   nonvar(Property), Property = file(File)
    ->  predicate_source(Head, File, _)
    ;   nonvar(Property), Property = line_count(Line)
    ->  predicate_source(Head, _, Line),
        Line > 0
    ;   predicate_properties(Head, Properties),
        (   Property == visible -> Properties \== []
        ;   nonvar(Property) -> memberchk(Property, Properties)
        ;   member(Property, Properties)
        )
    ).
