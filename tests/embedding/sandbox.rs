//! The sandbox and the allow-list. The crate's own tests walk the table of builtins.

use std::fs;

use hornlet::{Engine, Error, Term};

use crate::{ask, each_tier, loaded, public_predicates};

/// The ways to get a goal run.
const ROUTES: &[&str] = &[
    "GOAL",
    "G = (GOAL), call(G)",
    "assertz((sneak :- GOAL)), call_cleanup(sneak, abolish(sneak/0))",
    "findall(x, (GOAL), _)",
    "maplist([_]>>(GOAL), [1])",
    "phrase({GOAL}, [])",
    "system:(GOAL)",
    "setup_call_cleanup(true, true, (GOAL))",
];

#[track_caller]
fn assert_refused(engine: &mut Engine, goal: &str, error: &str) {
    for route in ROUTES {
        let outcome = ask(engine, &route.replace("GOAL", goal));
        assert!(outcome.starts_with(error), "{route} with {goal}: {outcome}");
    }
    for text in [
        ":- GOAL.",
        ":- initialization((GOAL)).",
        "go :- GOAL. :- go.",
        ":- if((GOAL)). :- endif.",
    ] {
        let outcome = engine.consult_str("directive", &text.replace("GOAL", goal));
        let is_refusal =
            matches!(&outcome, Err(Error::Load(all)) if all[0].kind() == "permission_error");
        assert!(is_refusal, "{text} with {goal}: {outcome:?}");
    }
}

#[test]
fn files_the_environment_and_the_process_are_out_of_reach() {
    let folder = tempfile::tempdir().unwrap();
    let file = Term::from(folder.path().join("file.pl").to_str().unwrap());
    each_tier(|builder| {
        let mut engine = builder.sandbox().build().unwrap();
        for (goal, culprit) in [
            ("halt", "halt/0"),
            ("sleep(0)", "sleep/1"),
            ("getenv(none, _)", "getenv/2"),
            ("open(FILE, write, _)", "open/3"),
            ("tell(FILE)", "open/3"),
            ("see(FILE)", "open/3"),
            ("exists_file(FILE)", "exists_file/1"),
            ("make_directory(FILE)", "make_directory/1"),
            ("delete_file(FILE)", "delete_file/1"),
            ("csv_write_file(FILE, [])", "open/4"),
            ("shell(true)", "shell/1"),
            ("environ(_, _)", "environ/2"),
            ("include(FILE)", "include/1"),
            ("[FILE]", "consult/1"),
            ("[user]", "consult/1"),
            ("use_module(FILE)", "consult/1"),
            ("make", "make/0"),
        ] {
            let error = format!("permission_error(call,sandboxed,{culprit})");
            assert_refused(
                &mut engine,
                &goal.replace("FILE", &file.to_string()),
                &error,
            );
        }
        assert_eq!(ask(&mut engine, "use_module(library(lists))"), "true");
    });
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn only_the_streams_that_the_host_supplies_are_there() {
    let mut engine = Engine::builder().sandbox().build().unwrap();
    for goal in [
        "read(_)",
        "peek_char(_)",
        "get_byte(user_input, _)",
        "write(a)",
        "format(user_error, a, [])",
        "help",
        "statistics",
    ] {
        assert_refused(&mut engine, goal, "permission_error");
    }
    assert_eq!(
        ask(&mut engine, "with_output_to(atom(A), write(a))"),
        "A = a"
    );
    let mut engine = Engine::builder()
        .sandbox()
        .input(&b"a."[..])
        .capture_output()
        .build()
        .unwrap();
    assert_eq!(ask(&mut engine, "read(X), write(X)"), "X = a");
    assert_eq!(engine.take_output(), "a");
}

/// This does not trust the table to say which builtins reach outside.
#[test]
fn no_predicate_does_anything_with_a_path() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["present.pl", "absent.pl"].map(|name| folder.path().join(name));
    fs::write(&paths[0], "secret.").unwrap();
    let original = Engine::builder()
        .sandbox()
        .capture_output()
        .inference_limit(300);
    let original = original.build().unwrap();
    for (name, arity) in public_predicates() {
        for (position, other) in (0..arity).flat_map(|at| ["read", "write"].map(|mode| (at, mode)))
        {
            let outcome_with = |path: &std::path::PathBuf| {
                let argument = |at| match at {
                    _ if at == position => path.to_str().unwrap().into(),
                    1 => other.into(),
                    3 => "[]".into(),
                    _ => Term::var(),
                };
                let goal = Term::compound(&name, (0..arity).map(argument));
                let mut engine = original.clone();
                let outcome = engine
                    .query("G, \\+ current_predicate(secret/0)")
                    .bind("G", goal)
                    .holds();
                outcome.ok()
            };
            // A predicate that tosses a coin soon agrees with itself. One that looks at the file never does.
            assert!(
                (0..64).any(|_| outcome_with(&paths[0]) == outcome_with(&paths[1])),
                "{name}/{arity} can tell whether a file is there"
            );
        }
    }
    assert_eq!(fs::read_to_string(&paths[0]).unwrap(), "secret.");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn the_host_may_still_load_a_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("rules.pl"),
        ":- dynamic(fact/1). fact(1).",
    )
    .unwrap();
    let mut engine = Engine::builder().sandbox().build().unwrap();
    engine.consult_file(folder.path().join("rules")).unwrap();
    assert_eq!(ask(&mut engine, "fact(X)"), "X = 1");
}

#[test]
fn the_allow_list_holds_however_a_goal_is_called() {
    each_tier(|builder| {
        let routes = [
            "=/2",
            "assertz/1",
            "call_cleanup/2",
            "abolish/1",
            "findall/3",
            "maplist/2",
            ">>/3",
            "phrase/2",
            ":/2",
            "setup_call_cleanup/3",
        ];
        let mut engine = builder.allow_only(routes).build().unwrap();
        for (goal, culprit) in [
            ("_ is 1 + 1", "(is)/2"),
            ("1 < 2", "(<)/2"),
            ("atom(a)", "atom/1"),
            ("write(a)", "write/1"),
            ("member(_, [a])", "member/2"),
            ("forall(true, true)", "forall/2"),
            ("once(true)", "once/1"),
        ] {
            assert_refused(
                &mut engine,
                goal,
                &format!("permission_error(call,disallowed,{culprit})"),
            );
        }
    });
}

#[test]
fn control_and_definitions_need_no_entry_nor_does_what_the_library_calls() {
    each_tier(|builder| {
        let mut engine = loaded(builder.allow_only(["sum_list/2"]), "member(own, _).");
        engine.define("host", |[]| Ok(Some([]))).unwrap();
        let query = "( fail -> true ; \\+ false ), catch(throw(up), up, call(host)), !, member(X, _), sum_list([1, 2], S)";
        assert_eq!(ask(&mut engine, query), "S = 3, X = own");
    });
}

#[test]
fn the_allow_list_never_widens() {
    let mut engine = Engine::builder()
        .allow_only(["halt/0"])
        .sandbox()
        .build()
        .unwrap();
    assert_eq!(
        ask(&mut engine, "halt"),
        "permission_error(call,sandboxed,halt/0)"
    );
    let twice = Engine::builder()
        .allow_only(["(=)/2", "var/1"])
        .allow_only(["=/2", "atom/1"]);
    let mut engine = twice.build().unwrap();
    assert_eq!(ask(&mut engine, "a = a"), "true");
    assert_eq!(
        ask(&mut engine, "var(_)"),
        "permission_error(call,disallowed,var/1)"
    );
    assert_eq!(
        ask(&mut engine, "atom(a)"),
        "permission_error(call,disallowed,atom/1)"
    );
}

#[test]
fn an_unknown_name_in_the_allow_list_is_an_error() {
    for entry in ["membr/2", "member/3", "member", "member/-1", "cut_to/1", ""] {
        let outcome = Engine::builder()
            .allow_only([entry])
            .allow_only(["is/2"])
            .build();
        assert!(matches!(outcome, Err(Error::Usage(message)) if message.contains(entry)));
    }
}
