% Two grammars: one writes a nested document as JSON, and the other reads it back.

result(Length) :-
    document(5, Document),
    phrase(written(Document), Codes),
    phrase(value(Read), Codes),
    Read == Document,
    length(Codes, Length).

document(0, object([name-string(leaf), size-12345, ready-true])) :- !.
document(Depth, object([title-string(Title), depth-Depth, parts-[A, A, A, A], next-null])) :-
    Below is Depth - 1,
    number_codes(Depth, Digits),
    atom_codes(Title, [0'l, 0'e, 0'v, 0'e, 0'l|Digits]),
    document(Below, A).

written(object(Pairs)) --> !, "{ ", separated(Pairs), " }".
written([First|Rest]) --> !, "[", separated([First|Rest]), "]".
written(Key-Value) --> !, written(string(Key)), ": ", written(Value).
written(string(Atom)) --> !, { atom_codes(Atom, Codes) }, [34], codes(Codes), [34].
written(Constant) --> { name(Constant, Codes) }, codes(Codes).

separated([Last]) --> !, written(Last).
separated([First|Rest]) --> written(First), ", ", separated(Rest).

codes([]) --> [].
codes([Code|Codes]) --> [Code], codes(Codes).

value(Value) --> layout, bare(Value), layout.

bare(object(Pairs)) --> "{", pairs(Pairs), "}".
bare(Values) --> "[", values(Values), "]".
bare(string(Atom)) --> quoted(Atom).
bare(Number) --> digits([Digit|Digits]), { number_codes(Number, [Digit|Digits]) }.
bare(true) --> "true".
bare(null) --> "null".

pairs([Key-Value|Pairs]) -->
    layout, quoted(Key), ":", value(Value),
    ( "," -> pairs(Pairs) ; { Pairs = [] } ).

values([Value|Values]) --> value(Value), ( "," -> values(Values) ; { Values = [] } ).

quoted(Atom) --> [34], unquoted(Codes), { atom_codes(Atom, Codes) }.

unquoted([]) --> [34], !.
unquoted([Code|Codes]) --> [Code], unquoted(Codes).

digits([Digit|Digits]) --> [Digit], { Digit >= 0'0, Digit =< 0'9 }, !, digits(Digits).
digits([]) --> [].

layout --> [Code], { Code =< 32 }, !, layout.
layout --> [].
