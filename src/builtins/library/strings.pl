% Text predicates from SWI-Prolog. They take any text, and give strings in its dialect and otherwise code lists.

%! string(@Term)
% Term is a string.
string(Term) :-
    is_string(Term).

%! string_code(+Index, +Text, -Code)
% Code is at Index in Text, counting from 1.
string_code(Index, Text, Code) :-
    text_code(Index, Text, Code).

%! string_bytes(?String, ?Bytes, +Encoding)
% Bytes are String in utf8, utf16le, utf16be or iso_latin_1.
string_bytes(String, Bytes, Encoding) :-
    text_bytes(String, Bytes, Encoding).

%! term_string(?Term, ?String, +Options)
% Like term_string/2, with the options of read_term/2 or of write_term/2.
term_string(Term, String, Options) :-
    term_and_string(Term, String, Options).

%! string_concat(?Start, ?End, ?Whole)
% Like atom_concat/3, for strings.
string_concat(Start, End, Whole) :-
    (   ground(Start), ground(End)
    ->  join_strings(Start, End, Whole)
    ;   sliceable(Whole, Text),
        (   ground(End)
        ->  sub_string(Text, Length, _, 0, End),
            sub_string(Text, 0, Length, _, Start)
        ;   sub_string(Text, 0, Length, _, Start),
            sub_string(Text, Length, _, 0, End)
        )
    ).

%! sub_string(+Text, ?Before, ?Length, ?After, ?Part)
% Like sub_atom/5, for strings.
sub_string(Text, Before, Length, After, Part) :-
    sliceable(Text, Whole),
    (   ground(Part)
    ->  sliceable(Part, Given),
        string_slices(Whole, Before, Length, After, Given)
    ;   string_slices(Whole, Before, Length, After, Found),
        Part = Found
    ).

string_slices(Whole, Before, Length, After, Part) :-
    first_slice(string, Whole, Before, Length, After, Part, Cursor),
    ( Cursor == [] -> true ; slices(string, Whole, Before, Length, After, Part, Cursor) ).

sliceable(Text, Whole) :-
    (   ( is_string(Text) ; atom(Text), Text \== [] )
    ->  Whole = Text
    ;   text_atom(Text, Whole)
    ).

%! text_concat(?Start, ?End, ?Whole)
% Like atom_concat/3, but gives text of the kind that it is given.
text_concat(Start, End, Whole) :-
    (   ( is_string(Start) ; is_string(End) ; is_string(Whole) )
    ->  string_concat(Start, End, Whole)
    ;   ( is_list(Start) ; is_list(End) ; is_list(Whole) )
    ->  text_given(Start, Front), text_given(End, Back), text_given(Whole, Both),
        string_concat(Front, Back, Both),
        text_found(Start, Front), text_found(End, Back), text_found(Whole, Both)
    ;   nonvar(Start), nonvar(End)
    ->  atomic_list_concat([Start, End], Whole)
    ;   atom_concat(Start, End, Whole)
    ).

text_given(Text, Given) :-
    ( ground(Text) -> Given = Text ; true ).

text_found(Text, String) :-
    ( ground(Text) -> true ; string_codes(String, Text) ).

%! get_string_code(+Index, +Text, -Code)
% Like string_code/3, but an Index outside Text is an error.
get_string_code(Index, Text, Code) :-
    require(integer, Index),
    string_length(Text, Length),
    (   Index >= 1, Index =< Length
    ->  string_code(Index, Text, Code)
    ;   throw(error(domain_error(range(1, Length), Index), get_string_code/3))
    ).

%! sub_atom_icasechk(+Text, ?Before, +Part)
% Part is in Text after Before characters, whatever their case; gives only the first answer.
sub_atom_icasechk(Text, Before, Part) :-
    string_lower(Text, Lower),
    string_lower(Part, LowerPart),
    sub_string(Lower, Before, _, _, LowerPart),
    !.

%! string_to_atom(?String, ?Atom)
% String and Atom have the same text.
string_to_atom(String, Atom) :-
    (   ground(String)
    ->  text_atom(String, Atom)
    ;   atom_string(Atom, String)
    ).

%! string_to_list(?String, ?Codes)
% An older name for string_codes/2.
string_to_list(String, Codes) :-
    string_codes(String, Codes).

%! atomics_to_string(+Parts, -String)
% Like atomic_list_concat/2, but gives a string.
atomics_to_string(Parts, String) :-
    atomics_to_string(Parts, '', String).

%! atomics_to_string(+Parts, +Separator, -String)
% Like atomic_list_concat/3, but gives a string.
atomics_to_string(Parts, Separator, String) :-
    atomic_list_concat(Parts, Separator, Atom),
    atom_string(Atom, String).

%! concat_atom(+Parts, -Atom)
% An older name for atomic_list_concat/2.
concat_atom(Parts, Atom) :-
    atomic_list_concat(Parts, Atom).

%! concat_atom(?Parts, +Separator, ?Atom)
% An older name for atomic_list_concat/3.
concat_atom(Parts, Separator, Atom) :-
    atomic_list_concat(Parts, Separator, Atom).

%! number_atom(?Number, ?Atom)
% GNU Prolog's atom_number/2, which raises a syntax error where that fails.
number_atom(Number, Atom) :-
    (   atom(Atom)
    ->  atom_codes(Atom, Codes),
        number_codes(Number, Codes)
    ;   number_codes(Number, Codes),
        atom_codes(Atom, Codes)
    ).

%! normalize_space(+Output, +Text)
% Trims Text and makes each run of white space one space; Output is as for format/3.
normalize_space(Output, Text) :-
    collapse_space(Text, Codes),
    format(Output, '~s', [Codes]).

% library(strings): text as lines, and templates.

%! string_lines(?String, ?Lines)
% Lines are the lines of String, each of which ends there with a line break; the last may lack it.
string_lines(String, Lines) :-
    (   var(String)
    ->  require(list, Lines),
        append(Lines, [''], Parts),
        atomics_to_string(Parts, '\n', String)
    ;   split_string(String, '\n', '', Parts),
        (   append(Whole, [Last], Parts), string_length(Last, 0)
        ->  Lines = Whole
        ;   Lines = Parts
        )
    ).

%! indent_lines(+Prefix, +Text, -Indented)
% Puts Prefix before each line of Text that is not blank.
indent_lines(Prefix, Text, Indented) :-
    split_string(Text, '\n', '', Lines),
    findall(Part,
            ( member(Line, Lines), ( lines_is_filled(Line) -> string_concat(Prefix, Line, Part) ; Part = Line ) ),
            Parts),
    atomics_to_string(Parts, '\n', Indented).

%! indent_lines(:Filter, +Prefix, +Text, -Indented) is meta(1, ?, ?, ?)
% Puts Prefix before each line of Text for which call(Filter, Line) succeeds.
indent_lines(Filter, Prefix, Text, Indented) :-
    split_string(Text, '\n', '', Lines),
    lines_filter(Lines, Filter, Prefix, Parts),
    atomics_to_string(Parts, '\n', Indented).

lines_filter([], _, _, []).
lines_filter([Line|Lines], Filter, Prefix, [Part|Parts]) :-
    ( call(Filter, Line) -> string_concat(Prefix, Line, Part) ; Part = Line ),
    lines_filter(Lines, Filter, Prefix, Parts).

lines_is_filled(Line) :-
    split_string(Line, '', ' \t', [Trimmed]),
    \+ string_length(Trimmed, 0).

%! dedent_lines(+Text, -Dedented, +Options)
% Removes the indentation that all lines share, blank ones aside. Options are tab(Width) and chars(Text).
dedent_lines(Text, Dedented, Options) :-
    option(tab(Tab), Options, 0),
    option(chars(Characters), Options, ' \t'),
    string_codes(Characters, Margin),
    split_string(Text, '\n', '', Strings),
    lines_margins(Strings, Margin, Tab, Lines),
    findall(Indent, member(Indent-[_|_], Lines), Indents),
    (   Indents = [First|Others]
    ->  lines_common(Others, First, Common)
    ;   Common = []
    ),
    lines_without(Lines, Common, Parts),
    atomics_to_string(Parts, '\n', Dedented).

% Each line as Indent-Rest. With a Tab width, tabs in the indentation become spaces.
lines_margins([], _, _, []).
lines_margins([String|Strings], Margin, Tab, [Indent-Rest|Lines]) :-
    string_codes(String, Codes),
    lines_margin(Codes, Margin, Tab, 0, Indent, Rest),
    lines_margins(Strings, Margin, Tab, Lines).

lines_margin([0'\t|Codes], Margin, Tab, Column, [0' |Indent], Rest) :-
    Tab > 0,
    !,
    Next is Column + 1,
    ( Next mod Tab =:= 0 -> More = Codes ; More = [0'\t|Codes] ),
    lines_margin(More, Margin, Tab, Next, Indent, Rest).
lines_margin([Code|Codes], Margin, Tab, Column, [Code|Indent], Rest) :-
    memberchk(Code, Margin),
    !,
    Next is Column + 1,
    lines_margin(Codes, Margin, Tab, Next, Indent, Rest).
lines_margin(Rest, _, _, _, [], Rest).

lines_common([], Common, Common).
lines_common([Indent|Indents], SoFar, Common) :-
    lines_shared(Indent, SoFar, Shared),
    lines_common(Indents, Shared, Common).

lines_shared([Code|Codes], [Code|Others], [Code|Shared]) :-
    !,
    lines_shared(Codes, Others, Shared).
lines_shared(_, _, []).

lines_without([], _, []).
lines_without([Indent-Rest|Lines], Common, [Part|Parts]) :-
    (   Rest == []
    ->  Part = ''
    ;   append(Common, Extra, Indent),
        string_concat(Extra, Rest, Part)
    ),
    lines_without(Lines, Common, Parts).

%! interpolate_string(+Template, -String, +Map, +Options)
% Replaces each {Name} or {Name,Default} in Template by its value among the pairs Name = Value of Map.
interpolate_string(Template, String, Map, Options) :-
    (   option(goals(true), Options)
    ->  throw(error(domain_error(interpolate_option, goals(true)), interpolate_string/4))
    ;   true
    ),
    string_codes(Template, Codes),
    lines_fill(Codes, Map, Filled),
    string_codes(String, Filled).

lines_fill([], _, []).
lines_fill([Code|Codes], Map, Filled) :-
    (   Code == 0'{,
        lines_name(Codes, NameCodes, AfterName),
        NameCodes = [First|_],
        ( First == 0'_ -> true ; code_type(First, upper) ),
        lines_default(AfterName, Default, Rest)
    ->  atom_codes(Name, NameCodes),
        (   memberchk(Name = Value, Map)
        ->  format(codes(Filled, More), '~w', [Value])
        ;   Default = default(Text)
        ->  append(Text, More, Filled)
        ;   throw(error(existence_error(template_var, Name), interpolate_string/4))
        )
    ;   Rest = Codes,
        Filled = [Code|More]
    ),
    lines_fill(Rest, Map, More).

lines_name([Code|Codes], [Code|Name], Rest) :-
    code_type(Code, csym),
    !,
    lines_name(Codes, Name, Rest).
lines_name(Rest, [], Rest).

lines_default([0'}|Rest], none, Rest).
lines_default([0',|Codes], default(Text), Rest) :-
    append(Text, [0'}|Rest], Codes).
