% The recorded database of Edinburgh Prolog: terms filed under keys, apart from the clauses.
% A reference stands for one such term, or for one clause.

%! recorda(+Key, @Term)
% Files a copy of Term under Key, before the others. Of a compound Key, only the functor counts.
recorda(Key, Term) :-
    recorda(Key, Term, _).

%! recorda(+Key, @Term, -Reference)
% As recorda/2, with a Reference for erase/1.
recorda(Key, Term, Reference) :-
    new_record(Key, Term, Reference, Record),
    asserta(Record).

%! recordz(+Key, @Term)
% As recorda/2, after the others.
recordz(Key, Term) :-
    recordz(Key, Term, _).

%! recordz(+Key, @Term, -Reference)
% As recordz/2, with a Reference for erase/1.
recordz(Key, Term, Reference) :-
    new_record(Key, Term, Reference, Record),
    assertz(Record).

%! recorded(?Key, ?Term)
% Term is filed under Key.
recorded(Key, Term) :-
    recorded(Key, Term, _).

%! recorded(?Key, ?Term, ?Reference)
% Term is filed under Key, with that Reference.
recorded(Key, Term, '$record'(Number)) :-
    current_predicate('$record'/3),
    ( var(Key) -> Filed = Key ; record_key(Key, Filed) ),
    clause('$record'(Filed, Number, Term), true).

%! erase(+Reference)
% Removes the recorded term or the clause that has this Reference.
erase(Reference) :-
    require(ground, Reference),
    (   (   Reference = '$record'(Number)
        ->  retract('$record'(_, Number, _))
        ;   Reference = '$clause'(_, _),
            erase_clause(Reference)
        )
    ->  true
    ;   throw(error(existence_error(db_reference, Reference), erase/1))
    ).

new_record(Key, Term, '$record'(Number), '$record'(Filed, Number, Term)) :-
    require(nonvar, Key),
    record_key(Key, Filed),
    next_serial_number('$record', Number).

record_key(Key, Filed) :-
    functor(Key, Name, Arity),
    functor(Filed, Name, Arity).

%! current_key(?Key)
% Some term is filed under Key.
current_key(Key) :-
    findall(Filed, recorded(Filed, _), Keys),
    distinct_keys(Keys, Key).

distinct_keys(Keys, Key) :-
    empty_nb_set(Seen),
    member(Key, Keys),
    add_nb_set(Key, Seen, true).

%! instance(+Reference, -Term)
% Term is the recorded term, or the clause as Head :- Body, that has this Reference.
instance(Reference, Term) :-
    require(ground, Reference),
    (   Reference = '$clause'(_, _)
    ->  Term = (Head :- Body),
        referenced_clause(Reference, Head, Body)
    ;   once(recorded(_, Term, Reference))
    ).

%! clause(?Head, ?Body, ?Reference) is meta(:, ?, ?)
% As clause/2, with the Reference of the clause; either Head or Reference must be given.
clause(Qualified, Body, Reference) :-
    (   var(Reference)
    ->  ranked_clause(Qualified, ranked(Body, Rank)),
        clause_reference(Qualified, Rank, Reference)
    ;   strip_module(Qualified, _, Head),
        referenced_clause(Reference, Head, Body)
    ).

%! nth_clause(+Head, ?Number, ?Reference) is meta(:, ?, ?)
% Reference is that of the clause with this Number, from 1, of the predicate that Head names.
nth_clause(Qualified, Number, Reference) :-
    strip_module(Qualified, Module, Head),
    require(callable, Head),
    most_general_goal(Head, General),
    findall(Each, clause(Module:General, _, Each), References),
    nth1(Number, References, Reference).
