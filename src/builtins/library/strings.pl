% Text predicates from SWI-Prolog. There is no string type: they take any text, and give code lists.

%! string_concat(?Start, ?End, ?Whole)
% Like atom_concat/3, for strings.
string_concat(Start, End, Whole) :-
    (   ground(Start), ground(End)
    ->  string_codes(Start, StartCodes),
        string_codes(End, EndCodes),
        append(StartCodes, EndCodes, Codes),
        text_to_string(Codes, Whole)
    ;   text_atom(Whole, WholeAtom),
        given_atom(Start, StartAtom),
        given_atom(End, EndAtom),
        atom_concat(StartAtom, EndAtom, WholeAtom),
        found_string(StartAtom, Start),
        found_string(EndAtom, End)
    ).

%! sub_string(+Text, ?Before, ?Length, ?After, ?Part)
% Like sub_atom/5, for strings.
sub_string(Text, Before, Length, After, Part) :-
    text_atom(Text, Atom),
    given_atom(Part, PartAtom),
    sub_atom(Atom, Before, Length, After, PartAtom),
    found_string(PartAtom, Part).

given_atom(Text, Atom) :-
    (   ground(Text)
    ->  text_atom(Text, Atom)
    ;   true
    ).

found_string(Atom, String) :-
    (   ground(String)
    ->  true
    ;   atom_codes(Atom, String)
    ).

%! text_concat(?Start, ?End, ?Whole)
% Like atom_concat/3 if the texts given are atomic, and like string_concat/3 otherwise.
text_concat(Start, End, Whole) :-
    (   ( is_list(Start) ; is_list(End) ; is_list(Whole) )
    ->  string_concat(Start, End, Whole)
    ;   nonvar(Start), nonvar(End)
    ->  atomic_list_concat([Start, End], Whole)
    ;   atom_concat(Start, End, Whole)
    ).

%! string_code(+Index, +Text, -Code)
% Code is at Index in Text, counting from 1.
string_code(Index, Text, Code) :-
    require(not_less_than_zero, Index),
    string_codes(Text, Codes),
    nth1(Index, Codes, Code).

%! string_to_atom(?String, ?Atom)
% String and Atom have the same text.
string_to_atom(String, Atom) :-
    (   ground(String)
    ->  text_atom(String, Atom)
    ;   atom_string(Atom, String)
    ).

%! string_to_list(?String, ?Codes)
% An older name for string_codes/2.
string_to_list(String, Codes) :-
    string_codes(String, Codes).

%! atomics_to_string(+Parts, -String)
% Like atomic_list_concat/2, but gives a string.
atomics_to_string(Parts, String) :-
    atomics_to_string(Parts, '', String).

%! atomics_to_string(+Parts, +Separator, -String)
% Like atomic_list_concat/3, but gives a string.
atomics_to_string(Parts, Separator, String) :-
    atomic_list_concat(Parts, Separator, Atom),
    atom_string(Atom, String).

%! concat_atom(+Parts, -Atom)
% An older name for atomic_list_concat/2.
concat_atom(Parts, Atom) :-
    atomic_list_concat(Parts, Atom).

%! concat_atom(?Parts, +Separator, ?Atom)
% An older name for atomic_list_concat/3.
concat_atom(Parts, Separator, Atom) :-
    atomic_list_concat(Parts, Separator, Atom).

%! number_atom(?Number, ?Atom)
% GNU Prolog's atom_number/2, which raises a syntax error where that fails.
number_atom(Number, Atom) :-
    (   atom(Atom)
    ->  atom_codes(Atom, Codes),
        number_codes(Number, Codes)
    ;   number_codes(Number, Codes),
        atom_codes(Atom, Codes)
    ).

%! normalize_space(+Output, +Text)
% Trims Text and makes each run of white space one space; Output is as for format/3.
normalize_space(Output, Text) :-
    collapse_space(Text, Codes),
    format(Output, '~s', [Codes]).
