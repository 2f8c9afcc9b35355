//! The operator table (ISO 6.3.4.4).
//!
//! No name is both an infix and a postfix operator, which is why the parser never backtracks.

use std::sync::{Arc, LazyLock};

use crate::atom::{Atom, Atoms};
use crate::collections::IndexMap;

pub const MAX_PRIORITY: u16 = 1200;
/// The highest priority of an argument or a list element: just below that of the comma.
pub(super) const ARGUMENT_PRIORITY: u16 = 999;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixity {
    Prefix,
    Infix,
    Postfix,
}

/// An operator's shape: `f` is the operator, `x` an operand of lower priority, and `y` an operand
/// that may have the same priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Specifier {
    Fx,
    Fy,
    Xfx,
    Xfy,
    Yfx,
    Xf,
    Yf,
}

use Specifier::{Fx, Fy, Xf, Xfx, Xfy, Yf, Yfx};

impl Specifier {
    pub const ALL: [Self; 7] = [Fx, Fy, Xfx, Xfy, Yfx, Xf, Yf];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.name() == name)
    }

    pub fn name(self) -> &'static str {
        ["fx", "fy", "xfx", "xfy", "yfx", "xf", "yf"][self as usize]
    }

    pub fn fixity(self) -> Fixity {
        match self {
            Fx | Fy => Fixity::Prefix,
            Xfx | Xfy | Yfx => Fixity::Infix,
            Xf | Yf => Fixity::Postfix,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operator {
    pub priority: u16,
    pub specifier: Specifier,
}

impl Operator {
    /// The highest priority of the operand on the left.
    pub(super) fn left(self) -> u16 {
        self.priority - u16::from(!matches!(self.specifier, Yfx | Yf))
    }

    /// The highest priority of the operand on the right.
    pub(super) fn right(self) -> u16 {
        self.priority - u16::from(!matches!(self.specifier, Xfy | Fy))
    }
}

type Row = (u16, Specifier, &'static [&'static str]);

#[rustfmt::skip]
const STANDARD: &[Row] = &[
    (1200, Xfx, &[":-", "-->"]),
    (1200, Fx, &[":-", "?-"]),
    (1105, Xfy, &["|"]),
    (1100, Xfy, &[";"]),
    (1050, Xfy, &["->", "*->"]),
    (1000, Xfy, &[","]),
    (900, Fy, &["\\+"]),
    (700, Xfx, &["=", "\\=", "==", "\\==", "@<", "@>", "@=<", "@>=", "=.."]),
    (700, Xfx, &["is", "=:=", "=\\=", "<", ">", "=<", ">="]),
    (600, Xfy, &[":"]),
    (500, Yfx, &["+", "-", "/\\", "\\/"]),
    (400, Yfx, &["*", "/", "//", "rem", "mod", "div", "<<", ">>"]),
    (200, Xfx, &["**"]),
    (200, Xfy, &["^"]),
    (200, Fy, &["-", "+", "\\"]),
];

/// To an ISO program these are ordinary atoms, so they need no brackets to be operands.
#[rustfmt::skip]
const EXTENSIONS: &[Row] = &[
    (1150, Fx, &["dynamic", "discontiguous", "initialization", "multifile"]),
    (700, Xfx, &["=@=", "\\=@="]),
    (500, Yfx, &["xor"]),
];

/// What SWI-Prolog adds to those, or changes.
#[rustfmt::skip]
const SWI: &[Row] = &[
    (1200, Xfx, &["=>"]),
    (1150, Fx, &["meta_predicate", "module_transparent", "public", "table", "volatile"]),
    (1150, Fx, &["thread_local", "thread_initialization"]),
    (800, Xfx, &[":="]),
    (700, Xfx, &["as", ">:<", ":<"]),
    (400, Yfx, &["xor", "rdiv"]),
    (1, Fx, &["$"]),
];

/// Operators that are declared only once a term is a syntax error without them. So a program that
/// has these names as plain atoms reads and writes them as ISO says. They are GNU Prolog's constraints.
#[rustfmt::skip]
const SPARE: &[Row] = &[
    (750, Xfy, &["#<=>", "#\\<=>"]),
    (740, Xfy, &["#==>", "#\\==>"]),
    (730, Xfy, &["##"]),
    (730, Yfx, &["#\\/", "#\\\\/"]),
    (720, Yfx, &["#/\\", "#\\/\\"]),
    (710, Fy, &["#\\"]),
    (700, Xfx, &["#=", "#\\=", "#<", "#=<", "#>", "#>="]),
    (700, Xfx, &["#=#", "#\\=#", "#<#", "#=<#", "#>#", "#>=#"]),
];

/// Likewise, but only in a directive, and for that one alone.
#[rustfmt::skip]
const SPARE_IN_DIRECTIVES: &[Row] = &[
    (1150, Fx, &["meta_predicate", "mode", "module_transparent", "public", "table"]),
    (1150, Fx, &["thread_local", "volatile"]),
    (700, Xfx, &["as"]),
];

fn entries(rows: &[Row], atoms: &mut Atoms) -> Vec<(Atom, u16, Specifier)> {
    let mut entries = Vec::new();
    for &(priority, specifier, names) in rows {
        entries.extend(
            names
                .iter()
                .map(|name| (atoms.intern(name), priority, specifier)),
        );
    }
    entries
}

/// What one name means as an operator.
#[derive(Clone, Copy, Default)]
pub(super) struct Roles {
    by_fixity: [Option<Operator>; 3],
    /// Whether the bare name can be an operand, which ISO forbids for its own operators.
    pub(super) may_be_operand: bool,
}

impl Roles {
    pub(super) fn get(self, fixity: Fixity) -> Option<Operator> {
        self.by_fixity[fixity as usize]
    }

    /// The role that the name has after a term.
    pub(super) fn infix_or_postfix(self) -> Option<Operator> {
        self.get(Fixity::Infix).or(self.get(Fixity::Postfix))
    }
}

/// Engines share the initial table until they change it.
#[derive(Clone)]
pub struct Operators(Arc<IndexMap<Atom, Roles>>);

impl Default for Operators {
    fn default() -> Self {
        static INITIAL: LazyLock<Operators> = LazyLock::new(|| {
            let mut table = IndexMap::<Atom, Roles>::default();
            for (rows, may_be_operand) in [(STANDARD, false), (EXTENSIONS, true)] {
                for &(priority, specifier, names) in rows {
                    for name in names {
                        let roles = table.entry(Atom::known(name)).or_default();
                        roles.may_be_operand = may_be_operand;
                        roles.by_fixity[specifier.fixity() as usize] = Some(Operator {
                            priority,
                            specifier,
                        });
                    }
                }
            }
            Operators(Arc::new(table))
        });
        INITIAL.clone()
    }
}

impl Operators {
    pub(super) fn with_swi(mut self, atoms: &mut Atoms) -> Self {
        for (name, priority, specifier) in entries(SWI, atoms) {
            self.define(name, priority, specifier);
        }
        self
    }

    /// Adds the [spare](SPARE) operators, but for any name that is an operator already.
    pub fn with_spares(&self, atoms: &mut Atoms, is_directive: bool) -> Self {
        let mut operators = self.clone();
        for rows in [
            SPARE,
            if is_directive {
                SPARE_IN_DIRECTIVES
            } else {
                &[]
            },
        ] {
            for (name, priority, specifier) in entries(rows, atoms) {
                if !self.contains(name) {
                    operators.define(name, priority, specifier);
                }
            }
        }
        operators
    }

    pub fn get(&self, name: Atom, fixity: Fixity) -> Option<Operator> {
        self.roles(name)?.get(fixity)
    }

    /// A copy that has a reference count of its own.
    pub fn unshared(&self) -> Self {
        Self(Arc::new(IndexMap::clone(&self.0)))
    }

    pub fn contains(&self, name: Atom) -> bool {
        self.0.contains_key(&name)
    }

    /// Priority 0 removes the operator. The caller has made the checks of `op/3`.
    pub fn define(&mut self, name: Atom, priority: u16, specifier: Specifier) {
        let table = Arc::make_mut(&mut self.0);
        let roles = table.entry(name).or_default();
        roles.by_fixity[specifier.fixity() as usize] = (priority > 0).then_some(Operator {
            priority,
            specifier,
        });
        if roles.by_fixity == [None; 3] {
            table.swap_remove(&name);
        }
    }

    /// Whether one is an unchanged clone of the other.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Atom, Operator)> {
        self.0.iter().flat_map(|(&name, roles)| {
            let operators = roles.by_fixity.into_iter().flatten();
            operators.map(move |operator| (name, operator))
        })
    }

    #[inline]
    pub(super) fn roles(&self, name: Atom) -> Option<Roles> {
        self.0.get(&name).copied()
    }
}
