//! Tests of the sandbox against every builtin.

use super::{Engine, Error, LIBRARY, Term};
use crate::machine::{Access, Builtin, Native};

/// The ball from calling the builtin with unbound arguments: directly, from a loaded clause, through
/// `call/N` and from an asserted clause.
fn balls(builtin: &Builtin, native: Native) -> [String; 4] {
    let variables = || (0..builtin.arity()).map(|_| Term::var());
    let goal = Term::compound(builtin.name, variables());
    let name = Term::from(builtin.name);
    let call = Term::compound("call", [name].into_iter().chain(variables()));
    let queries = [
        goal.to_string(),
        "loaded".into(),
        call.to_string(),
        format!("assertz((asserted :- {goal})), asserted"),
    ];
    queries.map(|query| {
        let mut engine = Engine::builder().sandbox().native(native).build().unwrap();
        engine
            .consult_str("program", &format!("loaded :- {goal}."))
            .unwrap();
        match engine.query(&query).holds() {
            Err(Error::Exception(ball)) => ball.to_string(),
            other => format!("{other:?}"),
        }
    })
}

#[test]
fn the_sandbox_refuses_every_builtin_that_reaches_outside() {
    let public = LIBRARY
        .builtins()
        .iter()
        .filter(|builtin| !builtin.internal);
    let outside = Vec::from_iter(public.filter(|builtin| builtin.access == Access::Outside));
    assert!(outside.iter().any(|builtin| builtin.name == "halt"));
    for builtin in outside {
        let refusal = format!(
            "permission_error(call,sandboxed,{}/{})",
            builtin.name,
            builtin.arity()
        );
        for ball in [Native::Off, Native::Always]
            .map(|native| balls(builtin, native))
            .as_flattened()
        {
            assert!(ball.contains(&refusal), "{refusal}: {ball}");
        }
    }
}

/// Internal builtins do not check their arguments, and some reach outside the sandbox.
#[test]
fn no_program_can_call_an_internal_builtin() {
    for builtin in LIBRARY.builtins().iter().filter(|builtin| builtin.internal) {
        let absence = format!(
            "existence_error(procedure,{}/{})",
            builtin.name,
            builtin.arity()
        );
        for ball in balls(builtin, Native::Off) {
            assert!(ball.contains(&absence), "{absence}: {ball}");
        }
    }
}
