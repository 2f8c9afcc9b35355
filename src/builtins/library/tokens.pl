% GNU Prolog's input of one token at a time.
%
% These rules only find where a token ends. The reader says what its text means.

%! read_token(-Token)
% As read_token/2, on the current input.
read_token(Token) :-
    current_input(Stream),
    read_token(Stream, Token).

%! read_token(+Stream, -Token)
% Reads an atom, a number, var(Name), string(Atom), back_quotes(Atom), or punct(P) for a bracket, a
% bar, full_stop or end_of_file.
read_token(Stream, Token) :-
    get_char(Stream, First),
    token_from(First, Stream, Found),
    Token = Found.

token_from(First, Stream, Token) :-
    (   First == end_of_file
    ->  Token = punct(end_of_file)
    ;   passed_layout(First, Stream)
    ->  read_token(Stream, Token)
    ;   char_type(First, digit)
    ->  number_token_chars(First, Stream, Chars),
        number_chars(Token, [First|Chars])
    ;   char_type(First, csymf)
    ->  token_chars(csym, Stream, Chars),
        atom_chars(Name, [First|Chars]),
        ( ( First == '_' ; char_type(First, upper) ) -> Token = var(Name) ; Token = Name )
    ;   memberchk(First-Kind, ['\''-atom, '"'-string, '`'-back_quotes])
    ->  quoted_token_chars(First, Stream, Chars),
        atom_to_term([First|Chars], Text, _),
        ( Kind == atom -> Token = Text ; text_atom(Text, Atom), Token =.. [Kind, Atom] )
    ;   memberchk(First, ['(', ')', '[', ']', '{', '}', '|'])
    ->  Token = punct(First)
    ;   First == '.',
        peek_char(Stream, Next),
        ( memberchk(Next, [end_of_file, '%']) ; char_type(Next, space) )
    ->  Token = punct(full_stop)
    ;   char_type(First, prolog_symbol)
    ->  token_chars(prolog_symbol, Stream, Chars),
        atom_chars(Token, [First|Chars])
    ;   Token = First
    ).

passed_layout(First, Stream) :-
    (   First == '%'
    ->  skip(Stream, 0'\n)
    ;   First == (/)
    ->  peek_char(Stream, *),
        get_char(Stream, _),
        pass_comment(Stream)
    ;   char_type(First, space)
    ).

pass_comment(Stream) :-
    get_char(Stream, Char),
    (   Char == end_of_file -> syntax_error('the input ends inside a comment')
    ;   Char == (*), peek_char(Stream, /) -> get_char(Stream, _)
    ;   pass_comment(Stream)
    ).

token_chars(Class, Stream, Chars) :-
    peek_char(Stream, Char),
    (   char_type(Char, Class)
    ->  get_char(Stream, _),
        Chars = [Char|Rest],
        token_chars(Class, Stream, Rest)
    ;   Chars = []
    ).

number_token_chars(First, Stream, Chars) :-
    (   First == '0', passed_chars(Stream, ['\'', Char])
    ->  (   ( Char == (\) ; Char == '\'' )
        ->  get_char(Stream, Escaped),
            Chars = ['\'', Char, Escaped]
        ;   Chars = ['\'', Char]
        )
    ;   First == '0', member(Base, [x, o, b]), passed_before(Stream, [Base], xdigit)
    ->  token_chars(xdigit, Stream, Digits),
        Chars = [Base|Digits]
    ;   token_chars(digit, Stream, Whole),
        (   passed_before(Stream, ['.'], digit)
        ->  token_chars(digit, Stream, Fraction),
            exponent_token_chars(Stream, Exponent),
            append([Whole, ['.'|Fraction], Exponent], Chars)
        ;   Chars = Whole
        )
    ).

exponent_token_chars(Stream, Chars) :-
    (   member(Letter, [e, 'E']),
        member(Sign, [[], [+], [-]]),
        passed_before(Stream, [Letter|Sign], digit)
    ->  token_chars(digit, Stream, Digits),
        append([Letter|Sign], Digits, Chars)
    ;   Chars = []
    ).

% Reads Chars if they come next, and a character of Type follows them. It looks no further than it
% must, since the input may be a person.
passed_before(Stream, [Char|Chars], Type) :-
    peek_char(Stream, Char),
    append([Char|Chars], [Next], Ahead),
    chars_ahead(Stream, Ahead),
    char_type(Next, Type),
    passed_chars(Stream, [Char|Chars]).

passed_chars(Stream, [Char|Chars]) :-
    peek_char(Stream, Char),
    chars_ahead(Stream, [Char|Chars]),
    length([Char|Chars], Count),
    codes_up_to(Count, Stream, _).

chars_ahead(Stream, Chars) :-
    length(Chars, Count),
    peek_string(Stream, Count, String),
    string_chars(String, Found),
    Chars = Found.

quoted_token_chars(Quote, Stream, [Char|Chars]) :-
    get_char(Stream, Char),
    (   Char == end_of_file
    ->  syntax_error('the input ends inside quotes')
    ;   ( Char == (\) ; Char == Quote, peek_char(Stream, Quote) )
    ->  get_char(Stream, Second),
        escape_token_chars(Char, Second, Stream, Chars, Rest),
        quoted_token_chars(Quote, Stream, Rest)
    ;   Char == Quote
    ->  Chars = []
    ;   quoted_token_chars(Quote, Stream, Chars)
    ).

% An escape that gives a code ends with a backslash of its own.
escape_token_chars(First, Second, Stream, [Second|Chars], Rest) :-
    (   First == (\), ( Second == x ; char_type(Second, digit) )
    ->  token_chars(xdigit, Stream, Digits),
        ( passed_chars(Stream, [\]) -> End = [\|Rest] ; End = Rest ),
        append(Digits, End, Chars)
    ;   Chars = Rest
    ).

%! read_atom(-Atom)
% As read_atom/2, on the current input.
read_atom(Atom) :-
    current_input(Stream),
    read_atom(Stream, Atom).

%! read_atom(+Stream, -Atom)
% Reads a token, which must be an atom; it needs no full stop.
read_atom(Stream, Atom) :-
    read_token(Stream, Token),
    ( atom(Token) -> Atom = Token ; syntax_error('an atom was expected') ).

%! read_integer(-Integer)
% As read_integer/2, on the current input.
read_integer(Integer) :-
    current_input(Stream),
    read_integer(Stream, Integer).

%! read_integer(+Stream, -Integer)
% Reads a token, which must be an integer, perhaps after a minus sign.
read_integer(Stream, Integer) :-
    read_signed_token(Stream, Token),
    ( integer(Token) -> Integer = Token ; syntax_error('an integer was expected') ).

%! read_number(-Number)
% As read_number/2, on the current input.
read_number(Number) :-
    current_input(Stream),
    read_number(Stream, Number).

%! read_number(+Stream, -Number)
% Reads a token, which must be a number, perhaps after a minus sign.
read_number(Stream, Number) :-
    read_signed_token(Stream, Token),
    ( number(Token) -> Number = Token ; syntax_error('a number was expected') ).

read_signed_token(Stream, Token) :-
    read_token(Stream, First),
    (   First == (-), peek_char(Stream, Next), char_type(Next, digit)
    ->  read_token(Stream, Magnitude),
        Token is -Magnitude
    ;   Token = First
    ).

%! read_token_from_atom(+Text, -Token)
% Token is the first that read_token/2 finds in Text.
read_token_from_atom(Text, Token) :-
    open_string(Text, Stream),
    catch(read_token(Stream, Found), Ball, ( close(Stream), throw(Ball) )),
    close(Stream),
    Token = Found.

%! read_token_from_chars(+Text, -Token)
% The same as read_token_from_atom/2.
read_token_from_chars(Text, Token) :-
    read_token_from_atom(Text, Token).

%! read_token_from_codes(+Text, -Token)
% The same as read_token_from_atom/2.
read_token_from_codes(Text, Token) :-
    read_token_from_atom(Text, Token).
