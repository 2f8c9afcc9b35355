//! Properties of random terms and random text. `PROPTEST_CASES` makes the run longer, and
//! `PROPTEST_RNG_SEED` different.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::Bench;
use crate::syntax::{Fixity, Specifier, WriteOptions, clause_length, decode};
use crate::term::{Cell, Number};

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "a", "e", "b1", "x", "f", "", "A", "a b", "é", "→", "-", "+", "*", "/", "^", "\\", "\\+", "=",
    ":-", ";", "!", ".", "/*", "mod", "dynamic", "xor", "$VAR", "'", ",", "|", "[]", "{}",
];
/// `op/3` refuses the last few names.
const DECLARABLE: usize = NAMES.len() - 4;

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "a", "X", "_", "0", "1", "1.5", "e", "x", "0'", "'", "\"", "`", "\\", "\\x", "\\u", "(", ")",
    "[", "]", "{", "}", ",", "|", ".", ". ", ".\n", "\n", " ", "\t", "%", "/*", "*/", "//", "#",
    ":-", ":", "-", "=", "<=", "!", ";", "?", "é", "’", "≤", "not", "f(", "dynamic",
];

#[derive(Clone, Debug)]
enum Tree {
    Variable(usize),
    Number(Number),
    Term(String, Vec<Tree>),
}

fn tree() -> impl Strategy<Value = Tree> {
    let name = || prop_oneof![9 => select(NAMES).prop_map(String::from), 1 => vec(any::<char>(), 0..3).prop_map(String::from_iter)];
    let finite = any::<f64>().prop_filter("finite", |float| float.is_finite());
    let leaf = prop_oneof![
        1 => (0..3usize).prop_map(Tree::Variable),
        3 => (-2..3i64).prop_map(|value| Tree::Number(Number::Integer(value))),
        1 => any::<i128>().prop_map(|value| Tree::Number(dashu_int::IBig::from(value).into())),
        1 => finite.prop_map(|value| Tree::Number(Number::Float(value))),
        4 => name().prop_map(|name| Tree::Term(name, Vec::new())),
    ];
    leaf.prop_recursive(5, 24, 2, move |inner| {
        let arguments = prop_oneof![9 => vec(inner.clone(), 1..3), 1 => vec(inner, 3)];
        (name(), arguments).prop_map(|(name, arguments)| Tree::Term(name, arguments))
    })
}

fn build(bench: &mut Bench, variables: &[Cell], tree: &Tree) -> Cell {
    match tree {
        Tree::Variable(index) => variables[*index],
        Tree::Number(number) => bench.heap.new_number(number),
        Tree::Term(name, arguments) => {
            let arguments: Vec<_> = arguments
                .iter()
                .map(|it| build(bench, variables, it))
                .collect();
            bench
                .heap
                .new_compound(bench.atoms.intern(name), &arguments)
        }
    }
}

fn operators() -> impl Strategy<Value = Vec<(u16, Specifier, &'static str)>> {
    let priority = select(&[0, 1, 200, 500, 700, 999, 1000, 1200][..]);
    vec(
        (
            priority,
            select(&Specifier::ALL[..]),
            select(&NAMES[..DECLARABLE]),
        ),
        0..20,
    )
}

fn declare(bench: &mut Bench, operators: &[(u16, Specifier, &str)]) {
    for &(priority, specifier, name) in operators {
        let name = bench.atoms.intern(name);
        let table = &mut bench.dialect.operators;
        let rival = match specifier.fixity() {
            Fixity::Prefix => None,
            Fixity::Infix => table.get(name, Fixity::Postfix),
            Fixity::Postfix => table.get(name, Fixity::Infix),
        };
        if rival.is_none() {
            table.define(name, priority, specifier);
        }
    }
}

fn text() -> impl Strategy<Value = String> {
    vec(select(FRAGMENTS), 0..14).prop_map(|fragments| fragments.concat())
}

fn configuration() -> ProptestConfig {
    let default = ProptestConfig::default();
    ProptestConfig {
        cases: default.cases * 8,
        rng_seed: match default.rng_seed {
            RngSeed::Random => RngSeed::Fixed(1972),
            chosen => chosen,
        },
        failure_persistence: None,
        ..default
    }
}

proptest! {
    #![proptest_config(configuration())]

    #[test]
    fn what_is_written_reads_back(tree in tree(), operators in operators(), style in 0..3) {
        let mut bench = Bench::default();
        declare(&mut bench, &operators);
        let variables = [(); 3].map(|()| bench.heap.new_variable());
        let term = build(&mut bench, &variables, &tree);
        let options = WriteOptions {
            quoted: true,
            spacing: style == 1,
            ignore_ops: style == 2,
            ..WriteOptions::default()
        };
        let text = bench.writer().text(term, &options).unwrap() + " .";
        prop_assert_eq!(clause_length(&text, &bench.dialect), Some(text.len()), "{}", text);
        let read = bench.read(&text).expect(&text);
        for variable in &read.variables {
            let original = Cell::reference(variable.name[1..].parse().unwrap());
            bench.heap.bind(variable.cell, original);
        }
        prop_assert!(bench.heap.identical(term, read.term), "{}", text);
    }

    #[test]
    fn every_error_has_a_place_a_cause_and_a_fix(text in text(), operators in operators()) {
        let mut bench = Bench::default();
        declare(&mut bench, &operators);
        for error in bench.read_all(&text).into_iter().filter_map(Result::err) {
            prop_assert!(error.span.start.line > 0 && error.span.start <= error.span.end);
            prop_assert!(!error.message.is_empty() && !error.help.is_empty());
        }
    }

    #[test]
    fn a_stream_and_the_reader_agree_on_the_full_stop(text in text()) {
        let (mut bench, text) = (Bench::default(), text + ".\n");
        let mut reader = crate::syntax::Reader::new(&text).strict();
        if let Ok(Some(_)) = reader.read(&mut bench.heap, &mut bench.atoms, &bench.dialect) {
            prop_assert_eq!(clause_length(&text, &bench.dialect), Some(reader.bookmark().offset));
        }
    }

    #[test]
    fn random_bytes_are_read_to_their_end(bytes in vec(any::<u8>(), 0..60)) {
        if let Ok(text) = decode(&bytes) {
            prop_assert!(Bench::default().read_all(&text).len() <= text.len());
        }
    }
}
