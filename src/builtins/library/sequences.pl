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
    separated_elements(Element, Separator, Xs).
sequence(_, _, []) -->
    [].

separated_elements(Element, Separator, [X|Xs]) -->
    Separator,
    call(Element, X),
    separated_elements(Element, Separator, Xs).
separated_elements(_, _, []) -->
    [].

%! optional(:Match, :Default)// is meta(//, //)
% Match if it comes next, and otherwise Default.
optional(Match, Default) -->
    (   Match
    ->  []
    ;   Default
    ).
