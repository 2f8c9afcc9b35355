% Lists of options, each written Name(Value) or Name = Value.

%! option(?Option, +Options)
% The first of Options with the same name as Option unifies with it.
option(Option, Options) :-
    first_option(Option, Options, Found),
    Option = Found.

%! option(?Option, +Options, +Default)
% As option/2, but if there is none, the argument of Option is Default.
option(Option, Options, Default) :-
    (   first_option(Option, Options, Found)
    ->  Option = Found
    ;   arg(1, Option, Default)
    ).

first_option(Option, Options, Found) :-
    require(compound, Option),
    require(list, Options),
    functor(Option, Name, Arity),
    functor(Found, Name, Arity),
    (   memberchk(Found, Options)
    ->  true
    ;   Found =.. [Name, Value],
        memberchk(Name = Value, Options)
    ).
