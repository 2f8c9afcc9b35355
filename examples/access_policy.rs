//! An access policy, loaded once and served from several threads: `cargo run --example access_policy`.

use std::thread;

use hornlet::{Engine, Error, Snapshot};

const POLICY: &str = "
    role(ann, admin).
    role(bob, editor).
    role(cy, reader).

    inherits(admin, editor).
    inherits(editor, reader).

    grants(reader, read).
    grants(editor, write).
    grants(admin, delete).

    acts_as(Role, Role).
    acts_as(Role, Lower) :- inherits(Role, Next), acts_as(Next, Lower).

    may(User, Action, Role) :- role(User, Own), acts_as(Own, Role), grants(Role, Action).
";

const REQUESTS: &[(&str, &str)] = &[
    ("ann", "read"),
    ("bob", "write"),
    ("bob", "delete"),
    ("cy", "read"),
    // A parameter is only ever an atom, whatever it holds.
    ("ann, _, _) ; true ; may(_", "delete"),
];

/// The role that allows the action, if there is one.
fn decide(policy: &Snapshot, user: &str, action: &str) -> Result<Option<String>, Error> {
    // The engine shares the clauses, and takes no lock to use them.
    let mut engine = policy.engine();
    let query = engine.query("may(User, Action, Role)");
    let answer = query.bind("User", user).bind("Action", action).first()?;
    answer.map(|answer| answer.get("Role")).transpose()
}

fn main() -> Result<(), Error> {
    let mut policy = Engine::builder()
        .sandbox()
        .inference_limit(10_000)
        .build()?;
    policy.consult_str("policy", POLICY)?;
    let policy = policy.snapshot();

    let workers = Vec::from_iter(REQUESTS.chunks(2).map(|requests| {
        let policy = policy.clone();
        thread::spawn(move || {
            let decisions = requests
                .iter()
                .map(|(user, action)| decide(&policy, user, action));
            decisions.collect::<Result<Vec<_>, _>>()
        })
    }));
    let mut decisions = Vec::new();
    for worker in workers {
        decisions.extend(worker.join().expect("a worker panicked")?);
    }

    for ((user, action), decision) in REQUESTS.iter().zip(&decisions) {
        match decision {
            Some(role) => println!("{user:?} may {action}, as {role}"),
            None => println!("{user:?} may not {action}"),
        }
    }
    let roles = Vec::from_iter(decisions.iter().map(Option::as_deref));
    assert_eq!(
        roles,
        [Some("reader"), Some("editor"), None, Some("reader"), None]
    );
    Ok(())
}
