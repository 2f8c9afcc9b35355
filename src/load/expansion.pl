% Rewriting terms and goals with the program's term_expansion/2 and goal_expansion/2.
%
% A hook is Module-Arity. Those of the module that is being loaded come first, and then those of user
% and system.

%! expand_term(@Term, ?Clause)
% Clause is what loading makes of Term, a list if that is several clauses: the result of
% term_expansion/2, with grammar rules translated and with goals expanded.
expand_term(Term, Clause) :-
    apply_term_hooks(Term, Rewritten),
    (   is_list(Rewritten)
    ->  translate_and_expand_each(Rewritten, Expanded)
    ;   translate_and_expand(Rewritten, _, Expanded)
    ),
    Clause = Expanded.

%! expand_goal(@Goal, ?Expanded)
% Expanded is Goal after goal_expansion/2 has rewritten it, and the goals inside it.
expand_goal(Goal, Expanded) :-
    expansion_hooks(goal_expansion, Hooks),
    source_module(Module),
    ( Hooks == [] -> Result = Goal ; expand_body(Goal, scope(Hooks, Module, [], 0), Result) ),
    Expanded = Result.

%! compile_aux_clauses(+Clauses)
% Inside an expansion hook, loads a list of clauses before the term that is being expanded.
compile_aux_clauses(Clauses) :-
    must_be(list, Clauses),
    add_generated_terms(Clauses).

% expand_source_term(+Term, +Bindings): tells the loader what to load in place of Term.
expand_source_term(Term, Bindings) :-
    b_setval('$expanding', Term-Bindings),
    copy_term(Term, Original),
    apply_term_hooks(Term, Rewritten),
    (   Rewritten =@= Original
    ->  translate_and_expand(Rewritten, Translated, Expanded),
        ( Expanded == Translated -> keep_term ; add_generated(Expanded) )
    ;   ( is_list(Rewritten) -> Terms = Rewritten ; Terms = [Rewritten] ),
        translate_and_expand_each(Terms, Expanded),
        add_generated_terms(Expanded)
    ).

term_being_expanded(Term-Bindings) :-
    catch(b_getval('$expanding', Term-Bindings), error(existence_error(_, _), _), fail).

add_generated_terms([]).
add_generated_terms([Term|Terms]) :-
    add_generated(Term),
    add_generated_terms(Terms).

apply_term_hooks(Term, Rewritten) :-
    expansion_hooks(term_expansion, Hooks),
    apply_term_hooks(Hooks, Term, Rewritten).

% Each module has one turn, and passes its first result on to the next.
apply_term_hooks([], Term, Term).
apply_term_hooks([Hook|Hooks], Term, Rewritten) :-
    (   nonvar(Term),
        call_expansion_hook(Hook, term_expansion, Term, Result)
    ->  Hook = Module-_,
        ( Hooks = [Module-_|Later] -> true ; Later = Hooks ),
        (   is_list(Result)
        ->  apply_hooks_to_each(Result, Later, Rewritten)
        ;   apply_term_hooks(Later, Result, Rewritten)
        )
    ;   apply_term_hooks(Hooks, Term, Rewritten)
    ).

apply_hooks_to_each([], _, []).
apply_hooks_to_each([Term|Terms], Hooks, All) :-
    apply_term_hooks(Hooks, Term, Rewritten),
    ( is_list(Rewritten) -> append(Rewritten, Rest, All) ; All = [Rewritten|Rest] ),
    apply_hooks_to_each(Terms, Hooks, Rest).

call_expansion_hook(Module-Arity, Name, Term, Result) :-
    (   Arity == 2
    ->  call(Module:Name, Term, Result)
    ;   call(Module:Name, Term, _, Result, _)
    ).

translate_and_expand_each([], []).
translate_and_expand_each([Term|Terms], [Expanded|Rest]) :-
    translate_and_expand(Term, _, Expanded),
    translate_and_expand_each(Terms, Rest).

% translate_and_expand(+Term, -Translated, -Expanded): before and after its goals are expanded.
translate_and_expand(Term, Translated, Expanded) :-
    (   nonvar(Term), Term = '$source_location'(_, _):Plain
    ->  translate_and_expand(Plain, Translated, Expanded)
    ;   ( subsumes_term((_ --> _), Term) ; subsumes_term(_:(_ --> _), Term) )
    ->  grammar_rule_clause(Term, Translated),
        expand_clause(Translated, Expanded)
    ;   Translated = Term,
        expand_clause(Term, Expanded)
    ).

expand_clause(Clause, Expanded) :-
    (   nonvar(Clause), clause_with_body(Clause, Body, Expanded, NewBody)
    ->  expand_goal(Body, NewBody)
    ;   Expanded = Clause
    ).

% clause_with_body(+Clause, -Body, -Other, -OtherBody): Other is Clause with OtherBody for its body.
clause_with_body((Head :- Body), Body, (Head :- New), New).
clause_with_body(=>(Head, Body), Body, =>(Head, New), New).
clause_with_body((:- Goal), Goal, (:- New), New).
clause_with_body((?- Goal), Goal, (?- New), New).
clause_with_body(Module:Clause, Module:Body, Module:Other, Module:New) :-
    atom(Module),
    nonvar(Clause),
    Clause = (_ :- _),
    clause_with_body(Clause, Body, Other, New).

% expand_body(+Goal, +Scope, -Expanded): Scope is scope(Hooks, Module, Outer, Depth). Outer are the
% goals that this one is an expansion of, and Depth is their number. Those are not expanded again, so
% that a hook can wrap a goal in something.
expand_body(Goal, Scope, Expanded) :-
    Scope = scope(Hooks, Module, Outer, Depth),
    (   \+ callable(Goal)
    ->  Expanded = Goal
    ;   Goal = Other:Inner, atom(Other)
    ->  Expanded = Other:NewInner,
        expand_body(Inner, scope(Hooks, Other, Outer, Depth), NewInner)
    ;   \+ ( member(Earlier, Outer), Earlier == Goal ),
        member(Hook, Hooks),
        call_expansion_hook(Hook, goal_expansion, Goal, Result),
        Result \== Goal
    ->  Deeper is Depth + 1,
        ( Deeper > 500 -> throw(error(resource_error(goal_expansions), goal_expansion/2)) ; true ),
        expand_body(Result, scope(Hooks, Module, [Goal|Outer], Deeper), Expanded)
    ;   meta_head(Module:Goal, Head)
    ->  Head =.. [_|Specifiers],
        Goal =.. [Name|Arguments],
        expand_arguments(Specifiers, Arguments, Scope, NewArguments),
        Expanded =.. [Name|NewArguments]
    ;   Expanded = Goal
    ).

expand_arguments([], [], _, []).
expand_arguments([Specifier|Specifiers], [Argument|Arguments], Scope, [New|Rest]) :-
    expand_argument(Specifier, Argument, Scope, New),
    expand_arguments(Specifiers, Arguments, Scope, Rest).

expand_argument(Specifier, Argument, Scope, Expanded) :-
    (   \+ callable(Argument)
    ->  Expanded = Argument
    ;   Specifier == (^), Argument = Variables^Goal
    ->  Expanded = Variables^NewGoal,
        expand_argument(^, Goal, Scope, NewGoal)
    ;   ( Specifier == 0 ; Specifier == (^) )
    ->  expand_body(Argument, Scope, Expanded)
    ;   integer(Specifier), Argument \= _:_
    ->  expand_closure(Argument, Specifier, Scope, Expanded)
    ;   Expanded = Argument
    ).

% A closure is expanded as the goal that it will become. If the result does not end in the same
% arguments, a lambda expression takes its place.
expand_closure(Closure, Count, Scope, Expanded) :-
    length(Extra, Count),
    Closure =.. Parts,
    append(Parts, Extra, AllParts),
    Goal =.. AllParts,
    expand_body(Goal, Scope, NewGoal),
    (   \+ callable(NewGoal)
    ->  Expanded = Closure
    ;   NewGoal =.. [Name|Arguments],
        append(Given, Last, Arguments),
        Last == Extra,
        \+ ( member(Variable, Extra), term_variables(Given, Used), member(Other, Used), Other == Variable )
    ->  Expanded =.. [Name|Given]
    ;   term_variables(Closure, Free),
        Expanded = (Free/Extra >> NewGoal)
    ).
