% Grammar rules for common pieces of text, over lists of codes: SWI-Prolog's library(dcg/basics).

%! eos//
% The input has ended.
eos([], []).

%! remainder(-Codes)//
% All the rest of the input.
remainder(Codes, Codes, []).

%! eol//
% The end of a line, or of the input.
eol --> ( "\n" -> [] ; "\r\n" -> [] ; eos ).

%! string(-Codes)//
% Any codes: as few as possible, and more on backtracking.
string([]) --> [].
string([Code|Codes]) --> [Code], string(Codes).

%! string_without(+Stops, -Codes)//
% All the codes before the first that is in the text Stops.
string_without(Stops, Codes) -->
    { string_codes(Stops, StopCodes) },
    % Where the input is characters, the stops are given as characters too.
    { is_list(Stops), Stops \== StopCodes -> append(Stops, StopCodes, Either) ; Either = StopCodes },
    codes_without(Either, Codes).

codes_without(Stops, Codes) -->
    (   [Code], { \+ memberchk(Code, Stops) }
    ->  { Codes = [Code|Rest] },
        codes_without(Stops, Rest)
    ;   { Codes = [] }
    ).

%! blank//
% One character of white space, which may be a newline.
blank --> [Code], { nonvar(Code), code_type(Code, space) }.

%! blanks//
% All the white space that follows, if any.
blanks --> ( blank -> blanks ; [] ).

%! blanks_to_nl//
% White space up to and including a newline, or up to the end.
blanks_to_nl --> ( "\n" -> [] ; blank -> blanks_to_nl ; eos ).

%! white//
% One space or tab.
white --> [Code], { nonvar(Code), code_type(Code, white) }.

%! whites//
% All the spaces and tabs that follow, if any.
whites --> ( white -> whites ; [] ).

%! nonblank(?Code)//
% One visible character.
nonblank(Code) --> [Code], { code_type(Code, graph) }.

%! nonblanks(?Codes)//
% All the visible characters that follow, if any.
nonblanks(Codes) --> all_of_type(graph, Codes).

%! alpha_to_lower(?Lower)//
% One letter, given in lower case.
alpha_to_lower(Lower) -->
    [Code],
    {   nonvar(Code)
    ->  code_type(Code, alpha),
        code_type(Lower, to_lower(Code))
    ;   Code = Lower
    }.

%! digit(?Code)//
% One decimal digit.
digit(Code) --> [Code], { code_type(Code, digit) }.

%! digits(?Codes)//
% All the decimal digits that follow, if any.
digits(Codes) --> all_of_type(digit, Codes).

all_of_type(Type, [Code|Codes]) -->
    [Code],
    { nonvar(Code), code_type(Code, Type) },
    !,
    all_of_type(Type, Codes).
all_of_type(_, []) --> [].

%! xdigit(-Weight)//
% One hexadecimal digit, given as its value.
xdigit(Weight) --> [Code], { code_type(Code, xdigit(Weight)) }.

%! xdigits(-Weights)//
% All the hexadecimal digits that follow, if any.
xdigits([Weight|Weights]) --> xdigit(Weight), !, xdigits(Weights).
xdigits([]) --> [].

%! xinteger(?Integer)//
% An integer in hexadecimal digits, perhaps with a sign.
xinteger(Integer) -->
    (   generating(Integer)
    ->  { format(codes(Codes), '~16r', [Integer]) },
        string(Codes)
    ;   ( "-" -> { Sign = -1 } ; "+" -> { Sign = 1 } ; { Sign = 1 } ),
        all_of_type(xdigit, [Code|Codes]),
        { number_codes(Magnitude, [0'0, 0'x, Code|Codes]), Integer is Sign * Magnitude }
    ).

%! integer(?Integer)//
% An integer in decimal, perhaps with a sign.
integer(Integer) -->
    (   generating(Integer)
    ->  atom(Integer)
    ;   signed_digits(Codes),
        { number_codes(Integer, Codes) }
    ).

%! float(?Float)//
% Like number//1, but gives a float.
float(Float) -->
    (   generating(Float)
    ->  atom(Float)
    ;   number(Number),
        { Float is float(Number) }
    ).

%! number(?Number)//
% An integer, or a float with a fraction or an exponent.
number(Number) -->
    (   generating(Number)
    ->  atom(Number)
    ;   signed_digits(Whole),
        fraction_digits(Fraction),
        exponent_digits(Exponent),
        {   Fraction == [], Exponent == []
        ->  number_codes(Number, Whole)
        ;   append([Whole, ".", Fraction, "0", Exponent], Codes),
            number_codes(Number, Codes)
        }
    ).

% A rule writes its number if it has one and there is no text to read.
generating(Number, Input, Input) :-
    number(Number),
    var(Input).

signed_digits(Codes) -->
    (   "-"
    ->  { Codes = [0'-, Digit|Digits] }
    ;   ( "+" -> [] ; [] ),
        { Codes = [Digit|Digits] }
    ),
    digit(Digit),
    digits(Digits).

fraction_digits([Digit|Digits]) --> ".", digit(Digit), !, digits(Digits).
fraction_digits([]) --> [].

exponent_digits([0'e|Codes]) --> ( "e" ; "E" ), signed_digits(Codes), !.
exponent_digits([]) --> [].

%! atom(+Atomic)//
% The text of Atomic.
atom(Atomic, Input, Rest) :-
    string_codes(Atomic, Codes),
    append(Codes, Rest, Input).

%! prolog_var_name(-Name)//
% The name of a variable, as an atom.
prolog_var_name(Name) -->
    [First],
    { First == 0'_ -> true ; code_type(First, upper) },
    all_of_type(csym, Codes),
    { atom_codes(Name, [First|Codes]) }.

%! utf8_codes(?Codes)//
% The bytes that encode Codes in UTF-8.
utf8_codes([Code|Codes]) --> utf8_code(Code), !, utf8_codes(Codes).
utf8_codes([]) --> [].

utf8_code(Code) -->
    (   { nonvar(Code) }
    ->  { ( Code < 0x80 -> More = 0, Mark = 0 ; utf8_lead(Mark, More, Limit), Code < Limit -> true ),
          Lead is Mark \/ Code >> (6 * More)
        },
        [Lead],
        utf8_emit(More, Code)
    ;   [Lead],
        { require(integer, Lead) },
        (   { Lead < 0x80 }
        ->  { Code = Lead }
        ;   { utf8_lead(Mark, More, _), Lead >> (6 - More) =:= Mark >> (6 - More) -> Bits is Lead - Mark },
            utf8_gather(More, Bits, Code)
        )
    ).

% The mark of a first byte, how many bytes follow it, and the first code that is too large for them.
utf8_lead(0xC0, 1, 0x800).
utf8_lead(0xE0, 2, 0x10000).
utf8_lead(0xF0, 3, 0x110000).

utf8_emit(More, Code) -->
    (   { More =:= 0 }
    ->  []
    ;   { Fewer is More - 1, Byte is 0x80 \/ (Code >> (6 * Fewer) /\ 0x3F) },
        [Byte],
        utf8_emit(Fewer, Code)
    ).

utf8_gather(More, Bits, Code) -->
    (   { More =:= 0 }
    ->  { Code = Bits }
    ;   [Byte],
        { Byte >> 6 =:= 2, Fewer is More - 1, Longer is Bits << 6 \/ (Byte /\ 0x3F) },
        utf8_gather(Fewer, Longer, Code)
    ).
