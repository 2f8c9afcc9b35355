//! A random program: a few predicates, each calling itself and those before it, and some queries.

use std::fmt;

use proptest::collection::vec;
use proptest::prelude::*;

use crate::dice::Dice;
use crate::terms::Kind::{self, Any, List, Number, Result};

/// The arguments that `p0`, `p1` and so on are meant for. Now and then they get others.
#[rustfmt::skip]
pub const SIGNATURES: [&[Kind]; 6] = [
    &[Any, Any],
    &[Number, Result],
    &[List, Any, Result],
    &[Number, Number, Any, Result],
    &[List, Number, Result],
    &[Number, Any, List, Number, Any, Any, Number, Any, Any, Result],
];

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Full,
    /// Only what GNU Prolog treats in the same way: no floats or big integers, for a start.
    Portable,
}

pub struct Program {
    pub text: String,
    pub queries: usize,
}

/// Writes one clause.
pub struct Author<'tape> {
    pub dice: Dice<'tape>,
    pub dialect: Dialect,
    /// The clause may call the predicates before this one.
    pub predicate: usize,
    /// What `V0`, `V1` and so on probably hold.
    pub variables: Vec<Kind>,
    /// The head's variable that makes a recursion end: a counter, or the tail of a list.
    pub measure: Option<String>,
}

impl<'tape> Author<'tape> {
    fn new(tape: &'tape [u8], dialect: Dialect, predicate: usize) -> Self {
        Self {
            dice: Dice::new(tape),
            dialect,
            predicate,
            variables: Vec::new(),
            measure: None,
        }
    }

    fn clause(mut self) -> String {
        let kinds = SIGNATURES[self.predicate].iter().enumerate();
        let head: Vec<_> = kinds
            .map(|(place, &kind)| self.parameter(kind, place == 0))
            .collect();
        let body = self.body();
        format!("p{}({}) :- {body}.\n", self.predicate, head.join(", "))
    }

    fn parameter(&mut self, kind: Kind, is_first: bool) -> String {
        let (parameter, measure) = match (kind, self.dice.roll(8)) {
            (Number, 0..=6) => {
                let counter = self.fresh(Number);
                (counter.clone(), Some(counter))
            }
            (List, 3..=6) => {
                let kind = [Number, Any][self.dice.roll(2)];
                let (first, rest) = (self.pattern(kind, 1), self.fresh(List));
                (format!("[{first}|{rest}]"), Some(rest))
            }
            (List, 0..=2) => (self.fresh(List), None),
            (Any | Result, 0..=4) => (self.fresh(kind), None),
            _ => (self.pattern(kind, 2), None),
        };
        if is_first {
            self.measure = measure;
        }
        parameter
    }

    fn query(mut self, number: usize) -> String {
        format!("query({number}, {}).\n", self.call(None))
    }
}

pub fn program(dialect: Dialect) -> impl Strategy<Value = Program> {
    let tapes = |count, length| vec(vec(any::<u8>(), length), count);
    let predicate = (
        tapes(1..5, 0..400),
        prop::bool::weighted(0.15),
        prop::bool::weighted(0.7),
    );
    let parts = (vec(predicate, 1..=SIGNATURES.len()), tapes(1..16, 0..120));
    parts.prop_map(move |(predicates, queries)| {
        let mut text = String::new();
        for (index, (clauses, is_dynamic, has_default)) in predicates.iter().enumerate() {
            if *is_dynamic {
                text += &format!(":- dynamic(p{index}/{}).\n", SIGNATURES[index].len());
            }
            let clause = |tape: &Vec<u8>| Author::new(tape, dialect, index).clause();
            text.extend(clauses.iter().map(clause));
            if *has_default {
                text += &clause(&Vec::new());
            }
        }
        for (number, tape) in queries.iter().enumerate() {
            text += &Author::new(tape, dialect, predicates.len()).query(number);
        }
        Program {
            text,
            queries: queries.len(),
        }
    })
}

impl fmt::Debug for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "\n{}", self.text)
    }
}
