% Comma-separated values (RFC 4180): SWI-Prolog's library(csv).
%
% The options are checked once, and passed around as
% csv(Separator, Strip, IgnoreQuotes, Convert, Case, Functor, Arity, MatchArity, SkipHeader).

%! csv_read_file(+File, -Rows)
% Rows has row(Field, ...) for each record of File; a field that spells a number becomes one.
csv_read_file(File, Rows) :-
    csv_read_file(File, Rows, []).

%! csv_read_file(+File, -Rows, +Options)
% As csv_read_file/2, with the options of csv//2 and of open/4; a .tsv file is separated by tabs.
csv_read_file(File, Rows, Options) :-
    csv_file_options(File, Options, Format, OpenOptions),
    read_file_to_codes(File, Codes, OpenOptions),
    csv_parse(Codes, Format, File, Rows).

%! csv_read_file_row(+File, ?Row, +Options)
% Row is each record of File in turn; the option line(N) gives its number, from 1.
csv_read_file_row(File, Row, Options) :-
    select_option(line(Number), Options, Others, _),
    csv_read_file(File, Rows, Others),
    nth1(Number, Rows, Row).

%! csv_read_stream(+Stream, -Rows, +Options)
% As csv_read_file/3, for all that is left of Stream.
csv_read_stream(Stream, Rows, Options) :-
    csv_options(Format, Options),
    read_stream_to_codes(Stream, Codes),
    csv_parse(Codes, Format, Stream, Rows).

%! csv_options(-Format, +Options)
% Format stands for the options of csv//2, as csv_read_row/3 takes them.
csv_options(csv(Separator, Strip, IgnoreQuotes, Convert, Case, Functor, Arity, Match, Skip), Options) :-
    require_options(Options,
                    [ separator(code), strip(boolean), ignore_quotes(boolean), convert(boolean),
                      case(oneof([preserve, down, up])), functor(atom), arity(any),
                      match_arity(boolean), skip_header(text) ],
                    csv_option),
    option(separator(Separator), Options, 0',),
    option(strip(Strip), Options, false),
    option(ignore_quotes(IgnoreQuotes), Options, false),
    option(convert(Convert), Options, true),
    option(case(Case), Options, preserve),
    option(functor(Functor), Options, row),
    option(arity(Arity), Options, _),
    option(match_arity(Match), Options, true),
    ( option(skip_header(Mark), Options) -> string_codes(Mark, Skip) ; Skip = none ).

csv_file_options(File, Options, Format, OpenOptions) :-
    split_options(Options, [encoding, bom, type], OpenOptions, Own),
    (   file_name_extension(_, Extension, File), downcase_atom(Extension, tsv)
    ->  append(Own, [separator(0'\t)], All)
    ;   All = Own
    ),
    csv_options(Format, All).

%! csv_read_row(+Stream, -Row, +Format)
% Reads one record, or end_of_file; Format is from csv_options/2.
csv_read_row(Stream, Row, Format) :-
    read_line_to_codes(Stream, Line),
    (   \+ is_list(Line)
    ->  Row = end_of_file
    ;   csv_complete_row(Line, Stream, Format, Found),
        Row = Found
    ).

% A line that leaves a quote open goes on with the next.
csv_complete_row(Codes, Stream, Format, Row) :-
    (   csv_fields(Format, Fields, Codes, [])
    ->  line_count(Stream, Next),
        Line is max(1, Next - 1),
        csv_row(Fields, Format, Line, Row)
    ;   read_line_to_codes(Stream, More),
        is_list(More)
    ->  append(Codes, [0'\n|More], Longer),
        csv_complete_row(Longer, Stream, Format, Row)
    ;   syntax_error('a field in quotes is not closed, or has text after its closing quote')
    ).

%! csv(?Rows)//
% The codes of Rows as comma-separated values; it writes them if Rows is ground, and otherwise reads.
csv(Rows) -->
    csv(Rows, []).

%! csv(?Rows, +Options)//
% As csv//1, with separator(Code), functor(Name), arity(N), case(down or up), skip_header(Mark), and
% true or false for convert, strip, ignore_quotes and match_arity.
csv(Rows, Options) -->
    { csv_options(Format, Options) },
    (   { ground(Rows) }
    ->  { arg(1, Format, Separator) },
        csv_emit_rows(Rows, Separator)
    ;   csv_records(Format, Rows, end)
    ).

csv_parse(Codes, Format, Source, Rows) :-
    csv_records(Format, Rows, Outcome, Codes, _),
    (   Outcome = bad_line(Line)
    ->  text_or_term(Source, Name),
        format(atom(Message),
               '~w:~d: a field in quotes is not closed, or has text after its closing quote',
               [Name, Line]),
        syntax_error(Message)
    ;   true
    ).

text_or_term(Term, Name) :-
    ( is_list(Term) -> text_atom(Term, Name) ; Name = Term ).

% Outcome is `end`, or bad_line(Line) where reading had to stop.
csv_records(Format, Rows, Outcome) -->
    { arg(9, Format, Mark) },
    csv_header(Mark, 1, Line),
    csv_rows(Format, Line, Rows, Outcome).

csv_header(Mark, Line, First, Codes, Rest) :-
    (   Mark \== none,
        ( append(Mark, _, Codes) ; Line > 1, csv_line_end(Codes, _) ),
        Codes \== []
    ->  codes_without("\r\n", _, Codes, End),
        csv_line_end(End, Following),
        Next is Line + 1,
        csv_header(Mark, Next, First, Following, Rest)
    ;   First = Line,
        Rest = Codes
    ).

csv_rows(Format, Line, Rows, Outcome) -->
    (   eos
    ->  { Rows = [], Outcome = end }
    ;   csv_fields(Format, Fields)
    ->  { csv_row(Fields, Format, Line, Row),
          Rows = [Row|Rest],
          findall(x, ( member(Field, Fields), member(0'\n, Field) ), Breaks),
          length(Breaks, Extra),
          Next is Line + 1 + Extra
        },
        csv_rows(Format, Next, Rest, Outcome)
    ;   { Rows = [], Outcome = bad_line(Line) }
    ).

csv_fields(Format, [Field|Fields]) -->
    { Format = csv(Separator, Strip, IgnoreQuotes, _, _, _, _, _, _) },
    (   { IgnoreQuotes == false }, "\""
    ->  csv_quoted(Field)
    ;   codes_without([Separator, 0'\r, 0'\n], Codes),
        { Strip == true -> trimmed_codes(Codes, " \t", Field) ; Field = Codes }
    ),
    (   [Separator]
    ->  csv_fields(Format, Fields)
    ;   csv_line_end,
        { Fields = [] }
    ).

csv_quoted(Codes) -->
    (   "\"\""
    ->  { Codes = [0'"|Rest] },
        csv_quoted(Rest)
    ;   "\""
    ->  { Codes = [] }
    ;   [Code],
        { Codes = [Code|Rest] },
        csv_quoted(Rest)
    ).

csv_line_end --> ( "\r\n" -> [] ; "\n" -> [] ; "\r" -> [] ; eos ).

csv_row(Fields, csv(_, _, _, Convert, Case, Functor, Arity, Match, _), Line, Row) :-
    csv_values(Fields, Convert, Case, Values),
    length(Values, Length),
    (   ( Arity = Length ; Match == false )
    ->  Row =.. [Functor|Values]
    ;   format(atom(Message),
               'line ~d should have ~w fields, not ~d; see the options separator and match_arity',
               [Line, Arity, Length]),
        throw(error(domain_error(row_arity(Arity), Length), context(_, Message)))
    ).

csv_values([], _, _, []).
csv_values([Field|Fields], Convert, Case, [Value|Values]) :-
    atom_codes(Atom, Field),
    (   Convert == true, atom_number(Atom, Number) -> Value = Number
    ;   Case == down -> downcase_atom(Atom, Value)
    ;   Case == up -> upcase_atom(Atom, Value)
    ;   Value = Atom
    ),
    csv_values(Fields, Convert, Case, Values).

%! csv_write_file(+File, +Rows)
% Writes each compound term in Rows as a record, whose fields are its arguments.
csv_write_file(File, Rows) :-
    csv_write_file(File, Rows, []).

%! csv_write_file(+File, +Rows, +Options)
% As csv_write_file/2, with separator(Code) and the options of open/4.
csv_write_file(File, Rows, Options) :-
    csv_file_options(File, Options, Format, OpenOptions),
    csv_text(Rows, Format, Codes),
    open(File, write, Stream, OpenOptions),
    catch(format(Stream, '~s', [Codes]), Ball, ( close(Stream), throw(Ball) )),
    close(Stream).

%! csv_write_stream(+Stream, +Rows, +Options)
% As csv_write_file/3, to Stream.
csv_write_stream(Stream, Rows, Options) :-
    csv_options(Format, Options),
    csv_text(Rows, Format, Codes),
    format(Stream, '~s', [Codes]).

csv_text(Rows, Format, Codes) :-
    require(list, Rows),
    arg(1, Format, Separator),
    csv_emit_rows(Rows, Separator, Codes, []).

csv_emit_rows([], _) --> [].
csv_emit_rows([Row|Rows], Separator) -->
    { Row =.. [_|Fields] },
    csv_emit_fields(Fields, Separator),
    "\r\n",
    csv_emit_rows(Rows, Separator).

csv_emit_fields([], _) --> [].
csv_emit_fields([Field|Fields], Separator) -->
    { ( is_list(Field) -> true ; require(atomic, Field) ),
      string_codes(Field, Codes)
    },
    (   { member(Code, Codes), memberchk(Code, [Separator|"\"\r\n"]) }
    ->  "\"", csv_emit_doubling_quotes(Codes), "\""
    ;   string(Codes)
    ),
    ( { Fields == [] } -> [] ; [Separator] ),
    csv_emit_fields(Fields, Separator).

csv_emit_doubling_quotes([]) --> [].
csv_emit_doubling_quotes([Code|Codes]) -->
    ( { Code == 0'" } -> "\"\"" ; [Code] ),
    csv_emit_doubling_quotes(Codes).
