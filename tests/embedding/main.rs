//! The promises of the Rust API. Most are tried in each tier: see [`each_tier`].

mod clones;
mod constraints;
mod contract;
#[cfg(target_os = "linux")]
mod executable_memory;
mod host_predicates;
mod hostile;
mod limits;
mod memory;
mod panics;
mod proofs;
mod queries;
mod sandbox;
mod seal;
#[cfg(feature = "serde")]
mod serde;
mod serving;
mod tables;
mod terms;

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use hornlet::{Builder, Engine, Error, Native, View};

/// Runs a test interpreted, then with what is hot compiled, then with everything compiled.
fn each_tier(mut test: impl FnMut(Builder)) {
    let tiers = [Native::Off, Native::Auto, Native::Always];
    for &native in &tiers[..if cfg!(feature = "native") { 3 } else { 2 }] {
        println!("native: {native:?}");
        test(Engine::builder().native(native).capture_output());
    }
}

#[track_caller]
fn loaded(builder: Builder, program: &str) -> Engine {
    let mut engine = builder.build().unwrap();
    engine.consult_str("program", program).unwrap();
    engine
}

/// The first answer, `no`, the formal part of an ISO error, or any other error as it is named.
fn ask(engine: &mut Engine, query: &str) -> String {
    match engine.query(query).first() {
        Ok(Some(answer)) => answer.to_string(),
        Ok(None) => "no".into(),
        Err(Error::Exception(ref ball))
            if let View::Compound("error", [formal, _]) = ball.view() =>
        {
            formal.to_string()
        }
        Err(error) => format!("{error:?}"),
    }
}

#[track_caller]
fn assert_usable(engine: &mut Engine) {
    assert_eq!(ask(engine, "X is 6 * 7"), "X = 42");
}

/// Every builtin and library predicate.
fn public_predicates() -> Vec<(String, usize)> {
    let mut engine = Engine::new();
    let mut names = Vec::from_iter(engine.atoms().map(String::from));
    names.sort();
    names.dedup();
    let query = "member(Name, _Names), between(0, 11, Arity), functor(Head, Name, Arity), \
                 predicate_property(Head, built_in)";
    let answers = engine.query(query).bind("_Names", names).into_iter();
    let indicator = |answer: hornlet::Answer| Ok((answer.get("Name")?, answer.get("Arity")?));
    let all: Result<Vec<_>, Error> = answers.map(|answer| indicator(answer?)).collect();
    let all = all.unwrap();
    assert!(all.len() > 400);
    all
}

/// A writer whose clones share what has been written.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl Log {
    fn take(&self) -> String {
        String::from_utf8(std::mem::take(&mut self.0.lock().unwrap())).unwrap()
    }
}

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
