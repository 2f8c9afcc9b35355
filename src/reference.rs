//! Tests that keep the pages of `docs/reference/` in step with the builtins, the library and arithmetic.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::arith::evaluable_functors;
use crate::atom::{Atom, Atoms};
use crate::builtins::reference_lines;
use crate::catalogue::{ModeLine, Properties};
use crate::engine::LIBRARY;
use crate::lint::singletons::is_singleton;
use crate::machine::Library;
use crate::syntax::{Dialect, Reader};
use crate::term::Heap;

/// Each entry's mode line and sentence.
fn entries() -> impl Iterator<Item = (&'static str, &'static str)> {
    reference_lines().filter_map(|line| line.strip_prefix("- `")?.split_once("`: "))
}

fn assert_same<T: Ord + std::fmt::Debug>(provided: BTreeSet<T>, documented: BTreeSet<T>) {
    let missing: Vec<&T> = provided.difference(&documented).collect();
    let extra: Vec<&T> = documented.difference(&provided).collect();
    assert!(
        missing.is_empty() && extra.is_empty(),
        "not in the reference: {missing:?}\nonly in the reference: {extra:?}"
    );
}

#[test]
fn every_page_is_in_the_index_and_in_help() {
    let index = include_str!("../docs/reference.md");
    let quoted: BTreeSet<&str> = reference_lines().collect();
    for page in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference")).unwrap() {
        let page = page.unwrap();
        let name = page.file_name().into_string().unwrap();
        assert!(index.contains(&format!("(reference/{name})")), "{name}");
        let text = fs::read_to_string(page.path()).unwrap();
        assert!(text.lines().all(|line| quoted.contains(line)), "{name}");
    }
}

#[test]
fn every_public_predicate_has_one_entry() {
    // A library that declares the entries reads their mode lines just as the real one would.
    let modes: String = entries().map(|(mode, _)| format!("%! {mode}\n")).collect();
    let sources = vec![&*vec![&*modes.leak()].leak()].leak();
    let documented: BTreeSet<_> = Library::new(&[], sources).public_names().collect();
    assert_eq!(documented.len(), entries().count(), "an entry is repeated");
    assert_same(LIBRARY.public_names().collect(), documented);
}

#[test]
fn entries_have_the_mode_lines_of_the_library() {
    let documented: BTreeSet<&str> = entries().map(|(mode, _)| mode).collect();
    let modes = LIBRARY
        .sources()
        .flat_map(str::lines)
        .filter_map(|line| line.strip_prefix("%! ")?.split(" is ").next());
    let different: Vec<&str> = modes.filter(|mode| !documented.contains(mode)).collect();
    assert!(different.is_empty(), "{different:#?}");
}

#[test]
fn properties_are_well_formed_and_agree_with_the_modes() {
    for line in entries().filter_map(|(mode, _)| ModeLine::parse(mode)) {
        let properties = LIBRARY.properties(line.name, line.arity);
        assert!(properties.are_well_formed(line.arity), "{line:?}");
        let declared = properties.module_sensitive();
        let marked = Properties::from(line).module_sensitive();
        assert!(
            marked.iter().all(|index| declared.contains(index)),
            "a `:` argument needs a specifier: {line:?}"
        );
    }
}

#[test]
fn every_evaluable_functor_is_in_the_table() {
    let mut sections = include_str!("../docs/reference/arithmetic.md").split("\n## ");
    let section = sections.find(|section| section.starts_with("Evaluable functors"));
    let first_cells = section
        .unwrap()
        .lines()
        .filter_map(|row| row.strip_prefix("| `")?.split_once("` |"));
    let documented = first_cells.flat_map(|(cell, _)| cell.split("` `"));
    let atoms = Atoms::default();
    let provided = evaluable_functors(&atoms).map(|(name, arity)| format!("{name}/{arity}"));
    assert_same(provided.collect(), documented.map(String::from).collect());
}

/// The library has one name space, so two files that used the same name would mix their clauses.
#[test]
fn each_library_predicate_is_defined_in_one_place() {
    let (mut heap, mut atoms, dialect) = (Heap::default(), Atoms::default(), Dialect::default());
    let mut homes = BTreeMap::new();
    for (file, source) in LIBRARY.sources().enumerate() {
        let mut reader = Reader::new(source);
        while let Some(clause) = reader.read(&mut heap, &mut atoms, &dialect).unwrap() {
            // The library is loaded without warnings, and an unbound cut level would corrupt the stack.
            let lone = clause.variables.iter().find(|it| is_singleton(it));
            assert_eq!(lone.map(|it| (&it.name, it.span)), None, "in source {file}");
            let (head, extra) = match heap.unpack(clause.term, Atom::known("-->")) {
                Some([head, _]) => (head, 2),
                None => (
                    heap.unpack(clause.term, Atom::NECK)
                        .map_or(clause.term, |[head, _]| head),
                    0,
                ),
            };
            let functor = heap.functor(head).unwrap();
            let (name, arity) = (atoms.text(functor.name).to_owned(), functor.arity() + extra);
            assert!(
                LIBRARY.find_builtin(&name, arity).is_none(),
                "{name}/{arity} is a builtin"
            );
            let (home, count) = homes.entry((name.clone(), arity)).or_insert((file, 0));
            assert_eq!(*home, file, "{name}/{arity} is in two files");
            *count += 1;
        }
    }
    for ((name, arity), (_, count)) in homes {
        assert_eq!(
            LIBRARY.clauses_of(&name, arity).len(),
            count,
            "each clause of {name}/{arity} must start a line, with the name in front"
        );
    }
}
