% The settings and the position of a stream, under SWI-Prolog's names and GNU Prolog's.

%! is_stream(@Term)
% Term is an open stream, or an alias of one.
is_stream(Term) :-
    catch(named_stream(Term, _), error(_, _), fail).

% Like stream_property/2, for one stream, which may be given as an alias.
stream_setting(Name, Property) :-
    named_stream(Name, Stream),
    once(stream_property(Stream, Property)).

%! current_stream(?Stream)
% Stream is open.
current_stream(Stream) :-
    stream_property(Stream, mode(_)).

%! current_stream(?File, ?Mode, ?Stream)
% Stream is open on File, and Mode is read or write.
current_stream(File, Mode, Stream) :-
    stream_property(Stream, file_name(File)),
    ( stream_property(Stream, input) -> Mode = read ; Mode = write ).

%! current_alias(?Stream, ?Alias)
% Alias names Stream.
current_alias(Stream, Alias) :-
    stream_property(Stream, alias(Alias)).

%! set_stream(+Stream, +Setting)
% Changes alias(Atom), type(Type), eof_action(Action), encoding(Encoding) or buffer(Buffering), as
% in open/4.
set_stream(Stream, Setting) :-
    change_stream(Stream, [Setting]).

%! add_stream_alias(+Stream, +Alias)
% GNU Prolog's set_stream(Stream, alias(Alias)); Alias may not name another stream.
add_stream_alias(Stream, Alias) :-
    require(atom, Alias),
    named_stream(Stream, Own),
    (   current_alias(Other, Alias), Other \== Own
    ->  permission_error(add_alias, source_sink, alias(Alias))
    ;   set_stream(Stream, alias(Alias))
    ).

%! set_stream_type(+Stream, +Type)
% GNU Prolog's set_stream(Stream, type(Type)).
set_stream_type(Stream, Type) :-
    set_stream(Stream, type(Type)).

%! set_stream_eof_action(+Stream, +Action)
% GNU Prolog's set_stream(Stream, eof_action(Action)).
set_stream_eof_action(Stream, Action) :-
    set_stream(Stream, eof_action(Action)).

%! set_stream_buffering(+Stream, +Buffering)
% GNU Prolog's set_stream(Stream, buffer(Buffering)).
set_stream_buffering(Stream, Buffering) :-
    set_stream(Stream, buffering(Buffering)).

%! stream_position(+Stream, -Position)
% Position is where Stream stands, as set_stream_position/2 takes it.
stream_position(Stream, Position) :-
    stream_setting(Stream, position(Position)).

%! stream_position_data(?Field, +Position, -Value)
% Position has Value for line_count, line_position or byte_count.
stream_position_data(Field, '$stream_position'(Bytes, Line, Column), Value) :-
    Before is Column - 1,
    Fields = [line_count-Line, line_position-Before, byte_count-Bytes],
    (   var(Field)
    ->  member(Field-Value, Fields)
    ;   require(oneof([line_count, line_position, byte_count]), Field),
        memberchk(Field-Value, Fields)
    ).

%! byte_count(+Stream, -Count)
% Count bytes have been read from Stream, or written to it.
byte_count(Stream, Count) :-
    stream_counts(Stream, counts(Count, _, _, _)).

%! character_count(+Stream, -Count)
% Count characters have been read from Stream, or written to it.
character_count(Stream, Count) :-
    stream_counts(Stream, counts(_, Count, _, _)).

%! line_count(+Stream, -Line)
% Stream stands on that Line, counting from 1.
line_count(Stream, Line) :-
    stream_line_column(Stream, Line, _).

%! line_position(+Stream, -Count)
% Stream stands after Count characters of its line.
line_position(Stream, Count) :-
    stream_line_column(Stream, _, Column),
    Count is Column - 1.

%! stream_line_column(+Stream, -Line, -Column)
% Stream stands at that Line and Column, both counted from 1.
stream_line_column(Stream, Line, Column) :-
    stream_counts(Stream, counts(_, _, Line, Column)).

%! seek(+Stream, +Offset, +Origin, -Position)
% Moves in a file or a text by Offset bytes from bof, current or eof, to the byte at Position; GNU
% Prolog's order, with Origin first, also works.
seek(Stream, Offset, Origin, Position) :-
    (   atom(Offset)
    ->  seek_stream(Stream, Origin, Offset, Position)
    ;   seek_stream(Stream, Offset, Origin, Position)
    ).

%! unget_char(+Char)
% As unget_char/2, on the current input.
unget_char(Char) :-
    current_input(Stream),
    unget_char(Stream, Char).

%! unget_char(+Stream, +Char)
% Has Char be the next character that is read.
unget_char(Stream, Char) :-
    require(character, Char),
    char_code(Char, Code),
    unget_code(Stream, Code).

%! unget_code(+Code)
% As unget_code/2, on the current input.
unget_code(Code) :-
    current_input(Stream),
    unget_code(Stream, Code).

%! unget_code(+Stream, +Code)
% As unget_char/2, with a code.
unget_code(Stream, Code) :-
    put_back_code(Stream, Code).

%! unget_byte(+Byte)
% As unget_byte/2, on the current input.
unget_byte(Byte) :-
    current_input(Stream),
    unget_byte(Stream, Byte).

%! unget_byte(+Stream, +Byte)
% Has Byte be the next that is read from a binary stream.
unget_byte(Stream, Byte) :-
    put_back_byte(Stream, Byte).

%! prompt(-Old, +New)
% Old is what is written before a line is awaited from user_input, at first '', and it becomes New.
prompt(Old, New) :-
    current_prompt(Old),
    set_prompt(every_line, New).

%! prompt1(+Prompt)
% Has Prompt be written before the next line only.
prompt1(Prompt) :-
    set_prompt(next_line, Prompt).

%! wait_for_input(+Streams, -Ready, +Seconds) is outside
% Ready are those of Streams that can be read without waiting; it waits for one for Seconds, which
% may be infinite.
wait_for_input(Streams, Ready, Seconds) :-
    require(list, Streams),
    (   ( Seconds == infinite ; Seconds == inf )
    ->  Deadline = never
    ;   require(number, Seconds),
        get_time(Now),
        Deadline is Now + Seconds
    ),
    repeat,
    findall(Stream, ( member(Stream, Streams), input_is_ready(Stream) ), Found),
    (   ( Found \== [] ; number(Deadline), get_time(Later), Later >= Deadline )
    ->  !,
        Ready = Found
    ;   sleep(0.01),
        fail
    ).

%! tty_clear
% Clears the screen, if user_output is a terminal.
tty_clear :-
    ( is_terminal(user_output) -> write(user_output, '\x1B\[H\x1B\[2J') ; true ).

%! ansi_format(+Style, +Template, @Arguments)
% As format/2; a terminal shows it in Style, one or a list of bold, faint, italic, underline,
% negative, crossed_out, and fg, bg, hfg or hbg of a colour.
ansi_format(Style, Template, Arguments) :-
    ( is_list(Style) -> Styles = Style ; Styles = [Style] ),
    ansi_codes(Styles, Codes),
    current_output(Stream),
    (   Codes \== [], is_terminal(Stream)
    ->  atomic_list_concat(Codes, ;, Joined),
        format(atom(Text), Template, Arguments),
        format('\x1B\[~am~a\x1B\[0m', [Joined, Text])
    ;   format(Template, Arguments)
    ).

ansi_codes([], []).
ansi_codes([Style|Styles], [Code|Codes]) :-
    require(ground, Style),
    ( ansi_code(Style, Found) -> Code = Found ; domain_error(ansi_attribute, Style) ),
    ansi_codes(Styles, Codes).

ansi_code(Style, Code) :-
    nth0(Code, [ reset, bold, faint, italic, underline, blink(slow), blink(rapid), negative,
                 conceal, crossed_out ], Style).
ansi_code(Style, Code) :-
    Style =.. [Layer, Colour],
    memberchk(Layer-Base, [fg-30, bg-40, hfg-90, hbg-100]),
    (   Colour == default
    ->  Code is Base + 9
    ;   nth0(Index, [black, red, green, yellow, blue, magenta, cyan, white], Colour),
        Code is Base + Index
    ).
ansi_code(Style, Code) :-
    Style =.. [Layer|Numbers],
    memberchk(Layer-Base, [fg-38, bg-48, fg8-38, bg8-48]),
    (   Numbers = [Hex], atom(Hex), atom_codes(Hex, [0'#|Digits]), length(Digits, 6)
    ->  xinteger(Value, Digits, []),
        format(atom(Code), '~d;2;~d;~d;~d', [Base, Value >> 16, Value >> 8 /\ 255, Value /\ 255])
    ;   is_of_type(list(between(0, 255)), Numbers),
        ( Numbers = [_] -> Form = 5 ; Numbers = [_, _, _], Form = 2 ),
        atomic_list_concat([Base, Form|Numbers], ;, Code)
    ).
