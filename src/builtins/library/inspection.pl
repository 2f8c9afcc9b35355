% Looking at a program from the top level: its clauses, and what a goal costs.

%! listing
% Writes the clauses of all the program's predicates.
listing :-
    forall(( current_predicate(Name/Arity), \+ sub_atom(Name, 0, 1, _, $) ),
           list_predicate(Name, Arity)).

%! listing(+Predicates) is meta(:)
% Writes the clauses of Predicates: a name, a Name/Arity, or a list of these.
listing(Predicates) :-
    (   is_list(Predicates)
    ->  forall(member(Each, Predicates), listing(Each))
    ;   listed_indicator(Predicates, Name/Arity),
        (   \+ current_predicate(Name/Arity)
        ->  format(user_error, 'warning: the program does not define ~q~n', [Predicates])
        ;   forall(current_predicate(Name/Arity), list_predicate(Name, Arity))
        )
    ).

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

list_predicate(Name, Arity) :-
    functor(Head, Name, Arity),
    (   predicate_property(Head, dynamic)
    ->  format(':- dynamic(~q).~n~n', [Name/Arity])
    ;   predicate_property(Head, foreign)
    ->  format('% ~q is defined by the host program.~n~n', [Name/Arity])
    ;   true
    ),
    (   \+ any_clause(Head, _)
    ->  true
    ;   forall(any_clause(Head, Body), portray_clause((Head :- Body))),
        nl
    ).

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
