//! Prolog scripts that carry their own expectations, in a folder for each topic.
//!
//! A script is a program with queries among its clauses. Each query is followed by the lines that
//! it prints, and then by its answers:
//!
//! ```prolog
//! size(small).
//! size(large).
//! ?- size(S), writeln(S).
//! % expect output: small
//! % expect output: large
//! % expect: S = small
//! % expect: S = large
//! ?- atom_length(_, _).
//! % expect error: instantiation_error
//! ```
//!
//! A query that fails, at once or from a choice point that its last answer left behind, ends with
//! `% expect: false`. A line such as `% memory: 4 MiB` sets the memory limit. Every script runs
//! interpreted, compiled from the start, compiled when hot, with constant collection, and in stress mode.

mod encodings;

use std::fs;
use std::path::Path;

use hornlet::{Builder, Engine, Error, Native, View};

macro_rules! topics {
    ($($topic:ident)*) => {
        $(#[test] fn $topic() { run_folder(stringify!($topic)) })*

        #[test]
        fn every_folder_is_a_topic() {
            for entry in fs::read_dir("tests/scripts").unwrap().map(Result::unwrap) {
                let is_listed = [$(stringify!($topic)),*].iter().any(|&it| entry.file_name() == it);
                assert!(is_listed || entry.path().is_file(), "{entry:?}");
            }
        }
    };
}

topics!(arithmetic cleanup collection control cut database dialect exceptions indexing library limits modules shapes tabling tiers waking);

#[derive(Default)]
struct Script {
    /// With blank lines in place of the queries.
    program: String,
    checks: Vec<Check>,
    memory_limit: Option<usize>,
}

struct Check {
    line: usize,
    query: String,
    expected: Vec<String>,
}

fn run_folder(topic: &str) {
    let mut failures = String::new();
    for entry in fs::read_dir(Path::new("tests/scripts").join(topic)).unwrap() {
        let path = entry.unwrap().path();
        let script = parse(&fs::read_to_string(&path).unwrap());
        assert!(!script.checks.is_empty(), "{path:?} has no query");
        for (mode, builder) in modes() {
            let limit = script.memory_limit.unwrap_or(1 << 30);
            let mut engine = builder
                .memory_limit(limit)
                .capture_output()
                .build()
                .unwrap();
            if let Err(error) = engine.consult_str(&path.to_string_lossy(), &script.program) {
                panic!("{error}");
            }
            for Check {
                line,
                query,
                expected,
            } in &script.checks
            {
                let found = observe(&mut engine, query, expected.len());
                if found != *expected {
                    let place = format!("{}:{line}, {mode}", path.display());
                    failures +=
                        &format!("{place}: {query}  expected {expected:?}\n  found    {found:?}\n");
                }
            }
        }
    }
    assert!(failures.is_empty(), "\n{failures}");
}

fn modes() -> [(&'static str, Builder); 5] {
    let builder = |native| Engine::builder().native(native).inference_limit(50_000_000);
    [
        ("interpreted", builder(Native::Off)),
        ("compiled", builder(Native::Always)),
        ("compiled when hot", builder(Native::Auto)),
        ("collecting", builder(Native::Always).collect_constantly()),
        ("stress", builder(Native::Auto).stress()),
    ]
}

fn parse(text: &str) -> Script {
    let mut script = Script::default();
    for (line, number) in text.lines().zip(1..) {
        match (line.strip_prefix("?- "), script.checks.last_mut()) {
            (Some(query), _) => script.checks.push(Check {
                line: number,
                query: format!("{query}\n"),
                expected: Vec::new(),
            }),
            (_, Some(check)) if line.starts_with("% expect") => check.expected.push(line.into()),
            (_, Some(check)) if check.expected.is_empty() => check.query += &format!("{line}\n"),
            _ => script.program += line,
        }
        script.program.push('\n');
        if let Some(size) = line.strip_prefix("% memory: ") {
            let mebibytes: usize = size.trim_end_matches(" MiB").parse().unwrap();
            script.memory_limit = Some(mebibytes << 20);
        }
    }
    script
}

/// What the query does, in the words of a script. It gives up soon after `enough` lines.
fn observe(engine: &mut Engine, query: &str, enough: usize) -> Vec<String> {
    let mut answers = engine.query(query).into_iter();
    let mut lines = Vec::new();
    while answers.may_have_more() && lines.len() <= enough {
        lines.push(match answers.next() {
            Some(Ok(answer)) => format!("% expect: {answer}"),
            Some(Err(error)) => describe(&error),
            None => "% expect: false".into(),
        });
    }
    drop(answers);
    let output = engine.take_output();
    let printed = output
        .lines()
        .map(|line| format!("% expect output: {line}"));
    printed.chain(lines).collect()
}

fn describe(error: &Error) -> String {
    match error {
        Error::Exception(ball) => match ball.view() {
            View::Compound("error", [formal, _]) => format!("% expect error: {formal}"),
            _ => format!("% expect exception: {ball}"),
        },
        Error::MemoryLimit => "% expect error: resource_error(memory)".into(),
        other => format!("{other:?}"),
    }
}
