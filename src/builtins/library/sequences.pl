% Grammar rules that repeat other rules.

%! sequence(:Element, ?List)// is meta(3, ?)
% call(Element, X) for each X in List: as many as possible, and fewer on backtracking.
sequence(Element, [X|Xs]) -->
    call(Element, X),
    sequence(Element, Xs).
sequence(_, []) -->
    [].

%! sequence(:Element, :Separator, ?List)// is meta(3, //, ?)
% As sequence//2, with Separator between the elements.
sequence(Element, Separator, [X|Xs]) -->
    call(Element, X),
    (   { in_swi_dialect }
    ->  ( { Xs \== [] }, Separator -> !, committed_elements(Element, Separator, Xs) ; { Xs = [] } )
    ;   separated_elements(Element, Separator, Xs)
    ).
sequence(_, _, []) -->
    [].

separated_elements(Element, Separator, [X|Xs]) -->
    Separator,
    call(Element, X),
    separated_elements(Element, Separator, Xs).
separated_elements(_, _, []) -->
    [].

committed_elements(Element, Separator, [X|Xs]) -->
    call(Element, X),
    ( { Xs \== [] }, Separator -> !, committed_elements(Element, Separator, Xs) ; { Xs = [] } ).

%! optional(:Match, :Default)// is meta(//, //)
% Match if it comes next, and otherwise Default.
optional(Match, Default) -->
    (   Match
    ->  []
    ;   Default
    ).

%! sequence(:Start, :Element, :Separator, :End, ?List)// is meta(//, 3, //, //, ?)
% As sequence//3, between Start and End; it gives one solution.
sequence(Start, Element, Separator, End, List) -->
    Start,
    sequence(Element, Separator, List),
    End,
    !.

%! foreach(:Each, :Element)// is meta(0, //)
% Element, once for each solution of Each, as in foreach/2.
foreach(Each, Element) -->
    foreach(Each, Element, []).

%! foreach(:Each, :Element, :Separator)// is meta(0, //, //)
% As foreach//2, with Separator between the elements.
foreach(Each, Element, Separator) -->
    { goal_instances(Each, Element, Shared, Instances) },
    phrase_instances(Instances, Shared, Separator).

phrase_instances([], _, _) --> [].
phrase_instances([Shared-Element|Instances], Shared, Separator) -->
    Element,
    ( { Instances == [] } -> [] ; Separator ),
    phrase_instances(Instances, Shared, Separator).

%! call_dcg(:Body, ?Start, ?End) is meta(//, ?, ?)
% Like phrase/3, for states that need not be lists.
call_dcg(Body, Start, End) :-
    grammar_body_goal(Body, Before, After, Goal),
    Before-After = Start-End,
    call(Goal).
