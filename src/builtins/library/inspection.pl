% Looking at a program from the top level: its clauses, and what a goal costs.

%! listing
% Writes the clauses of all the program's predicates.
listing :-
    forall(( current_predicate(Name/Arity), \+ sub_atom(Name, 0, 1, _, $) ),
           list_predicate(user, Name, Arity)).

%! listing(+Predicates) is meta(:)
% Writes the clauses of Predicates: a name, a Name/Arity, or a list of these.
listing(Qualified) :-
    strip_module(Qualified, Module, Predicates),
    (   is_list(Predicates)
    ->  forall(member(Each, Predicates), listing(Module:Each))
    ;   listed_indicator(Predicates, Name/Arity),
        (   \+ \+ current_predicate(Module:Name/Arity)
        ->  forall(current_predicate(Module:Name/Arity), list_predicate(Module, Name, Arity))
        ;   \+ \+ current_predicate(_:Name/Arity)
        ->  forall(private_head(Name, Arity, Home, Head), list_clauses(Home:Head, Home:Head))
        ;   format(user_error, 'warning: the program does not define ~q~n', [Predicates])
        )
    ).

private_head(Name, Arity, Home, Head) :-
    current_predicate(Home:Name/Arity),
    functor(Head, Name, Arity),
    predicate_home(Home:Head, Home, Head).

listed_indicator(Predicate, Indicator) :-
    must_be(nonvar, Predicate),
    (   atom(Predicate)
    ->  Indicator = Predicate/_
    ;   Predicate = Name//Written
    ->  Arity is Written + 2,
        Indicator = Name/Arity
    ;   Predicate = _/_
    ->  Indicator = Predicate
    ;   type_error(predicate_indicator, Predicate)
    ).

% Where names are private, a predicate of another module is shown with its qualifier.
list_predicate(Module, Name, Arity) :-
    functor(Goal, Name, Arity),
    predicate_home(Module:Goal, Home, Head),
    (   Home \== user, current_prolog_flag(dialect, swi)
    ->  list_clauses(Home:Head, Home:Head)
    ;   list_clauses(Home:Head, Head)
    ).

% list_clauses(+Module:Head, +Shown): Shown is the head as it is to be written.
list_clauses(Module:Head, Shown) :-
    functor(Head, Name, Arity),
    ( Shown == Head -> Indicator = Name/Arity ; Indicator = Module:Name/Arity ),
    ( predicate_property(Module:Head, incremental) -> Options = ' as incremental' ; Options = '' ),
    (   table_declaration(Module:Head, Declared)
    ->  ( Shown == Head -> Tabled = Declared ; Tabled = Module:Declared ),
        term_variables(Declared, Indexed),
        anonymous_names(Indexed, Names),
        Style = [quoted(true), variable_names(Names), spacing(next_argument)],
        format(':- table(~W~w).~n~n', [Tabled, Style, Options])
    ;   true
    ),
    (   predicate_property(Module:Head, dynamic)
    ->  ( in_swi_dialect -> Form = ':- dynamic ~q~w.~n~n' ; Form = ':- dynamic(~q~w).~n~n' ),
        format(Form, [Indicator, Options])
    ;   predicate_property(Module:Head, foreign)
    ->  format('% ~q is defined by the host program.~n~n', [Indicator])
    ;   true
    ),
    (   \+ any_clause(Module:Head, _), \+ in_swi_dialect
    ->  true
    ;   forall(any_clause(Module:Head, Body), ( as_written(Module:Head, Shown, Body, Clause), portray_clause(Clause) )),
        nl
    ).

anonymous_names([], []).
anonymous_names([Variable|Variables], ['_' = Variable|Names]) :-
    anonymous_names(Variables, Names).

%! time(:Goal)
% Calls Goal, and writes to user_error what each solution, or the failure, cost.
time(Goal) :-
    Meter = meter(_, _),
    start_meter(Meter),
    (   catch(metered(Goal, Before, After), Ball, ( read_meter(Meter), throw(Ball) )),
        read_meter(Meter),
        ( After == Before -> ! ; true ; start_meter(Meter), fail )
    ;   read_meter(Meter),
        fail
    ).

metered(Goal, Before, After) :-
    choice_level(Before),
    call(Goal),
    choice_level(After).

start_meter(Meter) :-
    Seconds is cputime,
    nb_setarg(2, Meter, Seconds),
    statistics(inferences, Inferences),
    nb_setarg(1, Meter, Inferences).

% The calls of metered/3 and of read_meter/1 are not the goal's.
read_meter(meter(InferencesBefore, SecondsBefore)) :-
    statistics(inferences, InferencesNow),
    Seconds is cputime - SecondsBefore,
    Inferences is max(0, InferencesNow - InferencesBefore - 2),
    format(user_error, '% ~D inferences, ~3f seconds~n', [Inferences, Seconds]).

%! listing(+Predicates, +Options) is meta(:, ?)
% As listing/1; variables are always named A, B and so on.
listing(Predicates, Options) :-
    require(list, Options),
    listing(Predicates).
