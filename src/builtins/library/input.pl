% Reading text in pieces other than terms: strings, keys, words and tokens.

%! read_line_to_codes(+Stream, -Codes, ?Tail)
% Reads a line with its ending, in front of Tail; at the end of the input, Tail is [].
read_line_to_codes(Stream, Codes, Tail) :-
    codes_until(Stream, "\n", Stop, Line),
    ( Stop == -1 -> Tail = [], Codes = Line ; append(Line, [Stop|Tail], Codes) ).

codes_until(Stream, Stops, Stop, Codes) :-
    get_code(Stream, Code),
    (   ( Code == -1 ; memberchk(Code, Stops) )
    ->  Stop = Code,
        Codes = []
    ;   Codes = [Code|Rest],
        codes_until(Stream, Stops, Stop, Rest)
    ).

%! read_string(+Stream, ?Length, -String)
% Reads Length characters, or as many as there are; an unbound Length is the number that were left.
read_string(Stream, Length, String) :-
    (   var(Length)
    ->  read_stream_to_codes(Stream, Codes),
        length(Codes, Length)
    ;   require(not_less_than_zero, Length),
        codes_up_to(Length, Stream, Codes)
    ),
    text_to_string(Codes, String).

codes_up_to(Count, Stream, Codes) :-
    (   Count > 0, get_code(Stream, Code), Code \== -1
    ->  Codes = [Code|Rest],
        Fewer is Count - 1,
        codes_up_to(Fewer, Stream, Rest)
    ;   Codes = []
    ).

%! read_string(+Stream, +Separators, +Padding, -Separator, -String)
% Reads up to a character in Separators, whose code is Separator (-1 at the end), and trims the
% characters in Padding.
read_string(Stream, Separators, Padding, Separator, String) :-
    string_codes(Separators, Stops),
    string_codes(Padding, Pads),
    codes_while_in(Stream, Pads, _),
    codes_until(Stream, Stops, Stop, Codes),
    trimmed_codes(Codes, Pads, Trimmed),
    Separator = Stop,
    text_to_string(Trimmed, String).

codes_while_in(Stream, Set, Codes) :-
    (   peek_code(Stream, Code), memberchk(Code, Set)
    ->  get_code(Stream, _),
        Codes = [Code|Rest],
        codes_while_in(Stream, Set, Rest)
    ;   Codes = []
    ).

trimmed_codes(Codes, Pads, Trimmed) :-
    without_leading(Codes, Pads, Rest),
    reverse(Rest, Backwards),
    without_leading(Backwards, Pads, Kept),
    reverse(Kept, Trimmed).

without_leading(Codes, Pads, Rest) :-
    (   Codes = [Code|Others], memberchk(Code, Pads)
    ->  without_leading(Others, Pads, Rest)
    ;   Rest = Codes
    ).

%! peek_string(+Stream, +Length, -String)
% String is what read_string/3 would read.
peek_string(Stream, Length, String) :-
    peek_text(Stream, Length, String).

%! copy_stream_data(+From, +To)
% Writes all that is left of one stream to another.
copy_stream_data(From, To) :-
    copy_units(From, To, -1).

%! copy_stream_data(+From, +To, +Count)
% As copy_stream_data/2, for at most Count characters or bytes.
copy_stream_data(From, To, Count) :-
    require(not_less_than_zero, Count),
    copy_units(From, To, Count).

copy_units(From, To, Count) :-
    stream_setting(From, type(FromType)),
    stream_setting(To, type(ToType)),
    copy_units(Count, From, FromType, To, ToType).

copy_units(Count, From, FromType, To, ToType) :-
    (   Count =\= 0,
        ( FromType == binary -> get_byte(From, Unit) ; get_code(From, Unit) ),
        Unit \== -1
    ->  ( ToType == binary -> put_byte(To, Unit) ; put_code(To, Unit) ),
        Fewer is Count - 1,
        copy_units(Fewer, From, FromType, To, ToType)
    ;   true
    ).

%! get_single_char(-Code)
% Reads a key from a terminal at once, without showing it; from other input, it reads a line and
% gives its first visible character.
get_single_char(Code) :-
    (   read_key(user_input, Key)
    ->  Code = Key
    ;   codes_while_in(user_input, " \t", _),
        get_code(user_input, First),
        ( ( First == -1 ; First == 0'\n ) -> true ; skip(user_input, 0'\n) ),
        Code = First
    ).

%! get_key_no_echo(-Code)
% As get_key_no_echo/2, on the current input.
get_key_no_echo(Code) :-
    current_input(Stream),
    get_key_no_echo(Stream, Code).

%! get_key_no_echo(+Stream, -Code)
% GNU Prolog's get_single_char/1; from input that is not a terminal, it gives the first character of
% a line.
get_key_no_echo(Stream, Code) :-
    key_from(Stream, _, Code).

%! get_key(-Code)
% As get_key/2, on the current input.
get_key(Code) :-
    current_input(Stream),
    get_key(Stream, Code).

%! get_key(+Stream, -Code)
% As get_key_no_echo/2, but a terminal shows the key.
get_key(Stream, Code) :-
    key_from(Stream, Origin, Key),
    ( Origin == terminal, code_type(Key, print) -> put_code(user_output, Key) ; true ),
    Code = Key.

key_from(Stream, Origin, Code) :-
    (   read_key(Stream, Key)
    ->  Origin = terminal
    ;   Origin = line,
        get_code(Stream, Key),
        ( Key < 32 -> true ; skip(Stream, 0'\n) )
    ),
    Code = Key.

%! readln(-Words)
% Reads a line as a list of words, numbers and marks; at the end of the input, that is [end_of_file].
readln(Words) :-
    readln(Found, Last),
    ( Last == end_of_file -> append(Found, [end_of_file], Words) ; Words = Found ).

%! readln(-Words, -Last)
% As readln/1, but Last is the code that ended the line, or end_of_file.
readln(Words, Last) :-
    readln(Words, Last, _, _, _).

%! readln(-Words, -Last, ?Stops, ?WordCodes, ?Case)
% As readln/2, up to a code in Stops; WordCodes join a word as letters do, and Case lowercase lowers it.
readln(Words, Last, Stops, WordCodes, Case) :-
    ( var(Stops) -> Stops = "\n" ; true ),
    ( var(WordCodes) -> WordCodes = "_0123456789" ; true ),
    ( var(Case) -> Case = uppercase ; true ),
    string_codes(Stops, StopCodes),
    string_codes(WordCodes, Joiners),
    current_input(Stream),
    codes_until(Stream, StopCodes, Stop, Line),
    ( Stop == -1 -> Last = end_of_file, Codes = Line ; Last = Stop, append(Line, [Stop], Codes) ),
    line_words(Joiners, Case, Found, Codes, []),
    Words = Found.

line_words(Joiners, Case, Words) -->
    blanks,
    (   eos
    ->  { Words = [] }
    ;   line_word(Joiners, Case, Word),
        { Words = [Word|Rest] },
        line_words(Joiners, Case, Rest)
    ).

line_word(Joiners, Case, Word) -->
    (   digit(Digit)
    ->  digits(Digits),
        fraction_digits(Fraction),
        { Fraction == [] -> Codes = [Digit|Digits] ; append([Digit|Digits], [0'.|Fraction], Codes) },
        { number_codes(Word, Codes) }
    ;   word_codes(Joiners, Codes), { Codes \== [] }
    ->  { atom_codes(Atom, Codes), ( Case == lowercase -> downcase_atom(Atom, Word) ; Word = Atom ) }
    ;   [Code],
        { char_code(Word, Code) }
    ).

word_codes(Joiners, Codes) -->
    (   [Code], { code_type(Code, alpha) ; memberchk(Code, Joiners) }
    ->  { Codes = [Code|Rest] },
        word_codes(Joiners, Rest)
    ;   { Codes = [] }
    ).

%! read_clause(+Stream, -Term, +Options)
% The same as read_term/3.
read_clause(Stream, Term, Options) :-
    read_term(Stream, Term, Options).

%! fill_buffer(+Stream)
% Waits until Stream has input, or has ended.
fill_buffer(Stream) :-
    peek_code(Stream, _).

%! read_pending_codes(+Stream, -Codes, ?Tail)
% Reads some of the input, which is always a line, as read_line_to_codes/3 does.
read_pending_codes(Stream, Codes, Tail) :-
    read_line_to_codes(Stream, Codes, Tail).
