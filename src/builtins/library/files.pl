% Reading all of a stream or a file.

%! read_stream_to_codes(+Stream, -Codes)
% Reads all that is left of Stream.
read_stream_to_codes(Stream, Codes) :-
    get_code(Stream, Code),
    codes_until_end(Code, Stream, Read),
    Codes = Read.

codes_until_end(-1, _, []) :- !.
codes_until_end(Code, Stream, [Code|Codes]) :-
    get_code(Stream, Next),
    codes_until_end(Next, Stream, Codes).

%! read_file_to_codes(+File, -Codes, +Options)
% Codes are the whole text of File; Options are those of open/4.
read_file_to_codes(File, Codes, Options) :-
    read_file(File, Options, codes, Read),
    Codes = Read.

%! read_file_to_string(+File, -String, +Options)
% The same as read_file_to_codes/3.
read_file_to_string(File, String, Options) :-
    read_file_to_codes(File, String, Options).

%! read_file_to_terms(+File, -Terms, +Options)
% Terms are all that read/2 finds in File; Options are those of open/4.
read_file_to_terms(File, Terms, Options) :-
    read_file(File, Options, terms, Read),
    Terms = Read.

% setup_call_cleanup/3 would look for its goals among the program's predicates.
read_file(File, Options, Kind, Contents) :-
    open(File, read, Stream, Options),
    catch(read_all(Kind, Stream, Contents), Ball, ( close(Stream), throw(Ball) )),
    close(Stream).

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
    read_file_to_codes(File, Codes, []),
    phrase(Body, Codes).
