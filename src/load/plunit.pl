% Unit tests, written as for SWI-Prolog's plunit.
%
% A unit is a module, where the loader keeps each test as a clause of '$test'/5:
% see unit_tests.rs. Below, Test is the head of such a clause, with its module.

%! begin_tests(+Unit) is declaration
% A directive: the clauses of test/1 and test/2 that follow are tests.
begin_tests(Unit) :-
    begin_tests(Unit, []).

%! begin_tests(+Unit, +Options) is declaration
% As begin_tests/1; Options are setup/1, cleanup/1, condition/1, blocked/1 and graded/1.
begin_tests(Unit, Options) :-
    must_be(atom, Unit),
    must_be(acyclic, Options),
    ( open_test_unit(Unit, Options) -> true ; permission_error(call, directive, begin_tests) ).

%! end_tests(+Unit) is declaration
% A directive that ends what begin_tests/1 began.
end_tests(Unit) :-
    ( close_test_unit(Unit) -> true ; existence_error(open_test_unit, Unit) ).

%! set_test_options(+Options) is declaration
% A directive of SWI-Prolog's about how tests are reported, which is ignored.
set_test_options(Options) :-
    must_be(list, Options).

%! load_test_files(+Options) is declaration, loads
% Loads NAME.plt for each NAME.pl that has been loaded, if it is there.
load_test_files(Options) :-
    must_be(list, Options),
    test_files(Files),
    ensure_loaded(Files).

%! current_test(?Unit, ?Name, ?Place)
% A test has been loaded from Place, which is File:Line:Column.
current_test(Unit, Name, Place) :-
    test_unit(Unit, Module),
    unit_test(Module, Name, Place, _).

test_unit(Unit, Module) :-
    test_modules(Modules),
    member(Module, Modules),
    any_clause(Module:'$unit'(Unit, _), _).

% A unit without tests would see those of another unit, where nothing is private.
unit_test(Module, Name, Place, Test) :-
    any_clause(Module:'$unit'(Unit, _), _),
    Test = Module:'$test'(_, Place, Unit, Name, _),
    any_clause(Test, _).

%! run_tests
% Runs all the tests, reports those that do not pass, and fails if any fails.
run_tests :-
    run_tests(_).

%! run_tests(?Tests)
% As run_tests/0, for a Unit, a Unit:Name, a Unit:Names, or a list of these.
run_tests(Tests) :-
    findall(Module-Chosen, chosen_tests(Tests, Module, Chosen), Units),
    findall(Outcome, ( member(Unit, Units), reported_outcome(Unit, Outcome) ), Outcomes),
    findall(x, member(passed(_), Outcomes), Passes),
    findall(x, member(failed(_, _), Outcomes), Failures),
    length(Passes, Passed),
    length(Failures, Failed),
    format('~N~d passed, ~d failed~n', [Passed, Failed]),
    Failed =:= 0.

%! run_tests(?Tests, +Options)
% As run_tests/1. The options of SWI-Prolog's are ignored.
run_tests(Tests, Options) :-
    must_be(list, Options),
    run_tests(Tests).

% chosen_tests(?Tests, -Module, -Chosen): once for each unit that Tests asks for.
chosen_tests(Tests, Module, Chosen) :-
    (   is_list(Tests)
    ->  member(Each, Tests),
        chosen_tests(Each, Module, Chosen)
    ;   ( var(Tests) ; Tests == all, \+ test_unit(all, _) )
    ->  test_unit(_, Module),
        findall(Test, unit_test(Module, _, _, Test), Chosen)
    ;   ( Tests = Unit:Wanted -> true ; Unit = Tests ),
        ( is_list(Wanted) -> Names = Wanted ; Names = [Wanted] ),
        (   member(Name, Names),
            \+ current_test(Unit, Name, _)
        ->  ( var(Name) -> existence_error(test, Tests) ; existence_error(test, Unit:Name) )
        ;   test_unit(Unit, Module),
            findall(Test, ( member(Name, Names), unit_test(Module, Name, _, Test) ), Chosen)
        )
    ).

reported_outcome(Module-Tests, Outcome) :-
    Tests = [_|_],
    catch(open_unit(Module, State), Ball, unexpected_ball(Ball, State)),
    (   member(Test, Tests),
        catch(outcome_in_unit(State, Test, Outcome), Thrown, unexpected_ball(Thrown, Outcome)),
        Test = _:'$test'(_, Place, Unit, Name, _),
        report_test(Outcome, Place, Unit:Name)
    ;   close_unit(State),
        fail
    ).

unexpected_ball(Ball, Outcome) :-
    wrong_outcome(['no exception'], [q(Ball)], Outcome).

report_test(passed(_), _, _).
report_test(skipped(Reason), _, Test) :-
    format('~Nskipped ~q: ~w~n', [Test, Reason]).
report_test(failed(Expected, Actual), File:Line:_, Test) :-
    format('~NFAILED  ~q (~w:~d)~n    expected: ~w~n    actual:   ~w~n',
           [Test, File, Line, Expected, Actual]).

%! test_outcome(+Place, -Outcome)
% Runs one test. Outcome is passed(det), passed(nondet), skipped(Reason) or
% failed(Expected, Actual), in words. An unexpected exception is not caught.
test_outcome(Place, Outcome) :-
    once(( test_unit(_, Module), unit_test(Module, _, Place, Test) )),
    unit_state(Module, Place, State),
    (   State = ready(_:Cleanup),
        Cleanup \== true,
        findall(Each, unit_test(Module, _, Each, _), Places),
        last(Places, Place)
    ->  outcome_and_close(State, Test, Outcome)
    ;   outcome_in_unit(State, Test, Outcome)
    ).

% Each test is a query of its own, so a global variable holds the unit's state
% from its first test on.
unit_state(Module, Place, State) :-
    (   once(unit_test(Module, _, First, _)),
        First \== Place,
        nb_current(Module, Earlier)
    ->  State = Earlier
    ;   nb_setval(Module, failed('the unit is set up', 'that ended early')),
        open_unit(Module, State),
        nb_setval(Module, State)
    ).


% ---- Units ------------------------------------------------------------------

% open_unit(+Module, -State): State is ready(Cleanup), or else the outcome of
% each of the unit's tests.
open_unit(Module, State) :-
    once(any_clause(Module:'$unit'(_, Options), _)),
    prepare_test(Options, Module, State).

% The condition and the setup may bind variables of what follows them.
prepare_test(Options, Module, State) :-
    ( memberchk(invalid(Option), Options) -> domain_error(test_option, Option) ; true ),
    (   memberchk(blocked(Why), Options)
    ->  format(atom(Reason), '~w', [Why]),
        State = skipped(Reason)
    ;   test_goal(condition(Condition), Options),
        call(Module:Condition)
    ->  test_goal(setup(Setup), Options),
        (   call(Module:Setup)
        ->  ( memberchk(occurs_check(Mode), Options) -> Check = [Mode] ; Check = [] ),
            test_goal(cleanup(Cleanup), Options),
            check_occurs(Check, Cleanup, Tidy),
            State = ready(Module:Tidy)
        ;   wrong_outcome(['the setup ', q(Setup), ' succeeds'], ['it fails'], State)
        )
    ;   test_goal(condition(Condition), Options),
        test_words(['the condition ', q(Condition), ' does not hold'], Reason),
        State = skipped(Reason)
    ).

% test_goal(?Option, +Options): the goal is true if there is no such option.
test_goal(Option, Options) :-
    ( memberchk(Option, Options) -> true ; arg(1, Option, true) ).

check_occurs([], Cleanup, Cleanup).
check_occurs([Mode], Cleanup, ( set_prolog_flag(occurs_check, Before), Cleanup )) :-
    current_prolog_flag(occurs_check, Before),
    set_prolog_flag(occurs_check, Mode).

close_unit(State) :-
    ( State = ready(Cleanup) -> ignore(Cleanup) ; true ).

outcome_in_unit(State, Test, Outcome) :-
    ( State = ready(_) -> test_cases(Test, Outcome) ; Outcome = State ).

outcome_and_close(State, Test, Outcome) :-
    with_test_cleanup(State, cases(Test), Outcome).

% Without a cleanup nothing is caught, so that an error keeps its place.
with_test_cleanup(State, Work, Outcome) :-
    (   State = ready(_:Goal)
    ->  (   Goal == true
        ->  test_work(Work, Outcome)
        ;   catch(test_work(Work, Outcome), Ball, ( close_unit(State), throw(Ball) )),
            close_unit(State)
        )
    ;   Outcome = State
    ).


% ---- One test ---------------------------------------------------------------

test_work(cases(Test), Outcome) :-
    test_cases(Test, Outcome).
test_work(body(Test), Outcome) :-
    Test = _:'$test'(_, _, _, _, Options),
    (   member(Expectation, [fail, throws(_), all(_), set(_)]),
        memberchk(Expectation, Options)
    ->  true
    ;   Expectation = success(Options)
    ),
    (   memberchk(timeout(Seconds), Options),
        Seconds > 0
    ->  once(judge_test(Expectation, call_with_time_limit(Seconds, Test), Test, Outcome))
    ;   once(judge_test(Expectation, Test, Test, Outcome))
    ).

test_cases(Test, Outcome) :-
    Test = _:'$test'(_, _, _, _, Options),
    (   memberchk(forall(Generator), Options),
        \+ memberchk(blocked(_), Options)
    ->  findall(Each, generated_case(Generator, Test, Each), Outcomes),
        (   member(Outcome, [failed(_, _), passed(nondet), passed(det), skipped(_)]),
            memberchk(Outcome, Outcomes)
        ->  true
        ;   test_words([q(Generator), ' has no solution'], Reason),
            Outcome = skipped(Reason)
        )
    ;   test_case(Test, Outcome)
    ).

generated_case(Generator, Test, Outcome) :-
    Test = Module:_,
    call(Module:Generator),
    copy_term(Generator, Case),
    test_case(Test, Own),
    (   Own = failed(Expected, Actual)
    ->  wrong_outcome([Expected, ', for ', q(Case)], [Actual], Outcome)
    ;   Outcome = Own
    ).

test_case(Test, Outcome) :-
    Test = Module:'$test'(_, _, _, _, Options),
    prepare_test(Options, Module, State),
    with_test_cleanup(State, body(Test), Outcome).

% judge_test(+Expectation, +Goal, +Test, -Outcome): Goal runs the body of Test.
judge_test(fail, Goal, _, Outcome) :-
    ( call(Goal) -> Outcome = failed(failure, success) ; Outcome = passed(det) ).
judge_test(throws(Expected), Goal, _, Outcome) :-
    catch(( call(Goal) -> Ending = success ; Ending = failure ), Ball, Ending = thrown),
    (   Ending \== thrown
    ->  wrong_outcome(['the exception ', q(Expected)], [Ending], Outcome)
    ;   subsumes_term(Expected, Ball)
    ->  Outcome = passed(det)
    ;   wrong_outcome(['the exception ', q(Expected)], ['the exception ', q(Ball)], Outcome)
    ).
judge_test(all(Comparison), Goal, Module:_, Outcome) :-
    Comparison =.. [Operator, Template, Expected],
    findall(Template, Goal, Found),
    judge_solutions(Module:Operator, Found, Expected, Outcome).
judge_test(set(Comparison), Goal, Module:_, Outcome) :-
    Comparison =.. [Operator, Template, Expected],
    findall(Template, Goal, Found),
    sort(Found, FoundSet),
    sort(Expected, ExpectedSet),
    judge_solutions(Module:Operator, FoundSet, ExpectedSet, Outcome).
judge_test(success(Options), Goal, Module:_, Outcome) :-
    (   choice_level(Before), call(Goal), choice_level(After)
    ->  (   After \== Before, \+ memberchk(nondet, Options)
        ->  judge_conditions(Options, Module, nondet, Outcome)
        ;   judge_conditions(Options, Module, det, Outcome)
        )
    ;   member(true(Check), Options), test_comparison(Check, _, Operator, Expected)
    ->  wrong_value(Operator, Expected, failure, Outcome)
    ;   Outcome = failed(success, failure)
    ).

% Each solution is compared with its element. Two lists differ if any pair does.
judge_solutions(Module:Operator, Found, Expected, Outcome) :-
    (   (   memberchk(Operator, [=, ==, =@=, \=, \==, \=@=])
        ->  call(Module:Operator, Found, Expected)
        ;   maplist(Module:Operator, Found, Expected)
        )
    ->  Outcome = passed(det)
    ;   wrong_value(Operator, Expected, q(Found), Outcome)
    ).

judge_conditions([], _, Determinism, passed(Determinism)).
judge_conditions([Option|Options], Module, Determinism, Outcome) :-
    (   ( Option = true(Check) -> call(Module:Check) ; true )
    ->  judge_conditions(Options, Module, Determinism, Outcome)
    ;   Option = true(Check), test_comparison(Check, Actual, Operator, Expected)
    ->  wrong_value(Operator, Expected, q(Actual), Outcome)
    ;   Option = true(Check),
        wrong_outcome([q(Check), ' holds'], ['it does not'], Outcome)
    ).

test_comparison(Comparison, Actual, Operator, Expected) :-
    compound(Comparison),
    Comparison =.. [Operator, Actual, Expected],
    current_op(700, xfx, Operator).

wrong_value(Operator, Expected, Actual, Outcome) :-
    (   memberchk(Operator, [=, ==, =@=, =:=])
    ->  wrong_outcome([q(Expected)], [Actual], Outcome)
    ;   wrong_outcome(['a value ', Operator, ' ', q(Expected)], [Actual], Outcome)
    ).

wrong_outcome(Expectation, Event, failed(Expected, Actual)) :-
    test_words(Expectation, Expected),
    test_words(Event, Actual).

% test_words(+Parts, -Text): a part is an atom, or q(Term) for a term to quote.
test_words(Parts, Text) :-
    findall(Words, ( member(Part, Parts), test_part(Part, Words) ), Texts),
    atomic_list_concat(Texts, Text).

test_part(Part, Words) :-
    (   Part = q(Term)
    ->  ( acyclic_term(Term) -> test_text(Term, Words) ; Words = 'a cyclic term' )
    ;   Words = Part
    ).
