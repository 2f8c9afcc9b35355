//! Running a program's queries, and comparing what they print.

use std::cell::RefCell;
use std::time::Duration;

use hornlet::{Builder, Engine, Error, Native};
use proptest::prelude::*;

use crate::program::Program;

pub const COMMON: &str = include_str!("common.pl");
const DRIVER: &str = include_str!("driver.pl");

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Mode {
    pub native: Native,
    pub collects: bool,
}

/// What the interpreter prints for a query: its output, answers, exception and inferences.
pub struct Transcript {
    query: usize,
    text: String,
}

impl Transcript {
    /// The query's inferences, if it can be repeated many times in a quick test.
    pub fn repeatable_effort(&self) -> Option<u32> {
        let last = self
            .text
            .lines()
            .last()
            .and_then(|line| line.strip_prefix("end("));
        let inferences = last.and_then(|line| line.split(',').next()?.parse::<u32>().ok());
        inferences.filter(|&inferences| inferences < 80 && self.text.len() < 500)
    }
}

/// A program, loaded.
pub struct Subject {
    mode: Mode,
    engine: Engine,
}

impl Subject {
    pub fn new(mode: Mode, program: &Program) -> Self {
        thread_local! {
            /// Clones share machine code, so the loader and the driver are compiled only once.
            static PREPARED: RefCell<Vec<(Mode, Engine)>> = RefCell::default();
        }
        let engine = PREPARED.with_borrow_mut(|prepared| {
            let index = prepared.iter().position(|(other, _)| *other == mode);
            let index = index.unwrap_or_else(|| {
                let builder = Engine::builder()
                    .native(mode.native)
                    .inference_limit(10_000_000);
                let builder = if mode.collects {
                    builder.collect_constantly()
                } else {
                    builder
                };
                let mut engine = load(prepare(builder), "query(none, true).");
                engine.query("run(none)").holds().unwrap();
                engine.take_output();
                prepared.push((mode, engine));
                prepared.len() - 1
            });
            prepared[index].1.clone()
        });
        Self {
            mode,
            engine: load(engine, &program.text),
        }
    }

    pub fn check(&mut self, expected: &Transcript, times: usize) -> Result<(), TestCaseError> {
        let (mode, query) = (self.mode, expected.query);
        let run = self.engine.query("run(Query, Times)");
        let result = run.bind("Query", query).bind("Times", times).holds();
        let output = self.engine.take_output();
        let mut rest = &output[..];
        for round in 1..=times {
            let Some(later) = rest.strip_prefix(&expected.text) else {
                let lines = rest.lines().take(expected.text.lines().count());
                return Err(TestCaseError::fail(format!(
                    "query {query}, round {round}, {mode:?}: {result:?}\nexpected\n{}found\n{}\n",
                    expected.text,
                    Vec::from_iter(lines).join("\n")
                )));
            };
            rest = later;
        }
        prop_assert!(
            matches!(result, Ok(true)) && rest.is_empty(),
            "{result:?} {rest}"
        );
        Ok(())
    }
}

pub fn expected(program: &Program) -> Vec<Transcript> {
    let outputs = interpret(program, "run(Query, 1)").into_iter();
    Vec::from_iter(outputs.map(|(query, text)| Transcript { query, text }))
}

/// What `goal` prints for each `Query`, leaving out those that run away.
pub fn interpret(program: &Program, goal: &str) -> Vec<(usize, String)> {
    let builder = Engine::builder()
        .native(Native::Off)
        .inference_limit(3000)
        .memory_limit(2 << 20)
        .time_limit(Duration::from_secs(60));
    let loaded = load(prepare(builder), &program.text);
    let output = |query: usize| {
        let mut engine = loaded.clone();
        let result = engine.query(goal).bind("Query", query).holds();
        let text = engine.take_output();
        match result {
            Ok(true) if text.len() < 20_000 && !text.contains("resource_error") => {
                Some((query, text))
            }
            Ok(true) | Err(Error::InferenceLimit | Error::MemoryLimit | Error::TimeLimit) => None,
            other => panic!("query {query} gave {other:?}"),
        }
    };
    (0..program.queries).filter_map(output).collect()
}

fn prepare(builder: Builder) -> Engine {
    let mut engine = builder.capture_output().build().unwrap();
    engine
        .consult_str("driver", &[COMMON, DRIVER].concat())
        .unwrap();
    engine
}

fn load(mut engine: Engine, text: &str) -> Engine {
    if let Err(error) = engine.consult_str("program", text) {
        panic!("{error}");
    }
    engine
}
