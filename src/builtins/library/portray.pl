% Output that calls the program: portray/1, and the goals of format's ~@.
%
% A builtin cannot call a goal, so it hands over to these predicates. They capture what the goals
% write, and give the builtin that text.

% write_with_hooks(+Stream, @Term, +Options): write_term/3, with the options that Rust passes on.
write_with_hooks(Stream, Term, Options) :-
    hooked_text(Term, Options, Text),
    write(Stream, Text).

hooked_text(Term, Options, Text) :-
    split_options(Options, [portray, portrayed, portray_goal, namevars, fullstop, nl], Own, Plain),
    reverse(Own, LastFirst),
    findall(Hook, write_hook(LastFirst, Hook), Hooks),
    (   Hooks == []
    ->  Shown = Term,
        Names = []
    ;   require(acyclic, Term),
        portrayed_parts([Term], Hooks-Options, [Shown], Names, [])
    ),
    option(variable_names(Given), Plain, []),
    append(Names, Given, AllNames),
    append(Plain, [variable_names(AllNames)], Final),
    format(atom(Marked), '~W', [Shown, Final]),
    hook_mark(Mark),
    atomic_list_concat(Pieces, Mark, Marked),
    atomic_list_concat(Pieces, Written),
    term_ending(Written, LastFirst, Ending),
    atomic_list_concat([Written, Ending], Text).

write_hook(Options, names) :-
    is_switched_on(namevars, Options).
write_hook(Options, Hook) :-
    (   memberchk(portray_goal(Goal), Options)
    ->  Hook = goal(Goal)
    ;   ( is_switched_on(portray, Options) -> true ; is_switched_on(portrayed, Options) ),
        current_predicate(portray/1),
        Hook = portray
    ).

is_switched_on(Name, Options) :-
    Option =.. [Name, Value],
    memberchk(Option, Options),
    (   Value == true -> true
    ;   Value == false -> fail
    ;   require(nonvar, Value),
        domain_error(write_option, Option)
    ).

term_ending(Written, Options, Ending) :-
    ( is_switched_on(nl, Options) -> Last = '\n' ; Last = '' ),
    (   is_switched_on(fullstop, Options)
    ->  ( sub_atom(Written, _, 1, 0, Char), char_type(Char, prolog_symbol) -> Gap = ' ' ; Gap = '' ),
        ( Last == '' -> After = ' ' ; After = Last ),
        atomic_list_concat([Gap, '.', After], Ending)
    ;   Ending = Last
    ).

% A part that a hook writes becomes a variable whose name is that text. The writer would space the
% name like a token, so it stands between two marks, which are removed afterwards. The mark is a
% code that Unicode reserves for such uses.
hook_mark('\xFFFF\').

portrayed_parts([], _, []) --> [].
portrayed_parts([Part|Parts], Context, [Shown|Rest]) -->
    (   { var(Part) }
    ->  { Shown = Part }
    ;   { Context = Hooks-Options, member(Hook, Hooks), hook_text(Hook, Part, Options, Text) }
    ->  { hook_mark(Mark), atomic_list_concat([Mark, Text, Mark], Name) },
        [Name = Shown]
    ;   { Part = [_|_] }
    ->  portrayed_elements(Part, Context, Shown)
    ;   { Part =.. [Functor|Arguments] },
        portrayed_parts(Arguments, Context, ShownArguments),
        { Shown =.. [Functor|ShownArguments] }
    ),
    portrayed_parts(Parts, Context, Rest).

% The hook sees a list and its elements, but not each of its tails.
portrayed_elements(List, Context, Shown) -->
    (   { nonvar(List), List = [Element|Tail] }
    ->  { Shown = [ShownElement|ShownTail] },
        portrayed_parts([Element], Context, [ShownElement]),
        portrayed_elements(Tail, Context, ShownTail)
    ;   { List == [] }
    ->  { Shown = [] }
    ;   portrayed_parts([List], Context, [Shown])
    ).

hook_text(names, '$VARNAME'(Name), _, Name) :-
    atom(Name).
hook_text(portray, Part, _, Text) :-
    output_of(portray(Part), Text).
hook_text(goal(Goal), Part, Options, Text) :-
    output_of(call(Goal, Part, Options), Text).

% The bindings that Goal makes are undone.
output_of(Goal, Text) :-
    findall(Atom, with_output_to(atom(Atom), Goal), [Text]).

% format_with_hooks(+Output, +Template, @Arguments, +Requests): format/3, where the directives that
% call the program have made Requests.
format_with_hooks(Output, Template, Arguments, Requests) :-
    strip_module(Template, Module, _),
    requested_texts(Requests, Module, Texts),
    format_with_texts(Output, Template, Arguments, Texts).

requested_texts([], _, []).
requested_texts([Request|Requests], Module, [Text|Texts]) :-
    requested_text(Request, Module, Text),
    requested_texts(Requests, Module, Texts).

requested_text(call(Goal), Module, Text) :-
    output_of(Module:Goal, Text).
requested_text(print(Term), _, Text) :-
    hooked_text(Term, [portray(true), numbervars(true), quoted(true)], Text).
requested_text(write(Term, Options), _, Text) :-
    hooked_text(Term, Options, Text).

print_with_hooks(Stream, Term) :-
    requested_text(print(Term), user, Text),
    write(Stream, Text).

%! portray_clause(+Stream, @Clause, +Options)
% As portray_clause/2, with variable_names(Pairs) for the variables that are not to have letters.
portray_clause(Stream, Clause, Options) :-
    require_options(Options, [variable_names(list)], portray_clause_option),
    option(variable_names(Names), Options, []),
    portray_named_clause(Stream, Clause, [variable_names(Names)]).

%! get_print_stream(-Stream)
% Stream is where portray/1 should write: the current output.
get_print_stream(Stream) :-
    current_output(Stream).

%! write_length(@Term, -Length, +Options)
% write_term/2 would write Length characters; with max_length(N), it fails if they are more.
write_length(Term, Length, Options) :-
    select_option(max_length(Max), Options, WriteOptions, _),
    format(atom(Text), '~W', [Term, WriteOptions]),
    atom_length(Text, Length),
    ( var(Max) -> true ; Length =< Max ).

%! print_term(@Term, +Options)
% Writes Term with an argument to a line wherever it is too wide; Options are output(Stream),
% left_margin(N), right_margin(N) and write_options(List).
print_term(Term, Options) :-
    require_options(Options, [ output(nonvar), left_margin(nonneg), right_margin(nonneg),
                               write_options(list) ], print_term_option),
    require(acyclic, Term),
    current_output(Current),
    option(output(Stream), Options, Current),
    option(left_margin(Left), Options, 0),
    option(right_margin(Right), Options, 72),
    option(write_options(Style), Options, [quoted(true), numbervars(true), portray(true)]),
    pretty_term(Term, Left, page(Stream, Right, Style), 1200).

pretty_term(Term, Column, Page, Priority) :-
    Page = page(Stream, Right, Style),
    format(atom(Text), '~W', [Term, [priority(Priority)|Style]]),
    atom_length(Text, Width),
    (   ( Column + Width =< Right ; Column >= Right ; \+ compound(Term) )
    ->  write(Stream, Text)
    ;   is_list(Term)
    ->  write(Stream, '[ '),
        Inner is Column + 2,
        pretty_arguments(Term, Inner, Page),
        format(Stream, '~n~*c]', [Column, 32])
    ;   Term =.. [Name|Arguments],
        Term \= [_|_],
        \+ current_op(_, _, Name)
    ->  format(atom(Opening), '~W(', [Name, Style]),
        write(Stream, Opening),
        atom_length(Opening, Length),
        Inner is Column + Length,
        pretty_arguments(Arguments, Inner, Page),
        write(Stream, ')')
    ;   write(Stream, Text)
    ).

pretty_arguments([Argument|Arguments], Column, Page) :-
    pretty_term(Argument, Column, Page, 999),
    (   Arguments == []
    ->  true
    ;   arg(1, Page, Stream),
        format(Stream, ',~n~*c', [Column, 32]),
        pretty_arguments(Arguments, Column, Page)
    ).
