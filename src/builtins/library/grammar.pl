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

%! dcg_translate_rule(+Rule, -Clause)
% Clause is what the grammar rule Rule stands for.
dcg_translate_rule(Rule, Clause) :-
    require(nonvar, Rule),
    Rule = (_ --> _),
    grammar_rule_clause(Rule, Clause).
