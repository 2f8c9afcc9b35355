//! The options of a test or a unit, checked as they are loaded and given one spelling each.

use crate::atom::{Atom, Functor};
use crate::builtins::all_named;
use crate::diagnostic::{Location, diagnose, shown};
use crate::machine::Machine;
use crate::syntax::Fixity;
use crate::term::Cell;

/// The kind of the warnings about a test that would not do what its author meant.
pub const TEST_MISTAKE: &str = "test_mistake";

const FOR_TESTS: &str = "true/1, all/1, set/1, fail, throws/1, error/1, nondet, forall/1, setup/1, \
    cleanup/1, condition/1, blocked/1, timeout/1, points/1 and hidden";
const FOR_UNITS: &str = "setup/1, cleanup/1, condition/1, blocked/1 and graded/1";

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Test,
    Unit,
}

#[derive(Default)]
pub struct Options {
    /// For `plunit.pl`. One that is not understood is `invalid(Option)`.
    pub terms: Vec<Cell>,
    pub points: Option<f64>,
    pub is_hidden: bool,
    pub is_blocked: bool,
    pub graded: Vec<Functor>,
}

impl Options {
    /// `written` is one option or a list of them.
    pub fn read(m: &mut Machine, written: Cell, owner: Owner, place: &Location) -> Self {
        let (mut options, mut names) = (Self::default(), Vec::new());
        let list = m.expect_list(written).unwrap_or_else(|_| vec![written]);
        for written in list {
            let Some((name, arguments)) = options.spell(m, written, owner) else {
                let known = if owner == Owner::Test {
                    FOR_TESTS
                } else {
                    FOR_UNITS
                };
                let message = format!("`{}` is not a valid option here", shown(m, written));
                warn(m, place, message, &format!("the options are {known}"));
                options.terms.push(compound(m, "invalid", &[written]));
                continue;
            };
            if names
                .iter()
                .any(|earlier: &String| conflict(earlier, &name))
            {
                let message = format!("`{}` conflicts with an earlier option", shown(m, written));
                warn(m, place, message, "only one of them can be obeyed");
            }
            options.terms.push(compound(m, &name, &arguments));
            names.push(name);
        }
        options
    }

    /// The name and arguments of the option's usual spelling, if it is valid.
    fn spell(
        &mut self,
        m: &mut Machine,
        option: Cell,
        owner: Owner,
    ) -> Option<(String, Vec<Cell>)> {
        let name = m.atoms.shared_text(m.heap.functor(option)?.name);
        let arguments = m.heap.arguments(option).to_vec();
        let amount = |m: &Machine, term| {
            shown(m, term)
                .parse()
                .ok()
                .filter(|n: &f64| *n >= 0.0 && n.is_finite())
        };
        let renamed = |name: &str, arguments: &[Cell]| Some((name.into(), arguments.to_vec()));
        match (&*name, &*arguments, owner) {
            ("setup" | "cleanup" | "condition" | "sto" | "occurs_check", [_], _) => {}
            ("blocked" | "fixme", [_], _) => {
                self.is_blocked = true;
                return renamed("blocked", &arguments);
            }
            ("graded", &[indicators], Owner::Unit) => {
                let names = all_named(m, m.strip_module(indicators)).ok()?;
                self.graded.extend(names.iter().map(|name| name.functor));
                self.graded
                    .iter()
                    .all(|&functor| !m.is_iso(functor))
                    .then_some(())?;
            }
            ("concurrent", [_], Owner::Unit) => {}
            (_, _, Owner::Unit) => return None,
            ("fail" | "nondet", [], _) | ("true" | "throws" | "forall", [_], _) => {}
            ("all" | "set", &[comparison], _) if is_comparison(m, comparison) => {}
            ("timeout", &[seconds], _) if amount(m, seconds).is_some() => {}
            ("points", &[points], _) => self.points = Some(amount(m, points)?),
            ("hidden", [], _) => self.is_hidden = true,
            ("true", [], _) => return renamed("true", &[Cell::TRUE]),
            ("false", [], _) => return renamed("fail", &[]),
            ("exception", [_], _) => return renamed("throws", &arguments),
            ("error", [_, _], _) => return renamed("throws", &[option]),
            ("error", &[formal], _) => {
                let context = m.heap.new_variable();
                return renamed(
                    "throws",
                    &[m.heap.new_compound(Atom::ERROR, &[formal, context])],
                );
            }
            _ if is_comparison(m, option) => return renamed("true", &[option]),
            _ => return None,
        }
        renamed(&name, &arguments)
    }
}

/// Whether a test that has both options would ignore one.
fn conflict(first: &str, second: &str) -> bool {
    let is_expectation = |name| matches!(name, "true" | "fail" | "throws" | "all" | "set");
    match first == second {
        true => !matches!(first, "true" | "graded"),
        false => is_expectation(first) && is_expectation(second),
    }
}

fn is_comparison(m: &Machine, term: Cell) -> bool {
    let functor = m.heap.functor(term).filter(|functor| functor.arity() == 2);
    let operator = functor.and_then(|functor| m.dialect.operators.get(functor.name, Fixity::Infix));
    operator.is_some_and(|operator| operator.priority == 700)
}

pub fn compound(m: &mut Machine, name: &str, arguments: &[Cell]) -> Cell {
    match (m.atoms.intern(name), arguments) {
        (name, []) => name.into(),
        (name, _) => m.heap.new_compound(name, arguments),
    }
}

pub fn warn(m: &mut Machine, place: &Location, message: String, help: &str) {
    let warning = place.clone().warning(TEST_MISTAKE, message);
    diagnose(m, warning.with_help(help.to_owned()));
}
