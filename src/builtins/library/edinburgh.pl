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
    get_code(Next),
    (   Next >= 0,
        Next =< 32
    ->  get(Code)
    ;   Code = Next
    ).

%! put(+Code)
%  Writes a character, given as an atom or as an expression for its code.
put(Character) :-
    (   atom(Character)
    ->  put_char(Character)
    ;   Code is Character,
        put_code(Code)
    ).

%! ttyflush
%  Flushes standard output.
ttyflush :-
    flush_output(user_output).

%! skip(+Code)
%  Reads up to and including the next such character, given as for put/1.
skip(Character) :-
    (   atom(Character)
    ->  char_code(Character, Code)
    ;   Code is Character
    ),
    repeat,
    get_code(Next),
    ( Next == Code ; Next == -1 ),
    !.

%! display(@Term)
%  Writes Term with no notation for operators or lists.
display(Term) :-
    write_term(Term, [ignore_ops(true)]).

%! writef(+Template)
%  As writef/2, with no arguments.
writef(Template) :-
    writef(Template, []).

%! writef(+Template, +Arguments)
%  Writes the text Template, with the next of Arguments for each %w, %d or %p, and a new line for \n or \l.
writef(Template, Arguments) :-
    string_codes(Template, Codes),
    require(list, Arguments),
    write_filled(Codes, Arguments).

write_filled([], _).
write_filled([Code|Codes], Arguments) :-
    (   Code == 0'%, Codes = [Letter|Rest], memberchk(Letter, "wdp"), Arguments = [Argument|Others]
    ->  ( Letter == 0'p -> print(Argument) ; write(Argument) ),
        write_filled(Rest, Others)
    ;   Code == 0'\\, Codes = [Letter|Rest], memberchk(Letter, "nl")
    ->  nl,
        write_filled(Rest, Arguments)
    ;   put_code(Code),
        write_filled(Codes, Arguments)
    ).
