//! GNU Prolog as a second opinion. It checks what both of hornlet's tiers share: the compiler.

use std::fs;
use std::process::{Command, Stdio};

use proptest::prelude::*;

use crate::program::Program;
use crate::transcript::{COMMON, interpret};

/// Asserts the clauses, since GNU Prolog's compiler takes liberties with goals that cannot succeed.
const LOAD: &str = "open('program.pl', read, S), repeat, read(S, Clause),
    ( Clause == end_of_file -> true ; Clause = (:- _) -> fail ; assertz(Clause), fail )";

pub fn compare(program: &Program) -> Result<(), TestCaseError> {
    let folder = tempfile::tempdir()?;
    fs::write(
        folder.path().join("program.pl"),
        [COMMON, &program.text].concat(),
    )?;
    for (query, ours) in interpret(program, "run_portably(Query)") {
        let goal = format!("{LOAD}, run_portably({query}), halt");
        let output = Command::new("timeout")
            .args(["1", "gprolog", "--init-goal", &goal])
            .current_dir(&folder)
            .stdin(Stdio::null())
            .output()?;
        prop_assert_ne!(output.status.code(), Some(127), "gprolog is not installed");
        // GNU Prolog crashes or hangs on cyclic terms.
        if output.status.success() && !ours.contains("cyclic") {
            let theirs = String::from_utf8_lossy(&output.stdout);
            prop_assert!(
                ours == theirs,
                "query {query}\nhornlet\n{ours}GNU Prolog\n{theirs}"
            );
        }
    }
    Ok(())
}
