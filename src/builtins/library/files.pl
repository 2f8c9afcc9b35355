% Reading all of a stream or a file.

%! read_stream_to_codes(+Stream, -Codes)
% Reads all that is left of Stream: codes, or the bytes of a binary stream.
read_stream_to_codes(Stream, Codes) :-
    (   stream_setting(Stream, type(binary))
    ->  bytes_until_end(Stream, Read)
    ;   get_code(Stream, Code),
        codes_until_end(Code, Stream, Read)
    ),
    Codes = Read.

bytes_until_end(Stream, Bytes) :-
    get_byte(Stream, Byte),
    ( Byte == -1 -> Bytes = [] ; Bytes = [Byte|Rest], bytes_until_end(Stream, Rest) ).

codes_until_end(-1, _, []) :- !.
codes_until_end(Code, Stream, [Code|Codes]) :-
    get_code(Stream, Next),
    codes_until_end(Next, Stream, Codes).

%! read_stream_to_codes(+Stream, -Codes, ?Tail)
% As read_stream_to_codes/2, but Codes end in Tail.
read_stream_to_codes(Stream, Codes, Tail) :-
    read_stream_to_codes(Stream, Read),
    append(Read, Tail, Codes).

%! read_file_to_codes(+File, -Codes, +Options)
% Codes are the whole text of File; Options are tail(Tail), and those of open/4 and
% absolute_file_name/3.
read_file_to_codes(File, Codes, Options) :-
    read_file(File, Options, codes, Codes).

%! read_file_to_string(+File, -String, +Options)
% As read_file_to_codes/3, but gives a string.
read_file_to_string(File, String, Options) :-
    read_file(File, Options, codes, Codes),
    text_to_string(Codes, String).

%! read_file_to_terms(+File, -Terms, +Options)
% Terms are all that read/2 finds in File; Options are as for read_file_to_codes/3.
read_file_to_terms(File, Terms, Options) :-
    read_file(File, Options, terms, Terms).

% setup_call_cleanup/3 would look for its goals among the program's predicates.
read_file(File, Options, Kind, Contents) :-
    select_option(tail(Tail), Options, Others, []),
    split_options(Others, [extensions, file_type, relative_to, expand, access, file_errors],
                  Search, OpenOptions),
    (   Search == [], \+ ( compound(File), File \= [_|_] )
    ->  Path = File
    ;   append(Search, [access(read)], Readable),
        absolute_file_name(File, Path, Readable)
    ),
    open(Path, read, Stream, OpenOptions),
    catch(read_all(Kind, Stream, Read), Ball, ( close(Stream), throw(Ball) )),
    close(Stream),
    ( Tail == [] -> Contents = Read ; append(Read, Tail, Contents) ).

read_all(codes, Stream, Codes) :-
    read_stream_to_codes(Stream, Codes).
read_all(terms, Stream, Terms) :-
    terms_until_end(Stream, Terms).

terms_until_end(Stream, Terms) :-
    read(Stream, Term),
    (   Term == end_of_file
    ->  Terms = []
    ;   Terms = [Term|Rest],
        terms_until_end(Stream, Rest)
    ).

%! phrase_from_file(:Body, +File) is meta(//, ?)
% The grammar body describes the codes of File.
phrase_from_file(Body, File) :-
    phrase_from_file(Body, File, []).

%! phrase_from_file(:Body, +File, +Options) is meta(//, ?, ?)
% As phrase_from_file/2, with the options of open/4.
phrase_from_file(Body, File, Options) :-
    read_file_to_codes(File, Codes, Options),
    phrase_of_input(Body, File, Codes).

%! phrase_from_stream(:Body, +Stream) is meta(//, ?)
% The grammar body describes the rest of Stream, which is all read into memory first.
phrase_from_stream(Body, Stream) :-
    read_stream_to_codes(Stream, Codes),
    ( stream_setting(Stream, file_name(Name)) -> true ; Name = [] ),
    phrase_of_input(Body, Name, Codes).

% The rules that give a position find the whole input in a global variable.
phrase_of_input(Body, Name, Codes) :-
    ( global_value('$input', Outer) -> true ; Outer = none ),
    b_setval('$input', input(Name, Codes)),
    phrase(Body, Codes),
    b_setval('$input', Outer).

%! stream_to_lazy_list(+Stream, -Codes)
% The same as read_stream_to_codes/2: it is not lazy.
stream_to_lazy_list(Stream, Codes) :-
    read_stream_to_codes(Stream, Codes).

%! lazy_list_character_count(-Count)//
% Count characters of the file or stream come before this point; in other input, Count is
% end_of_file-Left.
lazy_list_character_count(Count, Rest, Rest) :-
    (   input_before(Rest, _, Before)
    ->  length(Before, Count)
    ;   length(Rest, Left),
        Count = end_of_file-Left
    ).

input_before(Rest, Name, Before) :-
    global_value('$input', input(Name, Codes)),
    length(Codes, All),
    length(Rest, Left),
    Count is All - Left,
    Count >= 0,
    length(Before, Count),
    append(Before, Suffix, Codes),
    Suffix == Rest.

%! lazy_list_location(-Location)//
% Location is file(Name, Line, Column, Count) for this point, with Column from 0; in other input, it
% is end_of_file-Left.
lazy_list_location(Location, Rest, Rest) :-
    (   input_before(Rest, Name, Before)
    ->  length(Before, Count),
        split_string(Before, "\n", "", Lines),
        length(Lines, Line),
        last(Lines, Last),
        string_length(Last, Column),
        Location = file(Name, Line, Column, Count)
    ;   lazy_list_character_count(Location, Rest, Rest)
    ).

%! syntax_error(+Description)//
% Raises a syntax error whose context is this point, as from lazy_list_location//1.
syntax_error(Description) -->
    lazy_list_location(Location),
    { throw(error(syntax_error(Description), Location)) }.
