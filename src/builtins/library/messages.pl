% Messages, as SWI-Prolog makes them: a term becomes a list of lines, which a hook may take.

%! print_message(+Kind, @Message)
% Writes Message to user_error, unless Kind is silent or the program's message_hook(Message, Kind,
% Lines) succeeds. Message may be an error, format(Template, Arguments), or a term for the program's
% prolog:message//1.
print_message(Kind, Message) :-
    require(callable, Kind),
    message_lines(Message, Lines),
    (   message_was_hooked(Message, Kind, Lines)
    ->  true
    ;   Kind == silent
    ->  true
    ;   print_message_lines(user_error, kind(Kind), Lines)
    ).

message_was_hooked(Message, Kind, Lines) :-
    current_predicate(message_hook/3),
    \+ global_value('$in_message_hook', true),
    Hook = message_hook(Message, Kind, Lines),
    \+ \+ ( b_setval('$in_message_hook', true), call(Hook) ).

message_lines(Message, Lines) :-
    (   var(Message)
    ->  Lines = ['~q'-[Message]]
    ;   current_predicate(prolog:message/3), phrase(prolog:message(Message), Own)
    ->  Lines = Own
    ;   Message = format(Template, Arguments)
    ->  Lines = [Template-Arguments]
    ;   Message = error(Formal, _), nonvar(Formal)
    ->  error_summary(Message, Summary),
        Lines = ['~a'-[Summary]]
    ;   Lines = ['~q'-[Message]]
    ).

%! print_message_lines(+Stream, +Prefix, +Lines)
% Writes Lines, whose elements are Template-Arguments, Template, nl, flush or ansi(Style, Template,
% Arguments); each line starts with the template Prefix, or the one for kind(Kind).
print_message_lines(Stream, Prefix, Lines) :-
    require(list, Lines),
    message_prefix(Prefix, Start),
    ( append(Shown, [Last], Lines), Last == nl -> true ; Shown = Lines ),
    message_text(Shown, Start, Text, []),
    ( last(Lines, flush) -> Ending = '' ; Ending = '\n' ),
    ( Prefix = kind(_) -> Template = '~N~s~s~a' ; Template = '~s~s~a' ),
    ( Lines == [] -> true ; format(Stream, Template, [Start, Text, Ending]) ),
    flush_output(Stream).

message_prefix(Prefix, Codes) :-
    require(nonvar, Prefix),
    (   Prefix = kind(Kind)
    ->  (   memberchk(Kind, [informational, information, debug, debug(_)]) -> Codes = "% "
        ;   memberchk(Kind, [help, banner, query]) -> Codes = ""
        ;   format(codes(Codes), '~w: ', [Kind])
        )
    ;   format(codes(Codes), Prefix, [])
    ).

message_text([], _, Text, Text).
message_text([Element|Elements], Start, Text, Rest) :-
    require(nonvar, Element),
    (   Element == nl -> append([0'\n|Start], More, Text)
    ;   memberchk(Element, [flush, at_same_line]) -> Text = More
    ;   Element = url(Place) -> format(codes(Text, More), '~w', [Place])
    ;   ( Element = Template-Arguments ; Element = ansi(_, Template, Arguments) )
    ->  format(codes(Text, More), Template, Arguments)
    ;   format(codes(Text, More), Element, [])
    ),
    message_text(Elements, Start, More, Rest).

%! message_to_string(@Message, -String)
% String is what print_message/2 would write, without a prefix or a final line break.
message_to_string(Message, String) :-
    message_lines(Message, Lines),
    message_text(Lines, "", Codes, []),
    text_to_string(Codes, String).
