% Other systems' global variables, which start at 0. They share their names with nb_setval/2.
%
% An array of GNU Prolog is stored as '$array'(Growth, Elements). Elements is a compound term, and
% Growth is `fixed`, or auto(Initial) for an array that grows when an index is past its end.

%! g_assign(+Name, ?Value)
% GNU Prolog's nb_setval/2. The Value g_array(Size), g_array(Size, Initial) or g_array(List) makes
% an array, as do g_array_auto and g_array_extend; Name(Index, ...) is an element, and Name-N an
% argument.
g_assign(Name, Value) :-
    (   atom(Name), atomic(Value)
    ->  nb_setval(Name, Value)
    ;   nonvar(Name), Name = Whole-Selector
    ->  g_read(Whole, Old),
        g_selected(Name, Old, Selector, _, New, Value),
        g_assign(Whole, New)
    ;   g_place(Name, Place),
        g_stored(Value, Place, Stored),
        g_put(Place, Stored)
    ).

%! g_assignb(+Name, ?Value)
% Like g_assign/2, until backtracking.
g_assignb(Name, Value) :-
    (   nonvar(Name), Name = _-_
    ->  domain_error(g_argument_selector, Name)
    ;   g_place(Name, Place),
        g_stored(Value, Place, Stored),
        (   Place = element(Position, Elements)
        ->  setarg(Position, Elements, Stored)
        ;   b_setval(Name, Stored)
        )
    ).

%! g_link(+Name, ?Value)
% The same as g_assignb/2, which does not copy Value.
g_link(Name, Value) :-
    g_assignb(Name, Value).

%! g_read(+Name, -Value)
% Like nb_getval/2, but a variable that was never set is 0, and an array is g_array(List).
g_read(Name, Value) :-
    (   nonvar(Name), Name = Whole-Selector
    ->  g_read(Whole, Term),
        g_selected(Name, Term, Selector, Found, _, _)
    ;   g_place(Name, Place),
        g_content(Place, Stored),
        g_shown(Stored, Found)
    ),
    Value = Found.

%! g_array_size(+Name, -Size)
% The global variable is an array of Size elements.
g_array_size(Name, Size) :-
    g_place(Name, Place),
    g_content(Place, Stored),
    g_is_array(Stored, _, Elements),
    functor(Elements, _, Size).

g_is_array(Stored, Growth, Elements) :-
    nonvar(Stored),
    Stored = '$array'(Growth, Elements).

% A place is variable(Name) or element(Position, Elements).
g_place(Name, Place) :-
    (   atom(Name)
    ->  Place = variable(Name)
    ;   require(callable, Name),
        Name =.. [Array|Indexes],
        g_element(Indexes, Name, variable(Array), Place)
    ).

g_element([], _, Place, Place).
g_element([Written|Indexes], Name, Outer, Place) :-
    g_integer(Written, Index),
    g_content(Outer, Array),
    (   g_is_array(Array, Growth, Elements),
        Index >= 0,
        functor(Elements, _, Size),
        ( Index < Size ; Growth = auto(_) )
    ->  (   Index < Size
        ->  Position is Index + 1,
            g_element(Indexes, Name, element(Position, Elements), Place)
        ;   Growth = auto(Initial),
            Larger is 2 << msb(Index),
            g_stored(g_array_extend(Larger, Initial), Outer, Grown),
            g_put(Outer, Grown),
            g_element([Index|Indexes], Name, Outer, Place)
        )
    ;   domain_error(g_array_index, Name)
    ).

% An index or an argument number is an integer, or the name of a variable that holds one.
g_integer(Written, Integer) :-
    (   integer(Written)
    ->  Integer = Written
    ;   g_read(Written, Integer),
        ( integer(Integer) -> true ; type_error(integer, Written) )
    ).

g_content(variable(Name), Stored) :-
    ( global_value(Name, Current) -> Stored = Current ; Stored = 0 ).
g_content(element(Position, Elements), Stored) :-
    arg(Position, Elements, Stored).

g_put(variable(Name), Stored) :-
    nb_setval(Name, Stored).
g_put(element(Position, Elements), Stored) :-
    nb_setarg(Position, Elements, Stored).

% Part is the selected argument or element of Term, and Changed is Term with NewPart in its place.
g_selected(Name, Term, Selector, Part, Changed, NewPart) :-
    g_integer(Selector, Position),
    (   compound(Term),
        ( Term = [_|_] -> Parts = Term ; Term =.. [Functor|Parts] ),
        nth1(Position, Parts, Part, Others)
    ->  nth1(Position, NewParts, NewPart, Others),
        ( var(Functor) -> Changed = NewParts ; Changed =.. [Functor|NewParts] )
    ;   domain_error(g_argument_selector, Name)
    ).

% What to store at Place for a value, which may describe an array.
g_stored(Value, Place, Stored) :-
    (   compound(Value),
        Value =.. [Kind|Description],
        memberchk(Kind, [g_array, g_array_auto, g_array_extend]),
        g_initial_values(Description, Initial, Values)
    ->  g_all_stored(Values, Fresh),
        (   Kind == g_array_extend,
            Place \== none,
            g_content(Place, Old),
            g_is_array(Old, Growth, OldElements)
        ->  OldElements =.. [_|Kept],
            g_overlaid(Fresh, Kept, All)
        ;   ( Kind == g_array_auto -> Growth = auto(Initial) ; Growth = fixed ),
            All = Fresh
        ),
        Elements =.. [elements|All],
        Stored = '$array'(Growth, Elements)
    ;   Stored = Value
    ).

g_initial_values([Only], 0, Values) :-
    (   is_list(Only)
    ->  Only = [_|_],
        Values = Only
    ;   g_initial_values([Only, 0], _, Values)
    ).
g_initial_values([Size, Initial], Initial, Values) :-
    integer(Size),
    Size > 0,
    findall(Initial, between(1, Size, _), Values).

g_all_stored([], []).
g_all_stored([Value|Values], [Stored|Rest]) :-
    g_stored(Value, none, Stored),
    g_all_stored(Values, Rest).

g_overlaid(Fresh, Kept, All) :-
    (   Fresh = [_|MoreFresh], Kept = [Old|MoreKept]
    ->  All = [Old|Rest],
        g_overlaid(MoreFresh, MoreKept, Rest)
    ;   All = Fresh
    ).

g_shown(Stored, Value) :-
    (   g_is_array(Stored, _, Elements)
    ->  Elements =.. [_|All],
        g_all_shown(All, Values),
        Value = g_array(Values)
    ;   Value = Stored
    ).

g_all_shown([], []).
g_all_shown([Stored|Rest], [Value|Values]) :-
    g_shown(Stored, Value),
    g_all_shown(Rest, Values).

%! g_inc(+Name)
% Adds 1 to the integer in a global variable.
g_inc(Name) :- g_add(Name, 1, _, _).

%! g_inc(+Name, -New)
% As g_inc/1, and New is the value after.
g_inc(Name, New) :- g_add(Name, 1, _, New).

%! g_inco(+Name, -Old)
% As g_inc/1, and Old is the value before.
g_inco(Name, Old) :- g_add(Name, 1, Old, _).

%! g_inc(+Name, -Old, -New)
% As g_inc/1, with the values before and after.
g_inc(Name, Old, New) :- g_add(Name, 1, Old, New).

%! g_dec(+Name)
% Subtracts 1 from the integer in a global variable.
g_dec(Name) :- g_add(Name, -1, _, _).

%! g_dec(+Name, -New)
% As g_dec/1, and New is the value after.
g_dec(Name, New) :- g_add(Name, -1, _, New).

%! g_deco(+Name, -Old)
% As g_dec/1, and Old is the value before.
g_deco(Name, Old) :- g_add(Name, -1, Old, _).

%! g_dec(+Name, -Old, -New)
% As g_dec/1, with the values before and after.
g_dec(Name, Old, New) :- g_add(Name, -1, Old, New).

g_add(Name, Step, Old, New) :-
    g_read_integer(Name, Old),
    Next is Old + Step,
    g_assign(Name, Next),
    New = Next.

g_read_integer(Name, Integer) :-
    g_read(Name, Value),
    (   integer(Value) -> Integer = Value
    ;   subsumes_term(g_array(_), Value) -> type_error(integer, g_array)
    ;   type_error(integer, Value)
    ).

%! g_set_bit(+Name, +Bit)
% Sets a bit, counting from 0, of the integer in a global variable.
g_set_bit(Name, Bit) :-
    g_bit(Name, Bit, Old, Mask),
    New is Old \/ Mask,
    g_assign(Name, New).

%! g_reset_bit(+Name, +Bit)
% Clears that bit.
g_reset_bit(Name, Bit) :-
    g_bit(Name, Bit, Old, Mask),
    New is Old /\ \ Mask,
    g_assign(Name, New).

%! g_test_set_bit(+Name, +Bit)
% That bit is 1.
g_test_set_bit(Name, Bit) :-
    g_bit(Name, Bit, Value, Mask),
    Value /\ Mask =\= 0.

%! g_test_reset_bit(+Name, +Bit)
% That bit is 0.
g_test_reset_bit(Name, Bit) :-
    \+ g_test_set_bit(Name, Bit).

g_bit(Name, Bit, Value, Mask) :-
    require(not_less_than_zero, Bit),
    g_read_integer(Name, Value),
    Mask is 1 << Bit.

%! flag(+Key, -Old, +New)
% Old is the value of the counter Key, at first 0, which is then set to New: an atom, or an
% expression's value. Of a compound Key, only the functor counts.
flag(Key, Old, New) :-
    flag_variable(Key, Name),
    g_content(variable(Name), Old),
    (   atom(New)
    ->  Value = New
    ;   Value is New
    ),
    nb_setval(Name, Value).

%! get_flag(+Key, -Value)
% The counter Key has Value.
get_flag(Key, Value) :-
    flag_variable(Key, Name),
    g_content(variable(Name), Value).

%! set_flag(+Key, +Value)
% Sets the counter Key to an atom or a number.
set_flag(Key, Value) :-
    require(atomic, Value),
    flag(Key, _, Value).

% In SWI-Prolog's dialect, a counter is apart from the global variable of the same name.
flag_variable(Key, Name) :-
    (   atom(Key), \+ is_swi_dialect
    ->  Name = Key
    ;   functor(Key, KeyName, Arity),
        atomic_list_concat(['$flag', KeyName, Arity], /, Name)
    ).

% nb_current/2 for an unbound name. The library's own variables start with a dollar sign.
any_global(Name, Value) :-
    global_names(Names),
    member(Name, Names),
    \+ atom_prefix(Name, $),
    global_value(Name, Value).
