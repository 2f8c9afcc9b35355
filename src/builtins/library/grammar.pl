% Calling and translating grammar rules.

%! phrase(:Body, ?List) is meta(//, ?)
%  The grammar body describes all of List.
phrase(Body, List) :-
    grammar_body_goal(Body, List, [], Goal),
    call(Goal).

%! phrase(:Body, ?List, ?Rest) is meta(//, ?, ?)
%  The grammar body describes List up to its suffix Rest.
phrase(Body, List, Rest) :-
    grammar_body_goal(Body, List, Rest, Goal),
    call(Goal).

%! expand_term(@Term, ?Clause)
%  Clause is the translation of Term if that is a grammar rule, and otherwise Term itself.
expand_term(Term, Clause) :-
    (   nonvar(Term),
        Term = (_ --> _)
    ->  grammar_rule_clause(Term, Clause)
    ;   Clause = Term
    ).
