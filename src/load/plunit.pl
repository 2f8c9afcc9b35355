% Unit tests, written as for SWI-Prolog's plunit.
%
% The loader keeps each test as a clause of '$test'/5: see unit_tests.rs.

%! begin_tests(+Unit) is declaration
% A directive: the clauses of test/1 and test/2 that follow are tests.
begin_tests(Unit) :-
    begin_tests(Unit, []).

%! begin_tests(+Unit, +Options) is declaration
% As begin_tests/1; Options are setup/1, cleanup/1, condition/1 and blocked/1.
begin_tests(Unit, Options) :-
    must_be(atom, Unit),
    ( swap_test_unit(_, Unit) -> true ; permission_error(call, directive, begin_tests) ),
    retractall('$unit'(Unit, _)),
    source_module(Module),
    assertz('$unit'(Unit, Module:Options)).

%! end_tests(+Unit) is declaration
% A directive that ends what begin_tests/1 began.
end_tests(Unit) :-
    ( swap_test_unit(Unit, []) -> true ; existence_error(open_test_unit, Unit) ).

%! current_test(?Unit, ?Name, ?Place)
% A test has been loaded from Place, which is File:Line:Column.
current_test(Unit, Name, Place) :-
    any_clause('$test'(_, Place, Unit, Name, _), _).

%! run_tests
% Runs all the tests, reports those that do not pass, and fails if any fails.
run_tests :-
    run_tests(_).

%! run_tests(?Tests)
% As run_tests/0, for a Unit, a Unit:Name, or a list of these.
run_tests(Tests) :-
    ( nonvar(Tests), \+ chosen_test(Tests, _, _, _) -> existence_error(test, Tests) ; true ),
    findall(Outcome,
            ( chosen_test(Tests, Unit, Name, Place),
              catch(outcome_among(Tests, Place, Outcome), Ball,
                    wrong_outcome('no exception', [], '~q', [Ball], Outcome)),
              report_test(Outcome, Place, Unit:Name) ),
            Outcomes),
    findall(x, member(passed(_), Outcomes), Passes),
    findall(x, member(failed(_, _), Outcomes), Failures),
    length(Passes, Passed),
    length(Failures, Failed),
    format('~N~d passed, ~d failed~n', [Passed, Failed]),
    Failed =:= 0.

chosen_test(Tests, Unit, Name, Place) :-
    (   is_list(Tests)
    ->  member(Each, Tests),
        chosen_test(Each, Unit, Name, Place)
    ;   ( var(Tests) -> true ; Tests = _:_ -> Tests = Unit:Name ; Tests = Unit ),
        current_test(Unit, Name, Place)
    ).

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
    outcome_among(_, Place, Outcome).

% outcome_among(?Tests, +Place, -Outcome): Tests are all those that are being run.
outcome_among(Tests, Place, Outcome) :-
    Test = '$test'(_, Place, Unit, _, Written),
    once(any_clause(Test, _)),
    ( any_clause('$unit'(Unit, ForUnit), _) -> true ; ForUnit = [] ),
    test_options(ForUnit, UnitOptions),
    test_options(Written, Options),
    (   reason_to_skip(UnitOptions, Reason)
    ->  Outcome = skipped(Reason)
    ;   unit_fixture(Tests, Unit, Place, UnitOptions, Fixture),
        with_fixture(Fixture, cases(Test, Options), Outcome)
    ).

% test_options(+Written, -Options): a list, with one spelling for each option.
test_options(Qualified, Options) :-
    strip_module(Qualified, Module, Written),
    ( is_list(Written) -> List = Written ; List = [Written] ),
    normal_test_options(List, Normal),
    qualified_test_options(Normal, Module, Options).

qualified_test_options([], _, []).
qualified_test_options([Option|Options], Module, [Qualified|Rest]) :-
    (   Option =.. [Name, Goal],
        (   Name == true
        ->  \+ test_comparison(Goal, _, _, _)
        ;   memberchk(Name, [setup, cleanup, condition, forall])
        )
    ->  Qualified =.. [Name, Module:Goal]
    ;   Qualified = Option
    ),
    qualified_test_options(Options, Module, Rest).

normal_test_options([], []).
normal_test_options([Written|List], [Option|Options]) :-
    (   nonvar(Written), test_option(Written, Option)
    ->  normal_test_options(List, Options)
    ;   domain_error(test_option, Written)
    ).

test_option(true, true(true)).
test_option(false, fail).
test_option(error(Formal), throws(error(Formal, _))).
test_option(error(Formal, Context), throws(error(Formal, Context))).
test_option(fixme(Reason), blocked(Reason)).
test_option(Option, Option) :-
    memberchk(Option, [true(_), all(_), set(_), fail, throws(_), nondet, forall(_),
                       setup(_), cleanup(_), condition(_), blocked(_)]).
test_option(Comparison, true(Comparison)) :-
    test_comparison(Comparison, _, _, _).

test_comparison(Comparison, Actual, Operator, Expected) :-
    compound(Comparison),
    Comparison =.. [Operator, Actual, Expected],
    current_op(700, xfx, Operator).

reason_to_skip(Options, Reason) :-
    (   memberchk(blocked(Why), Options)
    ->  format(atom(Reason), '~w', [Why])
    ;   memberchk(condition(Condition), Options),
        \+ call(Condition),
        strip_module(Condition, _, Shown),
        format(atom(Reason), 'the condition ~q does not hold', [Shown])
    ).

% A unit is set up before its first test, and cleaned up after its last.
unit_fixture(Tests, Unit, Place, Options, Fixture) :-
    findall(Option, ( member(Option, Options), is_due(Option, Tests, Unit, Place) ), Fixture).

is_due(setup(_), Tests, Unit, Place) :-
    once(chosen_test(Tests, Unit, _, First)),
    First == Place.
is_due(cleanup(_), Tests, Unit, Place) :-
    findall(Each, chosen_test(Tests, Unit, _, Each), Places),
    last(Places, Place).

% Without a cleanup nothing is caught, so that an error keeps its place.
with_fixture(Options, Work, Outcome) :-
    ( memberchk(setup(Setup), Options) -> true ; Setup = true ),
    (   call(Setup)
    ->  (   memberchk(cleanup(Cleanup), Options)
        ->  catch(test_work(Work, Outcome), Ball, ( ignore(Cleanup), throw(Ball) )),
            ignore(Cleanup)
        ;   test_work(Work, Outcome)
        )
    ;   strip_module(Setup, _, Shown),
        wrong_outcome('the setup ~q succeeds', [Shown], 'it fails', [], Outcome)
    ).

test_work(cases(Test, Options), Outcome) :-
    (   memberchk(blocked(_), Options)
    ->  test_case(Test, Options, Outcome)
    ;   memberchk(forall(Generator), Options)
    ->  findall(Each, generated_case(Generator, Test, Options, Each), Outcomes),
        (   member(Outcome, [failed(_, _), passed(nondet), passed(det), skipped(_)]),
            memberchk(Outcome, Outcomes)
        ->  true
        ;   Outcome = passed(det)
        )
    ;   test_case(Test, Options, Outcome)
    ).
test_work(body(Test, Options), Outcome) :-
    (   member(Expectation, [fail, throws(_), all(_), set(_)]),
        memberchk(Expectation, Options)
    ->  true
    ;   Expectation = success(Options)
    ),
    once(judge_test(Expectation, Test, Outcome)).

generated_case(Generator, Test, Options, Outcome) :-
    call(Generator),
    strip_module(Generator, _, Shown),
    copy_term(Shown, Case),
    test_case(Test, Options, Own),
    (   Own = failed(Expected, Actual)
    ->  wrong_outcome('~w, for ~q', [Expected, Case], '~w', [Actual], Outcome)
    ;   Outcome = Own
    ).

% A condition may bind variables of the test, so it is not run under \+.
test_case(Test, Options, Outcome) :-
    (   \+ memberchk(blocked(_), Options),
        ( memberchk(condition(Condition), Options) -> call(Condition) ; true )
    ->  with_fixture(Options, body(Test, Options), Outcome)
    ;   Outcome = skipped(Reason),
        reason_to_skip(Options, Reason)
    ).

judge_test(fail, Test, Outcome) :-
    ( call(Test) -> Outcome = failed(failure, success) ; Outcome = passed(det) ).
judge_test(throws(Expected), Test, Outcome) :-
    catch(( call(Test) -> Ending = success ; Ending = failure ), Ball, Ending = thrown),
    (   Ending \== thrown
    ->  wrong_outcome('the exception ~q', [Expected], '~w', [Ending], Outcome)
    ;   subsumes_term(Expected, Ball)
    ->  Outcome = passed(det)
    ;   wrong_outcome('the exception ~q', [Expected], 'the exception ~q', [Ball], Outcome)
    ).
judge_test(all(Comparison), Test, Outcome) :-
    test_solutions(Comparison, Test, Found, Operator, Expected),
    Check =.. [Operator, Found, Expected],
    judge_conditions([true(Check)], det, Outcome).
judge_test(set(Comparison), Test, Outcome) :-
    test_solutions(Comparison, Test, Found, Operator, Expected),
    sort(Found, FoundSet),
    sort(Expected, ExpectedSet),
    Check =.. [Operator, FoundSet, ExpectedSet],
    judge_conditions([true(Check)], det, Outcome).
judge_test(success(Options), Test, Outcome) :-
    (   choice_level(Before), call(Test), choice_level(After)
    ->  (   After \== Before, \+ memberchk(nondet, Options)
        ->  judge_conditions(Options, nondet, Outcome)
        ;   judge_conditions(Options, det, Outcome)
        )
    ;   member(true(Check), Options), test_comparison(Check, _, Operator, Expected)
    ->  expected_value(Operator, Format),
        wrong_outcome(Format, [Operator, Expected], failure, [], Outcome)
    ;   Outcome = failed(success, failure)
    ).

test_solutions(Comparison, Test, Found, Operator, Expected) :-
    (   test_comparison(Comparison, Template, Operator, Expected)
    ->  findall(Template, Test, Found)
    ;   domain_error(comparison, Comparison)
    ).

judge_conditions([], Determinism, passed(Determinism)).
judge_conditions([Option|Options], Determinism, Outcome) :-
    (   ( Option = true(Check) -> call(Check) ; true )
    ->  judge_conditions(Options, Determinism, Outcome)
    ;   Option = true(Check), test_comparison(Check, Actual, Operator, Expected)
    ->  expected_value(Operator, Format),
        wrong_outcome(Format, [Operator, Expected], '~q', [Actual], Outcome)
    ;   Option = true(Check),
        strip_module(Check, _, Shown),
        wrong_outcome('~q holds', [Shown], 'it does not', [], Outcome)
    ).

% expected_value(+Operator, -Format): for the arguments Operator and Expected.
expected_value(Operator, Format) :-
    (   memberchk(Operator, [=, ==, =@=, =:=])
    ->  Format = '~i~q'
    ;   Format = 'a value ~w ~q'
    ).

wrong_outcome(Expectation, Wanted, Event, Found, failed(Expected, Actual)) :-
    test_text(Expectation, Wanted, Expected),
    test_text(Event, Found, Actual).

% Variables get letters, so that a report is the same on every run.
test_text(Format, Arguments, Text) :-
    (   acyclic_term(Arguments)
    ->  copy_term(Arguments, Copy),
        numbervars(Copy, 0, _),
        format(atom(Text), Format, Copy)
    ;   Text = 'a cyclic term'
    ).
