//! The tables of `docs/syntax.md` are true.

use std::collections::BTreeSet;

use super::Bench;

/// The cells of each row of the table under a heading, without their backquotes.
fn rows(heading: &str) -> Vec<Vec<String>> {
    let (_, section) = include_str!("../../../docs/syntax.md")
        .split_once(heading)
        .unwrap();
    let is_row = |line: &&str| line.starts_with('|');
    let table = section
        .lines()
        .skip_while(|line| !is_row(line))
        .take_while(is_row);
    let cells = |row: &str| {
        row[2..row.len() - 2]
            .split(" | ")
            .map(|cell| cell.replace('`', "").replace("\\|", "|"))
            .collect()
    };
    table.skip(2).map(cells).collect()
}

#[test]
fn what_is_refused_has_a_spelling_that_is_not() {
    let mut bench = Bench::default();
    for row in rows("## Where the standard is strict") {
        assert!(
            bench.read(&row[0]).is_err() && bench.read(&row[1]).is_ok(),
            "{row:?}"
        );
    }
}

#[test]
fn every_operator_is_listed() {
    let Bench { atoms, dialect, .. } = Bench::default();
    let defined = dialect.operators.iter().map(|(name, it)| {
        format!(
            "{} {} {}",
            it.priority,
            it.specifier.name(),
            atoms.text(name)
        )
    });
    let rows = rows("## Operators");
    let listed = rows.iter().flat_map(|row| {
        row[2]
            .split(' ')
            .map(|name| format!("{} {} {name}", row[0], row[1]))
    });
    assert_eq!(BTreeSet::from_iter(listed), BTreeSet::from_iter(defined));
}
