//! Tests that the tables of `docs/syntax.md` are true.

use std::collections::BTreeSet;

use super::{FAMILIES, SOURCES};
use crate::atom::Atoms;
use crate::machine::{Library, Machine};
use crate::program::Space;
use crate::stream::{Sink, StreamId};
use crate::syntax::{Operators, read_whole};
use crate::term::Cell;

static LIBRARY: Library = Library::new(&[FAMILIES], &[SOURCES]);

/// The cells of each row of the table under a heading, without their backquotes.
fn rows(heading: &str) -> Vec<Vec<String>> {
    let (_, section) = include_str!("../../docs/syntax.md")
        .split_once(heading)
        .unwrap();
    let is_row = |line: &&str| line.starts_with('|');
    let table = section
        .lines()
        .skip_while(|line| !is_row(line))
        .take_while(is_row);
    let cells = |row: &str| {
        let cells = row[2..row.len() - 2].split(" | ");
        cells
            .map(|cell| cell.replace('`', "").replace("\\|", "|"))
            .collect()
    };
    table.skip(2).map(cells).collect()
}

fn read(m: &mut Machine, text: &str) -> Option<Cell> {
    let read = read_whole(text, &mut m.heap, &mut m.atoms, &m.dialect);
    read.ok().map(|read| read.term)
}

#[test]
fn what_is_refused_has_a_spelling_that_is_not() {
    let m = &mut Machine::new(&LIBRARY, None);
    for row in rows("## Where the standard is strict") {
        assert!(
            read(m, &row[0]).is_none() && read(m, &row[1]).is_some(),
            "{row:?}"
        );
    }
}

#[test]
fn every_operator_is_listed() {
    let (atoms, operators) = (Atoms::default(), Operators::default());
    let defined = operators.iter().map(|(name, operator)| {
        let (specifier, name) = (operator.specifier.name(), atoms.text(name));
        format!("{} {specifier} {name}", operator.priority)
    });
    let rows = rows("## Operators");
    let listed = rows.iter().flat_map(|row| {
        row[2]
            .split(' ')
            .map(|name| format!("{} {} {name}", row[0], row[1]))
    });
    assert_eq!(BTreeSet::from_iter(listed), BTreeSet::from_iter(defined));
}

#[test]
fn each_directive_writes_what_is_shown() {
    for row in rows("## Directives") {
        let m = &mut Machine::new(&LIBRARY, None);
        m.streams.set_standard_sink(StreamId::OUTPUT, Sink::Capture);
        let goal = read(m, &format!("format('{}', {})", row[2], row[3])).unwrap();
        m.start(goal, goal, Space::User);
        m.solve();
        m.finish();
        assert_eq!(m.streams.take_captured(StreamId::OUTPUT), row[4]);
    }
}
