% Lists of options, each written Name(Value) or Name = Value.

%! option(?Option, +Options)
% The first of Options with the same name as Option unifies with it.
option(Option, Options) :-
    first_option(Option, Options, Found, _),
    Option = Found.

%! option(?Option, +Options, +Default)
% As option/2, but if there is none, the argument of Option is Default.
option(Option, Options, Default) :-
    select_option(Option, Options, _, Default).

%! select_option(?Option, +Options, -Rest)
% As option/2, and Rest has the other options.
select_option(Option, Options, Rest) :-
    first_option(Option, Options, Found, Others),
    Option-Rest = Found-Others.

%! select_option(?Option, +Options, -Rest, +Default)
% As option/3, and Rest has the other options.
select_option(Option, Options, Rest, Default) :-
    (   first_option(Option, Options, Found, Others)
    ->  Option-Rest = Found-Others
    ;   arg(1, Option, Default),
        Rest = Options
    ).

first_option(Option, Options, Found, Rest) :-
    require(callable, Option),
    require(list, Options),
    functor(Option, Name, Arity),
    functor(Found, Name, Arity),
    (   selectchk(Found, Options, Rest)
    ->  true
    ;   Found =.. [Name, Value],
        selectchk(Name = Value, Options, Rest)
    ).

%! merge_options(+New, +Old, -Merged)
% Merged has the options of New, and those of Old whose names are not in New, as Name(Value).
merge_options(New, Old, Merged) :-
    require(list, New),
    require(list, Old),
    append(New, Old, Both),
    canonical_options(Both, Named),
    (   ( New == [] ; Old == [] )
    ->  Unique = Named
    ;   sort(1, @<, Named, Unique)
    ),
    pairs_values(Unique, Merged).

canonical_options([], []).
canonical_options([Option|Options], [Name-Canonical|Named]) :-
    canonical_option(Option, Name, Canonical),
    canonical_options(Options, Named).

canonical_option(Option, Name, Canonical) :-
    require(callable, Option),
    (   Option = (Name = Value)
    ->  Canonical =.. [Name, Value]
    ;   functor(Option, Name, _),
        Canonical = Option
    ).

% require_options(+Options, +Known, +Domain): each option is one of Known, which are atoms and
% Name(Type). Every predicate of the library that takes options checks them so: none is ignored.
require_options(Options, Known, Domain) :-
    require(list, Options),
    \+ ( member(Option, Options), \+ known_option(Option, Known), domain_error(Domain, Option) ).

known_option(Option, Known) :-
    canonical_option(Option, Name, Canonical),
    (   Canonical =.. [Name, Value]
    ->  Declared =.. [Name, Type],
        memberchk(Declared, Known),
        require(Type, Value)
    ;   atom(Canonical),
        memberchk(Canonical, Known)
    ).

% split_options(+Options, +Names, -Named, -Others): Named are those with one of Names.
split_options(Options, Names, Named, Others) :-
    require(list, Options),
    split_each_option(Options, Names, Named, Others).

split_each_option([], _, [], []).
split_each_option([Option|Options], Names, Named, Others) :-
    canonical_option(Option, Name, Canonical),
    (   memberchk(Name, Names)
    ->  Named = [Canonical|Rest],
        split_each_option(Options, Names, Rest, Others)
    ;   Others = [Canonical|Rest],
        split_each_option(Options, Names, Named, Rest)
    ).

%! argv_options(+Arguments, -Positional, -Options)
% Options has name(Value) for each --name=Value, and name(true) or name(false) for --name or
% --no-name; Positional has the rest, and all after --.
argv_options(Arguments, Positional, Options) :-
    require(list(atom), Arguments),
    command_options(Arguments, Positional, Options).

command_options([], [], []).
command_options([Argument|Arguments], Positional, Options) :-
    (   Argument == '--'
    ->  Positional-Options = Arguments-[]
    ;   atom_concat('--', Setting, Argument)
    ->  command_option(Setting, Option),
        Options = [Option|Rest],
        command_options(Arguments, Positional, Rest)
    ;   Positional = [Argument|Rest],
        command_options(Arguments, Rest, Options)
    ).

command_option(Setting, Option) :-
    (   sub_atom(Setting, Before, _, After, =)
    ->  sub_atom(Setting, 0, Before, _, Written),
        sub_atom(Setting, _, After, 0, Text),
        ( atom_number(Text, Number) -> Value = Number ; Value = Text )
    ;   atom_concat('no-', Written, Setting)
    ->  Value = false
    ;   Written-Value = Setting-true
    ),
    atomic_list_concat(Words, -, Written),
    atomic_list_concat(Words, '_', Name),
    Option =.. [Name, Value].

%! meta_options(:IsMeta, :Options, -Qualified) is meta(1, :, ?)
% Qualified is Options, with their module on the value of each one whose name passes call(IsMeta, Name).
meta_options(IsMeta, Given, Qualified) :-
    strip_module(Given, Module, Options),
    require(list, Options),
    qualified_options(Options, IsMeta, Module, Qualified).

qualified_options([], _, _, []).
qualified_options([Option|Options], IsMeta, Module, [New|Qualified]) :-
    (   ( Option = (Name = Value) -> New = (Name = Module:Value) ; Option =.. [Name, Value], New =.. [Name, Module:Value] ),
        call(IsMeta, Name)
    ->  true
    ;   New = Option
    ),
    qualified_options(Options, IsMeta, Module, Qualified).
