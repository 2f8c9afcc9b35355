% Asking about modules, and running a goal on behalf of one.

%! current_module(?Module) is enquiry
% Module is user, system, or one that the program has made.
current_module(Module) :-
    (   var(Module)
    ->  module_names(Modules),
        member(Module, Modules)
    ;   is_module(Module)
    ).

%! module_property(?Module, ?Property)
% Property is class(Class), file(File), exports(Indicators) or
% exported_operators(Operators), and holds for Module.
module_property(Module, Property) :-
    current_module(Module),
    property_of_module(Property, Module).

property_of_module(class(Class), Module) :-
    ( Module == system -> Class = system ; Class = user ).
property_of_module(file(File), Module) :-
    module_file(Module, File).
property_of_module(exports(Indicators), Module) :-
    module_exports(Module, Indicators, _).
property_of_module(exported_operators(Operators), Module) :-
    module_exports(Module, _, Operators),
    Operators \== [].

%! strip_module(:Term, -Module, -Plain) is meta(:, ?, ?)
% Plain is Term without its qualifiers. Module is the innermost, or else the caller's.
strip_module(Term, Module, Plain) :-
    split_qualified(Term, Module, Plain).

%! meta_predicate(:Heads) is declaration, meta(:)
% Declares which arguments arrive qualified with the caller's module: those
% marked with a digit, :, ^ or //.
meta_predicate(Heads) :-
    declare_meta(Heads).

%! module_transparent(:Indicators) is declaration, meta(:)
% Declares that the goals which these predicates pass on are looked up in the caller's module.
module_transparent(Indicators) :-
    declare_transparent(Indicators).

%! context_module(-Module) is meta(:)
% Module is the one whose clause calls this, or that called the transparent predicate that does.
context_module(Qualified) :-
    strip_module(Qualified, Module, Module).

%! @(:Goal, +Module)
% Calls Goal, and looks up the goals that are its arguments in Module.
@(Goal, Context) :-
    require(atom, Context),
    strip_module(Goal, Module, Plain),
    choice_level(Level),
    transparent_body(Plain, Module, Context, Level).

% call_transparent(+Goal, +Home, +Context): Context has called a transparent predicate of Home.
call_transparent(Goal, Home, Context) :-
    choice_level(Level),
    called_clause(Home, Goal, Body),
    transparent_body(Body, Home, Context, Level).

% transparent_body(+Body, +Module, +Context, +Level): a cut goes back to Level.
transparent_body(Body, Module, Context, Level) :-
    (   \+ callable(Body)
    ->  call(Context:Body)
    ;   Body == !
    ->  cut_to(Level)
    ;   Body = (First, Second)
    ->  transparent_body(First, Module, Context, Level),
        transparent_body(Second, Module, Context, Level)
    ;   Body = (Either ; Or)
    ->  transparent_branches(Either, Or, Module, Context, Level)
    ;   ( Body = (_ -> _) ; Body = (_ *-> _) )
    ->  transparent_branches(Body, fail, Module, Context, Level)
    ;   Body = (\+ Goal)
    ->  \+ @(Module:Goal, Context)
    ;   Body = _:_
    ->  call_body(Body, Level)
    ;   transparent_home(Module:Body, Home, Goal)
    ->  call_transparent(Goal, Home, Context)
    ;   with_qualified_arguments(Module:Body, Context, Goal),
        call(Module:Goal)
    ).

transparent_branches(Either, Or, Module, Context, Level) :-
    (   nonvar(Either), Either = (If -> Then)
    ->  (   @(Module:If, Context)
        ->  transparent_body(Then, Module, Context, Level)
        ;   transparent_body(Or, Module, Context, Level)
        )
    ;   nonvar(Either), Either = (If *-> Then)
    ->  (   @(Module:If, Context)
        *-> transparent_body(Then, Module, Context, Level)
        ;   transparent_body(Or, Module, Context, Level)
        )
    ;   (   transparent_body(Either, Module, Context, Level)
        ;   transparent_body(Or, Module, Context, Level)
        )
    ).

% transparent_home(+Goal, -Home, -Plain): Goal calls a transparent predicate, which is Plain in Home.
transparent_home(Goal, Home, Plain) :-
    predicate_properties(Goal, Properties),
    memberchk(transparent, Properties),
    \+ meta_head(Goal, _),
    predicate_home(Goal, Home, Plain).

% with_qualified_arguments(+Module:Goal, +Context, -Qualified): Goal, as a call from Context passes it on.
with_qualified_arguments(Module:Goal, Context, Qualified) :-
    (   meta_head(Module:Goal, Head)
    ->  Head =.. [_|Specifiers],
        Goal =.. [Name|Arguments],
        qualify_each(Specifiers, Arguments, Context, Passed),
        Qualified =.. [Name|Passed]
    ;   Qualified = Goal
    ).

qualify_each([], [], _, []).
qualify_each([Specifier|Specifiers], [Argument|Arguments], Context, [Passed|Rest]) :-
    (   ( integer(Specifier) ; memberchk(Specifier, [(:), (^), (//)]) )
    ->  qualify_argument(Context, Argument, Passed)
    ;   Passed = Argument
    ),
    qualify_each(Specifiers, Arguments, Context, Rest).
