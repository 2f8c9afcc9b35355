//! A random program: a few predicates, each calling itself and those before it, loops that make them
//! hot, and some queries.

use crate::author::{Author, Dialect, Style};
use crate::constructs::{SIGNATURES, call, lookup, weights};
use crate::dice::Dice;
use crate::loops::write_loop;
use crate::predicates::{predicate, table};

#[derive(Clone)]
pub struct Program {
    /// See [`crate::draft`].
    pub draft: String,
    pub loops: usize,
    pub queries: usize,
    pub has_table: bool,
    pub has_rules: bool,
    pub is_swi: bool,
}

impl Program {
    pub fn new(seed: u64, dialect: Dialect) -> Self {
        let dice = &mut Dice::new(seed);
        // Machine code splits a predicate of some dozens of clauses, and one of over 64 is searched.
        let keys = match dice.roll(20) {
            0 => 5 + dice.roll(20),
            1..=3 => 25 + dice.roll(40),
            4 => 63 + dice.roll(138),
            _ => 0,
        };
        let mut some_predicates = |odds| match dialect == Dialect::Full && dice.one_in(odds) {
            true => dice.roll(1 << SIGNATURES.len()),
            false => 0,
        };
        let style = &Style {
            tabled: some_predicates(5),
            shelved: some_predicates(5),
            dialect,
            weights: weights(dice, dialect),
            keys,
            has_rules: dialect == Dialect::Full && dice.one_in(4),
            is_swi: dialect == Dialect::Full && seed % 4 == 3,
        };
        let predicates = 1 + dice.roll(if keys > 0 { 2 } else { SIGNATURES.len() });
        let loops = if dialect == Dialect::Full {
            1 + dice.roll(2)
        } else {
            0
        };
        let queries = 2 + dice.roll(8);

        let mut draft = if keys > 0 {
            table(dice, style)
        } else {
            String::new()
        };
        for index in 0..predicates {
            draft += &predicate(dice, style, index);
        }
        for number in 0..loops {
            draft += &write_loop(&mut Author::new(dice, style, predicates), number);
        }
        for number in 0..queries {
            let write = dice.pick(&[call, call, lookup]);
            let goal = write(&mut Author::new(dice, style, predicates));
            draft += &format!("query({number}, ({goal})).\n");
        }
        Self {
            draft,
            loops,
            queries,
            has_table: keys > 0,
            has_rules: style.has_rules,
            is_swi: style.is_swi,
        }
    }
}
