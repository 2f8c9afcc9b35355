% The input and output of Edinburgh Prolog, which older textbooks use.

%! see(+Source)
%  Reads from a file, a stream or `user` from now on. A file that is open goes on where it was.
see(Source) :-
    edinburgh_stream(Source, read, user_input, Stream),
    set_input(Stream).

%! seeing(?Source)
%  Source is the current input, as see/1 takes it.
seeing(Source) :-
    current_input(Stream),
    edinburgh_name(Stream, user_input, Source).

%! seen
%  Closes the current input, and reads from `user` again.
seen :-
    current_input(Stream),
    close(Stream).

%! tell(+Sink)
%  Writes to a file, a stream or `user` from now on. A file that is open goes on where it was.
tell(Sink) :-
    edinburgh_stream(Sink, write, user_output, Stream),
    set_output(Stream).

%! telling(?Sink)
%  Sink is the current output, as tell/1 takes it.
telling(Sink) :-
    current_output(Stream),
    edinburgh_name(Stream, user_output, Sink).

%! told
%  Closes the current output, and writes to `user` again.
told :-
    current_output(Stream),
    close(Stream),
    set_output(user_output).

edinburgh_stream(Name, Mode, Standard, Stream) :-
    (   Name == user
    ->  Stream = Standard
    ;   subsumes_term('$stream'(_), Name)
    ->  Stream = Name
    ;   atom(Name),
        (   stream_property(Stream, alias(Name))
        ;   stream_property(Stream, file_name(Name)),
            stream_property(Stream, mode(Mode))
        )
    ->  true
    ;   open(Name, Mode, Stream)
    ).

edinburgh_name(Stream, Standard, Name) :-
    (   stream_property(Stream, alias(Standard))
    ->  Name = user
    ;   Name = Stream
    ).

%! get0(?Code)
%  Reads a character code, or -1 at the end.
get0(Code) :-
    get_code(Code).

%! get(?Code)
%  Reads the next character code that is not layout, or -1 at the end.
get(Code) :-
    current_input(Stream),
    get(Stream, Code).

%! put(+Code)
%  Writes a character, given as an atom or as an expression for its code.
put(Character) :-
    edinburgh_code(Character, Code),
    put_code(Code).

%! ttyflush
%  Flushes standard output.
ttyflush :-
    flush_output(user_output).

%! skip(+Code)
%  Reads up to and including the next such character, given as for put/1.
skip(Character) :-
    current_input(Stream),
    skip(Stream, Character).

%! display(@Term)
%  Writes Term with no notation for operators or lists.
display(Term) :-
    write_term(Term, [ignore_ops(true)]).

%! append(+Sink)
% As tell/1, but a file is added to.
append(Sink) :-
    edinburgh_stream(Sink, append, user_output, Stream),
    set_output(Stream).

%! get0(+Stream, ?Code)
% The same as get_code/2.
get0(Stream, Code) :-
    get_code(Stream, Code).

%! get(+Stream, ?Code)
% As get/1, on Stream.
get(Stream, Code) :-
    get_code(Stream, Next),
    (   Next >= 0,
        Next =< 32
    ->  get(Stream, Code)
    ;   Code = Next
    ).

%! put(+Stream, +Code)
% As put/1, on Stream.
put(Stream, Character) :-
    edinburgh_code(Character, Code),
    put_code(Stream, Code).

%! skip(+Stream, +Code)
% As skip/1, on Stream.
skip(Stream, Character) :-
    edinburgh_code(Character, Code),
    repeat,
    get_code(Stream, Next),
    ( Next == Code ; Next == -1 ),
    !.

edinburgh_code(Character, Code) :-
    (   atom(Character) -> char_code(Character, Code)
    ;   Code is Character
    ).

%! skip_line
% Reads up to and including the end of the line.
skip_line :-
    skip(0'\n).

%! skip_line(+Stream)
% As skip_line/0, on Stream.
skip_line(Stream) :-
    skip(Stream, 0'\n).

%! display(+Stream, @Term)
% As display/1, on Stream.
display(Stream, Term) :-
    write_term(Stream, Term, [ignore_ops(true)]).

%! displayq(@Term)
% As display/1, with quotes.
displayq(Term) :-
    write_term(Term, [ignore_ops(true), quoted(true)]).

%! displayq(+Stream, @Term)
% As displayq/1, on Stream.
displayq(Stream, Term) :-
    write_term(Stream, Term, [ignore_ops(true), quoted(true)]).

%! flush
% An older name for flush_output/0.
flush :-
    flush_output.

%! write_ln(@Term)
% An older name for writeln/1.
write_ln(Term) :-
    writeln(Term).
