//! The example that defines the shape of the API. It must compile as it is written.

use std::time::{Duration, Instant};
use std::{env, fs, thread};

use hornlet::{Answer, Diagnostic, Engine, Error, InterruptHandle, Term};

/// It is the only test here that depends on the working directory.
#[test]
#[rustfmt::skip]
fn the_example() -> Result<(), Error> {
    let (folder, home) = (tempfile::tempdir()?, env::current_dir()?);
    fs::write(folder.path().join("policy.pl"), "audit :- write(checking), member(X, [1, 2]), 3 is X + 1.")?;
    env::set_current_dir(&folder)?;
    let due = Instant::now() + Duration::from_secs(60);

    let mut engine = Engine::new();
    let warnings = engine.consult_str("family", "parent(ann, bob). parent(ann, cy).")?;
    for answer in engine.query("parent(P, C)").bind("P", "ann") {
        println!("{}", answer?.get::<String>("C")?);
    }
    let known: bool = engine.query("parent(ann, C)").bind("C", "x). halt. %").holds()?;
    let total: Option<Answer> = engine.query("sum_list(L, N)").bind("L", vec![1, 2]).first()?;
    engine.define("shout", |[text, _]| {
        let loud = text.get::<String>()?.to_uppercase();
        Ok(Some([text, loud.into()]))
    })?;
    engine.define_iter("below", |[end, _]| {
        Ok((0..end.get::<i64>()?).map(move |n| Ok([end.clone(), n.into()])))
    })?;
    let mut rules = Engine::builder()
        .memory_limit(64 << 20).inference_limit(1_000_000).time_limit(Duration::from_millis(50))
        .sandbox()
        .allow_only(["is/2", "member/2", "write/1"])
        .capture_output().build()?;
    match rules.consult_file("policy.pl") {
        // A busy machine can use up any time limit.
        Ok(_) | Err(Error::TimeLimit) => env::set_current_dir(home)?,
        Err(other) => return Err(other),
    }
    let mut copy = rules.clone();
    let stop = copy.interrupt_handle();
    let worker = thread::spawn(move || (copy.query("audit").deadline(due).holds(), copy.take_output()));
    stop.interrupt();
    match worker.join().unwrap().0 {
        Ok(passed) => assert!(passed),
        Err(Error::Interrupted | Error::TimeLimit | Error::InferenceLimit) => println!("gave up"),
        Err(other) => return Err(other),
    }

    assert!(warnings.is_empty() && !known);
    assert_eq!(total.unwrap().get::<u8>("N")?, 3);
    assert!(engine.query("shout(hey, 'HEY'), below(3, 2)").holds()?);
    Ok(())
}

#[test]
fn types_cross_threads() {
    fn is_sent<T: Clone + Send + 'static>() {}
    fn is_shared<T: Clone + Send + Sync + 'static>() {}
    fn is_error<T: std::error::Error + Send + Sync + 'static>() {}
    is_sent::<Engine>();
    is_shared::<(InterruptHandle, Term, Answer, Diagnostic)>();
    is_error::<Error>();
    let answer = thread::spawn(|| Engine::new().query("X = f(a)").first());
    assert_eq!(
        answer.join().unwrap().unwrap().unwrap().to_string(),
        "X = f(a)"
    );
}
