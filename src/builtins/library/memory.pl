% Input from text and output to text: SWI-Prolog's libraries codesio and charsio, and GNU Prolog's
% constant term streams.
%
% The two systems give some names different meanings. GNU Prolog puts the result first, so a call
% whose first argument alone is unbound is taken to be GNU Prolog's.

%! open_string(+Text, -Stream)
% Stream reads Text.
open_string(Text, Stream) :-
    open_text(Text, Stream).

%! open_null_stream(-Stream)
% Stream takes any output, and keeps none.
open_null_stream(Stream) :-
    open_sink(null, Stream).

%! sformat(-String, +Template)
% As sformat/3, with no arguments.
sformat(String, Template) :-
    format(string(String), Template, []).

%! sformat(-String, +Template, @Arguments)
% An older form of format(string(String), Template, Arguments).
sformat(String, Template, Arguments) :-
    format(string(String), Template, Arguments).

%! format_to_atom(-Atom, +Template, @Arguments)
% GNU Prolog's format(atom(Atom), Template, Arguments).
format_to_atom(Atom, Template, Arguments) :-
    format(atom(Atom), Template, Arguments).

%! format_to_codes(+Template, @Arguments, -Codes)
% Codes are what format/2 would write; GNU Prolog's order, with Codes first, also works.
format_to_codes(First, Second, Third) :-
    (   var(First)
    ->  format(codes(First), Second, Third)
    ;   format(codes(Third), First, Second)
    ).

%! format_to_chars(+Template, @Arguments, -Codes)
% An older name for format_to_codes/3; in GNU Prolog's order, it gives characters.
format_to_chars(First, Second, Third) :-
    (   var(First)
    ->  format(chars(First), Second, Third)
    ;   format(codes(Third), First, Second)
    ).

%! write_to_codes(@Term, -Codes)
% Codes are what write/1 would write; GNU Prolog's order, with Codes first, also works.
write_to_codes(First, Second) :-
    written_either_way(codes, First, Second, [numbervars(true)]).

%! write_to_chars(@Term, -Codes)
% An older name for write_to_codes/2; in GNU Prolog's order, it gives characters.
write_to_chars(First, Second) :-
    written_either_way(chars, First, Second, [numbervars(true)]).

%! write_term_to_codes(@Term, -Codes, +Options)
% As write_to_codes/2, with the options of write_term/2.
write_term_to_codes(First, Second, Options) :-
    written_either_way(codes, First, Second, Options).

written_either_way(Form, First, Second, Options) :-
    (   var(First), nonvar(Second)
    ->  Sink =.. [Form, First],
        format(Sink, '~W', [Second, Options])
    ;   format(codes(Second), '~W', [First, Options])
    ).

%! write_term_to_codes(@Term, -Codes, ?Tail, +Options)
% As write_term_to_codes/3, but Codes end in Tail.
write_term_to_codes(Term, Codes, Tail, Options) :-
    format(codes(Codes, Tail), '~W', [Term, Options]).

%! format_to_codes(+Template, @Arguments, -Codes, ?Tail)
% As format_to_codes/3, but Codes end in Tail.
format_to_codes(Template, Arguments, Codes, Tail) :-
    format(codes(Codes, Tail), Template, Arguments).

%! write_to_codes(@Term, -Codes, ?Tail)
% As write_to_codes/2, but Codes end in Tail.
write_to_codes(Term, Codes, Tail) :-
    format(codes(Codes, Tail), '~w', [Term]).

%! with_output_to_codes(:Goal, -Codes)
% Codes are what the first solution of Goal writes.
with_output_to_codes(Goal, Codes) :-
    with_output_to(codes(Codes), Goal).

%! with_output_to_codes(:Goal, -Codes, ?Tail)
% As with_output_to_codes/2, but Codes end in Tail.
with_output_to_codes(Goal, Codes, Tail) :-
    with_output_to(codes(Codes, Tail), Goal).

%! open_codes_stream(+Text, -Stream)
% Another name for open_string/2.
open_codes_stream(Text, Stream) :-
    open_string(Text, Stream).

%! read_term_from_codes(+Text, ?Term, +Options)
% Another name for read_term_from_atom/3.
read_term_from_codes(Text, Term, Options) :-
    read_term_from_atom(Text, Term, Options).

%! format_to_chars(+Template, @Arguments, -Codes, ?Tail)
% An older name for format_to_codes/4.
format_to_chars(Template, Arguments, Codes, Tail) :-
    format(codes(Codes, Tail), Template, Arguments).

%! write_to_chars(@Term, -Codes, ?Tail)
% An older name for write_to_codes/3.
write_to_chars(Term, Codes, Tail) :-
    format(codes(Codes, Tail), '~w', [Term]).

%! with_output_to_chars(:Goal, -Codes)
% An older name for with_output_to_codes/2.
with_output_to_chars(Goal, Codes) :-
    with_output_to(codes(Codes), Goal).

%! with_output_to_chars(:Goal, -Codes, ?Tail)
% An older name for with_output_to_codes/3.
with_output_to_chars(Goal, Codes, Tail) :-
    with_output_to(codes(Codes, Tail), Goal).

%! open_chars_stream(+Text, -Stream)
% Another name for open_string/2.
open_chars_stream(Text, Stream) :-
    open_string(Text, Stream).

%! read_term_from_chars(+Text, ?Term, +Options)
% Another name for read_term_from_atom/3.
read_term_from_chars(Text, Term, Options) :-
    read_term_from_atom(Text, Term, Options).

%! atom_to_chars(@Term, -Codes)
% An older name for write_to_codes/2.
atom_to_chars(Term, Codes) :-
    format(codes(Codes), '~w', [Term]).

%! atom_to_chars(@Term, -Codes, ?Tail)
% An older name for write_to_codes/3.
atom_to_chars(Term, Codes, Tail) :-
    write_to_codes(Term, Codes, Tail).

%! number_to_chars(@Number, -Codes)
% An older name for write_to_codes/2.
number_to_chars(Number, Codes) :-
    format(codes(Codes), '~w', [Number]).

%! number_to_chars(@Number, -Codes, ?Tail)
% An older name for write_to_codes/3.
number_to_chars(Number, Codes, Tail) :-
    write_to_codes(Number, Codes, Tail).

%! read_from_atom(+Atom, ?Term)
% As read_term_from_atom/3, with no options.
read_from_atom(Atom, Term) :-
    read_term_from_atom(Atom, Term, []).

%! write_term_to_atom(-Atom, @Term, +Options)
% Atom spells what write_term/2 would write.
write_term_to_atom(Atom, Term, Options) :-
    format(atom(Atom), '~W', [Term, Options]).

%! write_to_atom(-Atom, @Term)
% Atom spells what write/1 would write.
write_to_atom(Atom, Term) :-
    format(atom(Atom), '~w', [Term]).

%! writeq_to_atom(-Atom, @Term)
% Atom spells what writeq/1 would write.
writeq_to_atom(Atom, Term) :-
    format(atom(Atom), '~q', [Term]).

%! write_canonical_to_atom(-Atom, @Term)
% Atom spells what write_canonical/1 would write.
write_canonical_to_atom(Atom, Term) :-
    format(atom(Atom), '~k', [Term]).

%! display_to_atom(-Atom, @Term)
% Atom spells what display/1 would write.
display_to_atom(Atom, Term) :-
    format(atom(Atom), '~W', [Term, [ignore_ops(true)]]).

%! print_to_atom(-Atom, @Term)
% Atom spells what write_term/2 would write with portray(true).
print_to_atom(Atom, Term) :-
    format(atom(Atom), '~W', [Term, [portray(true)]]).

%! open_input_atom_stream(+Atom, -Stream)
% GNU Prolog's name for open_string/2.
open_input_atom_stream(Atom, Stream) :-
    open_string(Atom, Stream).

%! close_input_atom_stream(+Stream)
% Closes such a stream.
close_input_atom_stream(Stream) :-
    close(Stream).

%! open_output_atom_stream(-Stream)
% Stream keeps its output for close_output_atom_stream/2.
open_output_atom_stream(Stream) :-
    open_sink(memory, Stream).

%! close_output_atom_stream(+Stream, -Atom)
% Closes Stream, and Atom spells what was written to it.
close_output_atom_stream(Stream, Atom) :-
    end_capture(Stream, atom(Atom)).

%! read_from_chars(+Chars, ?Term)
% As read_term_from_atom/3, with no options.
read_from_chars(Chars, Term) :-
    read_term_from_atom(Chars, Term, []).

%! write_term_to_chars(-Chars, @Term, +Options)
% Chars spell what write_term/2 would write.
write_term_to_chars(Chars, Term, Options) :-
    format(chars(Chars), '~W', [Term, Options]).

%! writeq_to_chars(-Chars, @Term)
% Chars spell what writeq/1 would write.
writeq_to_chars(Chars, Term) :-
    format(chars(Chars), '~q', [Term]).

%! write_canonical_to_chars(-Chars, @Term)
% Chars spell what write_canonical/1 would write.
write_canonical_to_chars(Chars, Term) :-
    format(chars(Chars), '~k', [Term]).

%! display_to_chars(-Chars, @Term)
% Chars spell what display/1 would write.
display_to_chars(Chars, Term) :-
    format(chars(Chars), '~W', [Term, [ignore_ops(true)]]).

%! print_to_chars(-Chars, @Term)
% Chars spell what write_term/2 would write with portray(true).
print_to_chars(Chars, Term) :-
    format(chars(Chars), '~W', [Term, [portray(true)]]).

%! open_input_chars_stream(+Chars, -Stream)
% GNU Prolog's name for open_string/2.
open_input_chars_stream(Chars, Stream) :-
    open_string(Chars, Stream).

%! close_input_chars_stream(+Stream)
% Closes such a stream.
close_input_chars_stream(Stream) :-
    close(Stream).

%! open_output_chars_stream(-Stream)
% Stream keeps its output for close_output_chars_stream/2.
open_output_chars_stream(Stream) :-
    open_sink(memory, Stream).

%! close_output_chars_stream(+Stream, -Chars)
% Closes Stream, and Chars spell what was written to it.
close_output_chars_stream(Stream, Chars) :-
    end_capture(Stream, chars(Chars)).

%! read_from_codes(+Codes, ?Term)
% As read_term_from_atom/3, with no options.
read_from_codes(Codes, Term) :-
    read_term_from_atom(Codes, Term, []).

%! writeq_to_codes(-Codes, @Term)
% Codes spell what writeq/1 would write.
writeq_to_codes(Codes, Term) :-
    format(codes(Codes), '~q', [Term]).

%! write_canonical_to_codes(-Codes, @Term)
% Codes spell what write_canonical/1 would write.
write_canonical_to_codes(Codes, Term) :-
    format(codes(Codes), '~k', [Term]).

%! display_to_codes(-Codes, @Term)
% Codes spell what display/1 would write.
display_to_codes(Codes, Term) :-
    format(codes(Codes), '~W', [Term, [ignore_ops(true)]]).

%! print_to_codes(-Codes, @Term)
% Codes spell what write_term/2 would write with portray(true).
print_to_codes(Codes, Term) :-
    format(codes(Codes), '~W', [Term, [portray(true)]]).

%! open_input_codes_stream(+Codes, -Stream)
% GNU Prolog's name for open_string/2.
open_input_codes_stream(Codes, Stream) :-
    open_string(Codes, Stream).

%! close_input_codes_stream(+Stream)
% Closes such a stream.
close_input_codes_stream(Stream) :-
    close(Stream).

%! open_output_codes_stream(-Stream)
% Stream keeps its output for close_output_codes_stream/2.
open_output_codes_stream(Stream) :-
    open_sink(memory, Stream).

%! close_output_codes_stream(+Stream, -Codes)
% Closes Stream, and Codes spell what was written to it.
close_output_codes_stream(Stream, Codes) :-
    end_capture(Stream, codes(Codes)).
