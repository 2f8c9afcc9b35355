//! ISO Prolog and the library, a goal to a line.
//!
//! A line of a `.cases` file is `Goal. %=> outcome`. Several goals on a line are read and run in
//! turn, once each. The outcome is one of these, after `prints "text"` if the goal wrote anything:
//!
//! - `ok`, or `ok T` where `T` is the value of the variable `R`
//! - `fail`
//! - `error Formal`, without the context; any syntax error is just `syntax_error`
//! - `throw Ball`
//!
//! Terms are as `writeq/1` shows them, with variables named `A`, `B` and so on. The files named
//! `swi_*` are run in SWI-Prolog's dialect.

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::{env, fs, io};

use hornlet::{Dialect, Engine, Native};

const DRIVER: &str = include_str!("driver.pl");

#[test]
fn called_and_interpreted() {
    run_all("call", Native::Off);
}

#[test]
fn called_and_compiled() {
    run_all("call", Native::Always);
}

#[test]
fn in_a_clause_and_interpreted() {
    run_all("static", Native::Off);
}

#[test]
fn in_a_clause_and_compiled() {
    run_all("static", Native::Always);
}

fn run_all(how: &str, native: Native) {
    // Cases name their files relative to the working folder, and a process has only one.
    static WORKING_FOLDER: Mutex<()> = Mutex::new(());
    let _turn = WORKING_FOLDER
        .lock()
        .unwrap_or_else(PoisonError::into_inner);
    let folder = tempfile::tempdir().unwrap();
    env::set_current_dir(&folder).unwrap();

    let builder = Engine::builder().native(native).inference_limit(50_000_000);
    let builder = builder
        .capture_output()
        .input(io::empty())
        .error_output(io::sink());
    let [iso, swi] = [Dialect::Iso, Dialect::Swi].map(|dialect| {
        let mut engine = builder.clone().dialect(dialect).build().unwrap();
        engine.consult_str("driver", DRIVER).unwrap();
        // Clones share whatever this has linked and compiled.
        assert_eq!(outcome(&mut engine, how, "R = [1]."), "ok [1]");
        engine
    });

    let (mut count, mut failures) = (0, Vec::new());
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance");
    for path in fs::read_dir(cases)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if path
            .extension()
            .is_none_or(|extension| extension != "cases")
        {
            continue;
        }
        let is_swi = path
            .file_name()
            .unwrap()
            .to_string_lossy()
            .starts_with("swi_");
        let engine = if is_swi { &swi } else { &iso };
        for (line, number) in fs::read_to_string(&path).unwrap().lines().zip(1..) {
            if line.is_empty() || line.starts_with('%') {
                continue;
            }
            let (goals, expected) = line.rsplit_once(" %=> ").expect(line);
            let found = outcome(&mut engine.clone(), how, goals);
            if found != expected {
                let place = format!("{}:{number}", path.display());
                failures.push(format!(
                    "{place}: {goals}\n  expected {expected}\n  found    {found}"
                ));
            }
            count += 1;
        }
    }
    assert!(count > 0);
    assert!(
        failures.is_empty(),
        "{} of {count} failed\n{}",
        failures.len(),
        failures.join("\n")
    );
}

fn outcome(engine: &mut Engine, how: &str, goals: &str) -> String {
    fs::write("case.txt", format!("{goals}\n")).unwrap();
    let result = engine
        .query("run_case(How, 'case.txt')")
        .bind("How", how)
        .holds();
    let output = engine.take_output();
    match (&result, output.rsplit_once("|||")) {
        (Ok(true), Some(("", outcome))) => outcome.into(),
        (Ok(true), Some((printed, outcome))) => format!("prints {} {outcome}", quoted(printed)),
        _ => format!("{result:?}"),
    }
}

fn quoted(text: &str) -> String {
    let escapes = [('\\', "\\\\"), ('"', "\\\""), ('\n', "\\n"), ('\t', "\\t")];
    let escape = |text: String, (character, escape): (char, &str)| text.replace(character, escape);
    format!("\"{}\"", escapes.into_iter().fold(text.into(), escape))
}
