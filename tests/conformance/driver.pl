% Runs one conformance case, and prints its outcome after whatever the case printed.

run_case(How, File) :-
    open(File, read, Stream),
    run_stream(How, Stream).

run_stream(How, Stream) :-
    catch(( run_goals(How, Stream, ok, Outcome) -> true ; Outcome = fail ), Ball, caught(Ball, Outcome)),
    set_output(user_output),
    write('|||'),
    print_outcome(Outcome).

% Each goal is read only after the one before it has run, which may have changed the syntax.
run_goals(How, Stream, Latest, Outcome) :-
    read_term(Stream, Goal, [variable_names(Names)]),
    (   Goal == end_of_file
    ->  Outcome = Latest
    ;   (   memberchk('R' = Result, Names)
        ->  Next = ok(Result)
        ;   Next = ok
        ),
        run_goal(How, Goal, Result)
    ->  run_goals(How, Stream, Next, Outcome)
    ).

run_goal(static, Goal, Result) :-
    catch(assertz((could_be_a_body :- Goal)), error(type_error(callable, _), _), fail),
    !,
    open('clause.pl', write, Stream),
    write_canonical(Stream, (case_clause(Result) :- Goal)),
    write(Stream, ' .\n'),
    close(Stream),
    consult('clause.pl'),
    case_clause(Result).
run_goal(_, Goal, _) :-
    call(Goal).

caught(Ball, Outcome) :-
    (   subsumes_term(error(syntax_error(_), _), Ball)
    ->  Outcome = error(syntax_error)
    ;   Ball = error(Formal, _), nonvar(Formal)
    ->  Outcome = error(Formal)
    ;   Outcome = throw(Ball)
    ).

print_outcome(Outcome) :-
    Outcome =.. [Kind|Terms],
    numbervars(Terms, 0, _),
    write(Kind),
    forall(member(Term, Terms), ( write(' '), writeq(Term) )).
