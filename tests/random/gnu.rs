//! GNU Prolog as a second opinion. It checks what both of hornlet's tiers share: the compiler.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::author::Dialect;
use crate::draft::{fair_copy, shrink};
use crate::program::Program;
use crate::transcript::{COMMON, Engines, Mode};

/// Asserts the clauses, since GNU Prolog's compiler takes liberties with goals that cannot succeed.
const LOAD: &str = "open('program.pl', read, S), repeat, read(S, Clause),
    ( Clause == end_of_file -> true ; Clause = (:- _) -> fail ; assertz(Clause), fail )";

pub fn compare(seeds: Range<u64>) {
    let folder = tempfile::tempdir().unwrap();
    let mut engines = Engines::new(folder.path());
    let mut check = |program: &Program| difference(&mut engines, folder.path(), program);
    for seed in seeds {
        let mut program = Program::new(seed, Dialect::Portable);
        if check(&program).is_some() {
            program.draft = shrink(&program.draft, |draft| {
                let draft = draft.into();
                check(&Program { draft, ..program }).is_some()
            });
            let difference = check(&program).unwrap_or_default();
            panic!("seed {seed}\n{}\n{difference}", fair_copy(&program.draft));
        }
    }
}

fn difference(engines: &mut Engines, folder: &Path, program: &Program) -> Option<String> {
    fs::write(
        folder.join("program.pl"),
        [COMMON, &fair_copy(&program.draft)].concat(),
    )
    .unwrap();
    let loaded = engines.load(Mode::Pilot, program);
    (0..program.queries).find_map(|query| {
        let goal = format!("run_portably({query})");
        // GNU Prolog crashes or hangs on cyclic terms.
        let ours = loaded
            .clone()
            .output_of(&goal)
            .filter(|it| !it.contains("cyclic"))?;
        let output = Command::new("timeout")
            .args([
                "1",
                "gprolog",
                "--init-goal",
                &format!("{LOAD}, {goal}, halt"),
            ])
            .current_dir(folder)
            .stdin(Stdio::null())
            .output()
            .unwrap();
        assert_ne!(output.status.code(), Some(127), "gprolog is not installed");
        let theirs = String::from_utf8_lossy(&output.stdout);
        (output.status.success() && ours != theirs)
            .then(|| format!("query {query}\nhornlet\n{ours}GNU Prolog\n{theirs}"))
    })
}
