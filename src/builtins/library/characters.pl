% Classifying characters.

%! char_type(?Char, ?Type)
% Char has Type, such as alpha, digit(Weight), space, upper(Lower), punct or to_lower(Other).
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
