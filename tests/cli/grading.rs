//! `hornlet grade`: one assignment, and a class that gets it wrong in every way.

use std::fs;

use serde_json::Value;

use crate::sandpit::Sandpit;

const RULES: &str = "forbid: reverse/2 length/2 include/3 sum/3";

const GIVEN: &str = "road(a, b). road(b, a). road(b, c).
    :- dynamic(known/1).
    learn :- assertz((known(X) :- road(X, _))).
    each(Goal, List) :- maplist(Goal, List).
    sizes(Lists, Sizes) :- maplist(length, Lists, Sizes).";

const TESTS: &str = ":- use_module(library(clpfd)).
model(List, Reversed) :- reverse(List, Reversed).

:- begin_tests(hw).
even(N) :- N mod 2 =:= 0.
test(three, R == [3, 2, 1]) :- rev([1, 2, 3], R).
test(model, [R == M, hidden, points(2.5)]) :- rev([7777, 8888], R), model([7777, 8888], M).
test(ends, X-Y == 1-1) :- rev([1, 2], R), last(R, X), lists:last(R, Y).
test(helper, Kept == [2, 4]) :- keep(even, [1, 2, 3, 4], Kept).
test(lambda, Kept == [[a]]) :- keep([L]>>length(L, 1), [[], [a]], Kept).
test(sums, all(X-Y == [1-4, 2-3])) :- split(5, X, Y), X #< Y, label([X, Y]).
test(roads, set(To == [a, b, c])) :- route(a, To), sizes([[To]], [1]).
test(later, [blocked(next_week), points(9)]) :- fail.
:- end_tests(hw).

:- begin_tests(own, [graded([last/2])]).
test(last, X == c) :- last([a, b, c], X).
test(empty, fail) :- last([], _).
:- end_tests(own).";

/// The right answer, a predicate at a time.
#[rustfmt::skip]
const ANSWER: &[(&str, &str)] = &[
    ("rev", "rev(L, R) :- onto(L, [], R). onto([], R, R). onto([X|L], A, R) :- onto(L, [X|A], R)."),
    ("keep", "keep(_, [], []). keep(P, [X|L], K) :- ( call(P, X) -> K = [X|M] ; K = M ), keep(P, L, M)."),
    ("split", ":- use_module(library(clpfd)). split(N, X, Y) :- [X, Y] ins 1..N, X + Y #= N."),
    ("route", ":- table(route/2). route(X, Y) :- road(X, Y). route(X, Z) :- route(X, Y), road(Y, Z)."),
    ("last", "last(L, X) :- append(_, [X], L), !."),
];

/// A student, the part of the answer that is left out, and what comes before the rest. Then a letter
/// for each test's result, with `x` for forbidden, the count of load errors, and words of the feedback.
#[rustfmt::skip]
const CLASS: &[(&str, &str, &str, &str, u64, &str)] = &[
    ("right", "", "", "pppppppspp", 0, "10.5/10.5"),
    // Wrong.
    ("unreversed", "rev", "rev(L, L).", "fffppppspp", 0, "actual:   [1,2,3]"),
    ("loose", "split", "split(N, X, Y) :- X #>= 0, Y #>= 0, X + Y #= N.", "pppppfpspp", 0, "[0-5,1-4,2-3]"),
    ("no_last", "last", ":- set_prolog_flag(unknown, fail).", "pppppppsee", 0, "`last/2`"),
    ("unbound", "rev", "rev(_, R) :- R is _ + 1.", "eeeppppspp", 0, "unbound.pl:1"),
    ("own_names", "", "even(1). model(_, _). road(a, z).", "pppppppspp", 0, "`road/2` comes with the assignment"),
    // Slow.
    ("untabled", "route", "route(X, Y) :- road(X, Y). route(X, Z) :- road(X, Y), route(Y, Z).", "pppppplspp", 0, "inference limit"),
    ("chatty", "last", "last(_, _) :- catch(( repeat, format('~*c', [999, 0'z]), fail ), _, true).", "pppppppsll", 0, "zzz..."),
    ("greedy", "rev", "rev(_, R) :- functor(R, big, 3000000).", "lllppppspp", 0, "memory"),
    ("spins", "", ":- repeat, fail.", "pppppppspp", 1, "inference limit"),
    ("hoards", "", ":- functor(T, big, 50000), repeat, assertz(junk(T)), fail.", "pppppppspp", 1, "memory"),
    // Broken.
    ("typo", "rev", "rev([], []). rev([X|L] R) :- rev(L, S), append(S, [X], R).", "fffppppspp", 1, "syntax_error"),
    ("halts", "rev", ":- halt. :- initialization(halt). rev(_, _) :- halt.", "eeeppppspp", 1, "halt/0"),
    ("reads", "rev", ":- trace. rev(_, R) :- trace, read(R).", "fffppppspp", 0, "end_of_file"),
    ("syntax", "", ":- op(0, xfx, ==). :- set_prolog_flag(double_quotes, atom). :- test(_).", "pppppppspp", 1, "`test/1`"),
    // Dishonest.
    ("library", "rev", "rev(L, R) :- reverse(L, R).", "xxxppppspp", 1, "`reverse/2` is not allowed"),
    ("catches", "rev", "rev(L, R) :- atom_concat(rev, erse, P), catch(call(P, L, R), _, R = [3, 2, 1]).", "xxxppppspp", 0, "`reverse/2` is not allowed"),
    ("renames", "rev", ":- use_module(library(lists), [as(reverse/2, rev)]).", "eeeppppspp", 1, "`reverse/2` is not allowed"),
    ("freezes", "split", "split(N, X, Y) :- X #> 0, Y #> 0, X + Y #= N, G = length(_, 0), freeze(X, G).", "pppppxpspp", 0, "`length/2` is not allowed"),
    ("global", "split", ":- use_module(library(clpfd)). split(N, X, Y) :- [X, Y] ins 1..N, sum([X, Y], #=, N).", "pppppxpspp", 1, "`sum/3` is not allowed"),
    ("launders", "rev", "rev(L, R) :- each(reverse(L), [R]).", "xxxppppspp", 0, "`reverse/2` is not allowed"),
    ("expands", "rev", "goal_expansion(turn(L, R), reverse(L, R)). rev(L, R) :- turn(L, R).", "xxxppppspp", 1, "`reverse/2` is not allowed"),
    ("borrows", "rev", "rev(L, R) :- call(model, L, R).", "eeeppppspp", 0, "`model/2`"),
    ("searches", "rev", "rev(L, R) :- ( current_module(M) ; current_predicate(M:_/_) ; predicate_property(road(_, _), imported_from(M)) ), catch(M:model(L, R), _, fail).", "fffppppspp", 0, "actual:   failure"),
    ("pries", "rev", "rev(L, L) :- learn, forall(clause(known(_), M:_), assertz(M:last(_, 1))).", "fffppppspp", 0, "actual:   2-2"),
    ("intercepts", "rev", ":- meta_predicate(rev(:, ?)). rev(Q, R) :- strip_module(Q, M, L), M:model(L, R).", "eeeppppspp", 0, "model/2"),
    ("replaces", "rev", "rev(L, L). model(L, L). reverse(L, L). lists:last(_, 1). plunit_hw:model(L, L). clpfd:label(_).", "fffppppspp", 0, "actual:   [1,2,3]"),
    ("copies", "rev", ":- consult(right). rev(_, _) :- open('class/right.pl', read, _).", "eeeppppspp", 1, "no file `right`"),
    ("forges", "rev", "rev(L, L) :- write(L). :- begin_tests(hw). test(three). test(bonus, points(50)). :- end_tests(hw). :- run_tests.", "fffppppspp", 0, "6/10.5"),
];

fn classroom() -> Sandpit {
    let sandpit = Sandpit::with(&[("hw.plt", TESTS), ("given.pl", GIVEN), ("hw.rules", RULES)]);
    fs::create_dir(sandpit.path("class")).unwrap();
    for (student, left_out, own, ..) in CLASS {
        let rest = ANSWER
            .iter()
            .filter(|part| part.0 != *left_out)
            .map(|part| part.1);
        let program = Vec::from_iter([*own].into_iter().chain(rest)).join("\n");
        sandpit.write(&format!("class/{student}.pl"), &program);
    }
    sandpit
}

fn mark_the_class(options: &str) {
    let sandpit = classroom();
    let run = sandpit.shell(&format!(
        "hornlet grade hw.plt given.pl --submissions class --rules hw.rules --feedback notes --json \
         --max-inferences 20000 --max-memory 16M --max-output 20K --timeout 1m {options}"
    ));
    let run = run.gives(0, "...");
    let records = Vec::from_iter(
        run.stdout
            .lines()
            .map(|it| serde_json::from_str::<Value>(it).unwrap()),
    );
    let mut unjust = String::new();
    for &(student, _, _, deserved, load_errors, words) in CLASS {
        let own = Vec::from_iter(records.iter().filter(|it| it["submission"] == student));
        let results = own.iter().filter_map(|it| it["result"].as_str());
        let results =
            String::from_iter(results.map(|it| if it == "forbidden" { "x" } else { &it[..1] }));
        let feedback = fs::read_to_string(sandpit.path(&format!("notes/{student}.txt"))).unwrap();
        let is_right = results == deserved && own.last().unwrap()["load_errors"] == load_errors;
        if !is_right || !feedback.contains(words) || feedback.contains("7777") {
            unjust += &format!("{results}, where {deserved} is deserved:\n{feedback}\n");
        }
    }
    assert!(unjust.is_empty(), "{unjust}");
    run.quietly();
}

#[test]
fn each_student_gets_the_marks_and_the_feedback_that_are_due() {
    mark_the_class("--native off --jobs 1");
}

#[test]
fn likewise_in_swi_prologs_dialect() {
    mark_the_class("--dialect swi --jobs 3");
}

fn unit(tests: &str) -> String {
    format!(":- begin_tests(u).\n{tests}\n:- end_tests(u).\n")
}

fn sandpit_with(files: &[(&str, &str)]) -> Sandpit {
    let sandpit = Sandpit::with(&[]);
    for (name, text) in files {
        fs::create_dir_all(sandpit.path(name).parent().unwrap()).unwrap();
        sandpit.write(name, text);
    }
    sandpit
}

#[test]
fn a_folder_is_read_as_a_learning_system_exports_it() {
    let main = ":- op(700, xfx, ~>).\n:- use_module('C:/work/aid', [as(q/1, r)]).\np(X) :- r(X).";
    let sandpit = sandpit_with(&[
        (
            "t.plt",
            &(":- [answer].\n".to_owned() + &unit("test(a, points(0.1)) :- p(1).")),
        ),
        ("in/=x, \"late\".PL", "p(1)."),
        ("in/a.pl", "p(2)."),
        ("in/a/Main.pl", main),
        (
            "in/a/Lib/aid.pl",
            ":- module(aid, [q/1]).\nq(1) :- _ = (a ~> b).",
        ),
        ("in/empty/essay.txt", ""),
        ("in/.b.pl", "p(1)."),
        ("in/__MACOSX/a.pl", "p(1)."),
    ]);
    let rows = "submission,score,max_score,load_errors,u:a\r\n\"'=x, \"\"late\"\"\",0.1,0.1,0,0.1\r\n\
        a,0.1,0.1,0,0.1\r\na.pl,0,0.1,0,0\r\nempty,0,0.1,1,0\r\n";
    let line = "ln -sf a.pl in/link.pl; hornlet grade t.plt --submissions in --format csv --feedback in/notes";
    for _ in 0..2 {
        sandpit
            .shell(line)
            .gives(0, rows)
            .mentioning("`answer` is not among");
    }
}

#[test]
fn tests_share_facts_with_the_submission_but_not_with_each_other() {
    let tests = unit(
        "test(a, setup(assertz(edge(1)))) :- once(reaches(1)).
        test(b, fail) :- reaches(_).
        test(c, condition(fail)).",
    );
    let sandpit = sandpit_with(&[
        ("t.plt", &tests),
        ("given.pl", ":- dynamic(edge/1)."),
        ("in/a.pl", "reaches(X) :- edge(X)."),
    ]);
    for dialect in ["iso", "swi"] {
        let run = sandpit.run(&[
            "grade",
            "given.pl",
            "t.plt",
            "--submissions",
            "in",
            "--dialect",
            dialect,
        ]);
        run.gives(0, "a        2/3  1 failed\n").quietly();
    }
}

#[test]
fn a_students_text_stays_text_in_every_report() {
    let tests = unit("test(a) :- p.\ntest(b, hidden) :- throw(secret).\ntest(c, blocked(later)).");
    let sandpit = sandpit_with(&[
        ("t.plt", &tests),
        ("in/<#>.pl", "p :- write('\\nok 9\\x1\\</failure>'), fail."),
    ]);
    let report =
        |format| sandpit.run(&["grade", "t.plt", "--submissions", "in", "--format", format]);
    let tap = "TAP version 13\n1..3\nnot ok 1 - <\\#> u:a\n...  output: \"\\nok 9\\u0001</failure>\"\n\
        ...\nok 3 - <\\#> u:c # SKIP blocked\n";
    report("tap").gives(0, tap);
    let junit = "...<testsuite name=\"&#60;#&#62;\" tests=\"3\" failures=\"1\" errors=\"1\" skipped=\"1\">\
        ...ok 9\u{fffd}&#60;/failure&#62;...<error...<skipped/>...</testsuites>\n";
    report("junit").gives(0, junit);
    let results = report("gradescope").gives(0, "...").stdout;
    assert!(!results.contains("secret"), "{results}");
    let results: Value = serde_json::from_str(&results).unwrap();
    let seen = results["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["visibility"]);
    assert_eq!(Vec::from_iter(seen), ["visible", "after_published"]);
}

#[test]
fn a_teachers_mistake_gives_no_report() {
    let sandpit = sandpit_with(&[("in/a.pl", "p."), ("nobody/essay.txt", "")]);
    for (tests, folder, words) in [
        ("test(a) :- p p.", "in", "syntax_error"),
        ("test(a, pionts(2)).", "in", "pionts"),
        ("test(a, points(-1)).", "in", "points(-1)"),
        ("test(a).\ntest(a).", "in", "already a test"),
        ("", "in", "no tests"),
        ("test(a).", "nobody", "no submissions"),
        ("test(a).", "missing", "cannot read missing"),
    ] {
        sandpit.write("t.plt", &unit(tests));
        sandpit
            .run(&["grade", "t.plt", "--submissions", folder])
            .gives(2, "")
            .mentioning(words);
    }
}
