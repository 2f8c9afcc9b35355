//! Beginners' mistakes, and an assignment's rules.

mod beginners;
#[cfg(feature = "cli")]
mod commands;

mod messages;
mod rules;
mod silence;

use std::path::{Path, PathBuf};

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The Prolog files in a folder of the project.
fn programs(folder: &str) -> Vec<PathBuf> {
    let entries = in_project(folder).read_dir().unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "pl"));
    paths.sort();
    assert!(!paths.is_empty(), "{folder} has no programs");
    paths
}

/// All that a diagnostic says.
fn in_full(diagnostic: &hornlet::Diagnostic) -> String {
    let notes: String = diagnostic
        .notes()
        .iter()
        .map(|note| format!("\n{note}"))
        .collect();
    format!(
        "{}: {diagnostic}\n{}{notes}",
        diagnostic.kind(),
        diagnostic.help().unwrap_or_default()
    )
}
