% Classifying characters.

%! char_type(?Char, ?Type)
% Char has Type, such as alpha, digit(Weight), space, upper(Lower), punct or to_lower(Other).
char_type(Char, Type) :-
    Type == end_of_file,
    !,
    ( Char = end_of_file -> true ; Char == -1 ).
char_type(Char, Type) :-
    some_type(Type),
    (   var(Char)
    ->  codes_of_type(Type, 0, Code),
        char_code(Char, Code)
    ;   true
    ),
    char_has_type(Char, Type).

%! code_type(?Code, ?Type)
% Like char_type/2, but gives codes.
code_type(Code, Type) :-
    Type == end_of_file,
    !,
    ( Code = -1 -> true ; Code == end_of_file ).
code_type(Code, Type) :-
    some_type(Type),
    (   var(Code)
    ->  codes_of_type(Type, 0, Code)
    ;   true
    ),
    code_has_type(Code, Type).

some_type(Type) :-
    (   var(Type)
    ->  character_types(Types),
        member(Type, Types)
    ;   true
    ).

codes_of_type(Type, From, Code) :-
    next_code_of_type(Type, From, First),
    codes_from(First, Type, Code).

% Looks one code ahead, so that the last leaves no choice point.
codes_from(Current, Type, Code) :-
    From is Current + 1,
    (   next_code_of_type(Type, From, Next)
    ->  (   Code = Current
        ;   codes_from(Next, Type, Code)
        )
    ;   Code = Current
    ).

%! lower_upper(?Lower, ?Upper)
% Lower and Upper are the two cases of a character, or the same if it has none.
lower_upper(Lower, Upper) :-
    (   nonvar(Lower)
    ->  char_has_type(Upper, to_upper(Lower))
    ;   char_has_type(Lower, to_lower(Upper))
    ).

%! is_alpha(?Code)
% Code is a letter.
is_alpha(Code) :-
    code_type(Code, alpha).

%! is_alnum(?Code)
% Code is a letter or a digit.
is_alnum(Code) :-
    code_type(Code, alnum).

%! is_digit(?Code)
% Code is a decimal digit.
is_digit(Code) :-
    code_type(Code, digit).

%! is_lower(?Code)
% Code is a lower-case letter.
is_lower(Code) :-
    code_type(Code, lower).

%! is_upper(?Code)
% Code is an upper-case letter.
is_upper(Code) :-
    code_type(Code, upper).

%! is_space(?Code)
% Code is white space.
is_space(Code) :-
    code_type(Code, space).

%! is_punct(?Code)
% Code is a punctuation mark.
is_punct(Code) :-
    code_type(Code, punct).

%! is_ascii(?Code)
% Code is in ASCII.
is_ascii(Code) :-
    code_type(Code, ascii).

%! is_cntrl(?Code)
% Code is a control character.
is_cntrl(Code) :-
    code_type(Code, cntrl).

%! is_csym(?Code)
% Code is a letter, a digit or an underscore.
is_csym(Code) :-
    code_type(Code, csym).

%! is_csymf(?Code)
% Code is a letter or an underscore.
is_csymf(Code) :-
    code_type(Code, csymf).

%! is_graph(?Code)
% Code is a visible character.
is_graph(Code) :-
    code_type(Code, graph).

%! is_print(?Code)
% Code is a visible character or a space.
is_print(Code) :-
    code_type(Code, print).

%! is_period(?Code)
% Code is a full stop, a question mark or an exclamation mark.
is_period(Code) :-
    code_type(Code, period).

%! is_quote(?Code)
% Code is a quotation mark of any of the three kinds.
is_quote(Code) :-
    code_type(Code, quote).

%! is_white(?Code)
% Code is a space or a tab.
is_white(Code) :-
    code_type(Code, white).

%! is_newline(?Code)
% Code is a line feed.
is_newline(Code) :-
    code_type(Code, newline).

%! is_endline(?Code)
% Code is a line feed, a vertical tab, a form feed or a carriage return.
is_endline(Code) :-
    between(10, 13, Code).

%! is_newpage(?Code)
% Code is a form feed.
is_newpage(12).

%! is_endfile(?Code)
% Code is -1, which is read at the end of a file.
is_endfile(-1).

%! is_paren(?Open, ?Close)
% The codes are a pair of brackets.
is_paren(0'(, 0')).
is_paren(0'[, 0']).
is_paren(0'{, 0'}).

%! is_digit(?Code, +Base, ?Weight)
% Code is the digit for Weight in Base.
is_digit(Code, Base, Weight) :-
    Digits = "0123456789abcdefghijklmnopqrstuvwxyz",
    (   var(Code)
    ->  nth0(Weight, Digits, Code)
    ;   to_lower(Code, Lower),
        once(nth0(Weight, Digits, Lower))
    ),
    Weight < Base.

%! to_lower(+Code, -Lower)
% Lower is the code of the character in lower case.
to_lower(Code, Lower) :-
    code_has_type(Lower, to_lower(Code)).

%! to_upper(+Code, -Upper)
% Upper is the code of the character in upper case.
to_upper(Code, Upper) :-
    code_has_type(Upper, to_upper(Code)).

%! upper_lower(?Upper, ?Lower)
% The codes are the two cases of a letter.
upper_lower(Upper, Lower) :-
    code_type(Upper, upper(Lower)).
