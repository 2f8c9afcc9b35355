//! The author of one clause: what it knows of the variables so far, and its terms and expressions.
//!
//! A program that fails at its first goal tests little, so most terms suit the place they are for.

use crate::dice::Dice;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Full,
    /// Only what GNU Prolog treats in the same way: no floats or big integers, for a start.
    Portable,
}

/// What all the clauses of a program have in common.
pub struct Style {
    pub dialect: Dialect,
    /// How much this program likes each construct.
    pub weights: Vec<usize>,
    /// The number of keys of `entry/3`, or zero if the program has no such predicate.
    pub keys: usize,
    /// Whether it runs under an assignment's rules, which its loops may then break.
    pub has_rules: bool,
    /// Whether it runs in SWI-Prolog's dialect, and so has strings and floats that are not finite.
    pub is_swi: bool,
    /// A bit for each predicate that is tabled.
    pub tabled: usize,
    /// A bit for each predicate that is in the module `shelf`.
    pub shelved: usize,
}

impl Style {
    pub fn is_tabled(&self, predicate: usize) -> bool {
        self.tabled >> predicate & 1 == 1
    }

    /// What comes before the predicate's name outside its module.
    pub fn qualifier(&self, predicate: usize) -> &'static str {
        ["", "shelf:"][self.shelved >> predicate & 1]
    }
}

/// What a variable or an argument probably holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Any,
    Number,
    List,
    /// Nothing yet.
    Result,
}

pub struct Author<'a> {
    pub dice: &'a mut Dice,
    pub style: &'a Style,
    /// The clause may call the predicates before this one.
    pub predicate: usize,
    /// How much deeper goals may nest.
    pub depth: usize,
    /// What `V0`, `V1` and so on probably hold.
    pub variables: Vec<Kind>,
    /// The head's variable that makes a recursion end: a counter, or the tail of a list.
    pub measure: Option<String>,
}

const SMALL: &str = "0 1 2 3 1 2 4 -1 7 -3 100";
/// Around the ends of half a word, a cell and a word, and past them.
const LARGE: &str = "
    2147483648 -2147483649 3037000500 9007199254740993 576460752303423488
    1152921504606846975 1152921504606846976 -1152921504606846976 -1152921504606846977
    4611686018427387904 9223372036854775807 -9223372036854775808 9223372036854775808
    123456789012345678901234567890";
const FLOATS: &str = "1.0 0.0 0.5 -2.5 2.0 -0.0 9007199254740992.0 1.0e19 1.0e308 1.0e-320";
const STRINGS: &str = r#""" "a" "b" "1" "eight_by" "eight_byt" "é" '[]'"#;

impl<'a> Author<'a> {
    pub fn new(dice: &'a mut Dice, style: &'a Style, predicate: usize) -> Self {
        Self {
            dice,
            style,
            predicate,
            depth: 2,
            variables: Vec::new(),
            measure: None,
        }
    }

    pub fn is_portable(&self) -> bool {
        self.style.dialect == Dialect::Portable
    }

    /// The name by which this clause calls a predicate.
    pub fn name_of(&self, callee: usize) -> String {
        match callee == self.predicate {
            true => format!("p{callee}"),
            false => format!("{}p{callee}", self.style.qualifier(callee)),
        }
    }

    pub fn fresh(&mut self, kind: Kind) -> String {
        self.variables.push(kind);
        format!("V{}", self.variables.len() - 1)
    }

    fn earlier(&mut self, kind: Kind) -> Option<usize> {
        let is_careless = self.dice.one_in(40);
        let fits = |&index: &usize| match self.variables[index] {
            Kind::Result => is_careless || kind == Kind::Result,
            other => is_careless || kind == Kind::Any || kind == other,
        };
        let fitting: Vec<_> = (0..self.variables.len()).rev().filter(fits).collect();
        fitting.get(self.dice.roll(fitting.len())).copied()
    }

    /// A variable that has occurred before, if there is a fitting one.
    pub fn known(&mut self, kind: Kind) -> String {
        match self.earlier(kind) {
            Some(index) => format!("V{index}"),
            None => self.constant(kind),
        }
    }

    /// A variable for a goal to bind.
    pub fn output(&mut self, kind: Kind) -> String {
        match (self.dice.roll(20), self.earlier(Kind::Result)) {
            (15..=18, Some(index)) => {
                self.variables[index] = kind;
                format!("V{index}")
            }
            (19, _) => self.term(kind, 1),
            _ => self.fresh(kind),
        }
    }

    pub fn constant(&mut self, kind: Kind) -> String {
        let words = match (kind, self.dice.roll(16)) {
            (Kind::List, _) => "[] [1] [1,2,3] [3,1,2,5] [a,b] [2,f(a),0]",
            (Kind::Any | Kind::Result, 4..=8) if self.style.is_swi => STRINGS,
            (_, 11) if self.style.is_swi => "1.0Inf -1.0Inf 1.5NaN \"a\" 6 12",
            (Kind::Any | Kind::Result, 0..=6) => "a b [] c",
            (_, 12..=13) if !self.is_portable() => LARGE,
            (_, 14..) if !self.is_portable() => FLOATS,
            _ => SMALL,
        };
        self.dice.word(words).into()
    }

    /// A term made mostly of what the clause has already.
    pub fn term(&mut self, kind: Kind, depth: usize) -> String {
        self.tree(kind, depth, 1)
    }

    /// A term made mostly of new variables.
    pub fn pattern(&mut self, kind: Kind, depth: usize) -> String {
        self.tree(kind, depth, 7)
    }

    /// Of eight variables, `novelty` are new.
    fn tree(&mut self, kind: Kind, depth: usize, novelty: usize) -> String {
        let kind = if self.dice.one_in(40) {
            Kind::Any
        } else {
            kind
        };
        let is_leaf = depth == 0 || kind == Kind::Number;
        let shape = self.dice.roll(if is_leaf { 6 } else { 13 });
        let is_new = self.dice.roll(8) >= 8 - novelty;
        let mut part = |kind| self.tree(kind, depth - 1, novelty);
        match (kind, shape) {
            (_, 0) => self.constant(kind),
            (_, 1) if !is_new => self.constant(kind),
            (Kind::Any | Kind::Result, 1..=5) if is_new => self.fresh(Kind::Any),
            (_, 1..=5) if is_new && novelty > 1 => self.fresh(kind),
            (Kind::Result, 1..=5) => self.known(Kind::Any),
            (_, 1..=5) => self.known(kind),
            (Kind::List, 6..=9) | (_, 6) => {
                format!("[{}|{}]", part(Kind::Number), part(Kind::List))
            }
            (Kind::List, _) | (_, 7) => format!(
                "[{},{}|{}]",
                part(Kind::Any),
                part(Kind::Any),
                part(Kind::List)
            ),
            (_, 8..=9) => format!("f({})", part(Kind::Any)),
            (_, 10) => format!("g({},{})", part(Kind::Any), part(Kind::Any)),
            (_, 11) => format!("({} + {})", part(Kind::Number), part(Kind::Number)),
            _ => format!(
                "h({},{},{})",
                part(Kind::Any),
                part(Kind::List),
                part(Kind::Any)
            ),
        }
    }

    pub fn expression(&mut self, depth: usize) -> String {
        let shapes = match (depth, self.style.dialect) {
            (0, _) => 4,
            (_, Dialect::Portable) => 10,
            (_, Dialect::Full) => 14,
        };
        let operators = match self.dice.roll(shapes) {
            0 => return self.constant(Kind::Number),
            1..=3 => return self.known(Kind::Number),
            4..=6 => "+ -",
            7 => "// mod rem div /\\ \\/",
            8 => return self.function("- abs sign \\ +", 1, depth),
            9 => return self.function("min max", 2, depth),
            10 if self.style.is_swi => "/",
            10 => "*",
            11 => "* / xor >> **",
            12 if self.dice.roll(4) == 0 => return self.function("gcd atan2 copysign", 2, depth),
            12 => {
                let names = "float truncate round ceiling floor integer sqrt sin log exp msb";
                return self.function(names, 1, depth);
            }
            _ => {
                let (left, operator) = (self.expression(depth - 1), self.dice.word("<< >> ^"));
                let right = self.dice.word("1 2 0 3 -1 31 60 63 64");
                return format!("({left} {operator} {right})");
            }
        };
        let operator = self.dice.word(operators);
        let [left, right] = [(); 2].map(|()| self.expression(depth - 1));
        format!("({left} {operator} {right})")
    }

    fn function(&mut self, names: &'static str, arity: usize, depth: usize) -> String {
        let name = self.dice.word(names);
        let operands: Vec<_> = (0..arity).map(|_| self.expression(depth - 1)).collect();
        format!("{name}({})", operands.join(", "))
    }
}
