% The formatted output of Edinburgh Prolog. What is not a directive is written as it stands.

%! writef(+Template)
% As writef/2, with no arguments.
writef(Template) :-
    writef(Template, []).

%! writef(+Template, +Arguments)
% Writes the text Template, with the next of Arguments for %w, %d, %p, %s (a text), %n (a code), %r
% (a term and a count), and %Nl, %Nr or %Nc (padded to N columns); \n and \l end the line.
writef(Template, Arguments) :-
    filled_template(Template, Arguments, Codes),
    format('~s', [Codes]).

%! swritef(-String, +Template)
% As swritef/3, with no arguments.
swritef(String, Template) :-
    swritef(String, Template, []).

%! swritef(-String, +Template, +Arguments)
% String is what writef/2 would write.
swritef(String, Template, Arguments) :-
    filled_template(Template, Arguments, Codes),
    text_to_string(Codes, String).

filled_template(Template, Arguments, Text) :-
    string_codes(Template, Codes),
    require(list, Arguments),
    writef_text(Codes, Arguments, Text).

writef_text([], _, []).
writef_text([Code|Codes], Arguments, Text) :-
    (   Code == 0'%, writef_directive(Arguments, Others, Directive, Values, Codes, Rest)
    ->  format(codes(Text, More), Directive, Values),
        writef_text(Rest, Others, More)
    ;   Code == 0'\\, writef_escape(Meant, Codes, Rest)
    ->  Text = [Meant|More],
        writef_text(Rest, Arguments, More)
    ;   Text = [Code|More],
        writef_text(Codes, Arguments, More)
    ).

% Each directive is put as one of format/2.
writef_directive([Term|Others], Others, '~w', [Term]) --> ( "w" ; "d" ).
writef_directive([Term|Others], Others, '~p', [Term]) --> "p".
writef_directive([Text|Others], Others, '~s', [Text]) --> "s".
writef_directive([Code|Others], Others, '~c', [Code]) --> "n".
writef_directive([Term, Count|Others], Others, '~s', [Codes]) -->
    "r",
    { format(codes(Once), '~w', [Term]),
      findall(Code, ( between(1, Count, _), member(Code, Once) ), Codes)
    }.
writef_directive(Arguments, Arguments, '', []) --> "f".
writef_directive([Term|Others], Others, Directive, [Term, Width]) -->
    digit(Digit), digits(Digits),
    (   ( "l" ; "L" ), { Directive = '~w~t~*|' }
    ;   ( "r" ; "R" ), { Directive = '~t~w~*|' }
    ;   ( "c" ; "C" ), { Directive = '~t~w~t~*|' }
    ),
    { number_codes(Width, [Digit|Digits]) }.

writef_escape(0'\n) --> ( "n" ; "l" ).
writef_escape(0'\r) --> "r".
writef_escape(0'\t) --> "t".
writef_escape(0'\\) --> "\\".
writef_escape(0'%) --> "%".
writef_escape(Code) --> { member(Count, [3, 2, 1]) }, date_digits(Count, Code).
