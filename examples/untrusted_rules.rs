//! Customers' own pricing rules, run under limits: `cargo run --example untrusted_rules`.

use std::time::Duration;

use hornlet::{Engine, Error};

/// Each should define `discount(+Total, -Discount)`. Beside it is what becomes of it.
const SUBMISSIONS: &[(&str, &str)] = &[
    (
        "discount(Total, D) :- Total >= 100, D is Total // 10.",
        "25 off",
    ),
    ("discount(Total, 5) :- Total < 100.", "no discount"),
    ("discount(Total, D) :- D is Total //.", "not loaded"),
    ("discount(_, lots).", "not an amount"),
    (
        "discount(T, D) :- catch(discount(T, D), _, true).",
        "too slow",
    ),
    ("discount(_, 0) :- length(_, 100000000).", "too large"),
    (
        "discount(_, 0) :- open('orders.csv', read, _).",
        "threw an error",
    ),
    (":- initialization(halt).", "not loaded"),
];

/// Each submission gets its own clone, so that none can leave anything behind for the next.
fn discount(mut engine: Engine, rules: &str, total: u32) -> Result<Option<u32>, Error> {
    engine.consult_str("rules", rules)?;
    let answer = engine
        .query("discount(Total, D)")
        .bind("Total", total)
        .first()?;
    answer.map(|answer| answer.get("D")).transpose()
}

fn main() -> Result<(), Error> {
    let blank = Engine::builder()
        .sandbox()
        .allow_only(["is/2", "</2", ">=/2", "=/2", "member/2", "length/2"])
        .memory_limit(16 << 20)
        .inference_limit(10_000)
        .time_limit(Duration::from_secs(10))
        .build()?;

    for (rules, expected) in SUBMISSIONS {
        let outcome = discount(blank.clone(), rules, 250);
        let verdict = match &outcome {
            Ok(Some(amount)) => &format!("{amount} off"),
            Ok(None) => "no discount",
            Err(Error::Load(_)) => "not loaded",
            Err(Error::Conversion(_)) => "not an amount",
            Err(Error::InferenceLimit | Error::TimeLimit) => "too slow",
            Err(Error::MemoryLimit) => "too large",
            Err(_) => "threw an error",
        };
        let reason = outcome.err().map(|error| format!(": {error}"));
        println!("{rules}\n    {verdict}{}", reason.unwrap_or_default());
        assert_eq!(verdict, *expected);
    }
    Ok(())
}
