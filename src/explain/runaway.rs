//! Explaining a program that reached a limit or was interrupted, by the recursion that it was in.

use super::advice::table_it;
use super::cause::Cause;
use super::culprit::{CulpritGoal, definition_of, location_of, placed, with_callers};
use crate::analysis::{conjuncts, expressions, subterms};
use crate::atom::{Atom, Functor};
use crate::catalogue::Role;
use crate::code::Site;
use crate::diagnostic::{Diagnostic, Location, indicator};
use crate::machine::{Backtrace, Machine};
use crate::term::Cell;

const CHECK_BASE_CASE: &str = "if it should have ended, check that each call gets nearer to a base case, and that the base case stops it; `hornlet check` finds the usual causes";

pub fn runaway(
    m: &mut Machine,
    mut cause: Cause,
    backtrace: &Backtrace,
    origin: &Location,
) -> Diagnostic {
    let mut sites = placed(m, &backtrace.sites);
    let mut generators = backtrace.generators.iter().copied();
    let running = (backtrace.predicate)
        .filter(|&it| m.any_predicate(it).is_some())
        .or_else(|| generators.find(|&it| own_call(m, it).is_some()));
    let recursions = recursions(m, running, &sites, &backtrace.sites);
    if let Some(&innermost) = placed(m, &recursions).first() {
        // The callers are those from outside the recursion.
        let inside = sites.iter().position(|it| it.caller == innermost.caller);
        sites.drain(..inside.unwrap_or_default());
        sites.retain(|site| site.caller != innermost.caller);
        sites.insert(0, innermost);
        cause.message += &format!(" in the recursion of `{}`", indicator(m, innermost.caller));
        // An outer loop may be the endless one, but only a deep recursion is sure to use up memory.
        let outer = recursions.iter().rfind(|it| it.caller != innermost.caller);
        if let Some(outer) = outer.filter(|_| cause.kind != "resource_error") {
            cause.message += &format!(", inside that of `{}`", indicator(m, outer.caller));
        }
        let tabling = tabling(m, &innermost);
        let help = CHECK_BASE_CASE.to_owned() + &tabling.unwrap_or_default();
        cause.help = (cause.kind != "interrupted").then_some(help);
    } else if let Some(predicate) = sites.first().map(|site| site.caller).or(running) {
        cause.message += &format!(" in `{}`", indicator(m, predicate));
        cause.help = None;
    }
    let location = sites.first().and_then(|site| location_of(m, site));
    let location = location.or_else(|| definition_of(m, running?));
    let error = cause.at(location.unwrap_or_else(|| origin.clone()));
    with_callers(m, error, &sites, origin)
}

/// The recursive calls that are in progress, the innermost first. `distinct` are the sites of `all`.
fn recursions(m: &Machine, running: Option<Functor>, distinct: &[Site], all: &[Site]) -> Vec<Site> {
    /// A goal that occurs this often among the callers is assumed to be a recursive call.
    const MANY: usize = 3;
    let is_repeated = |site: &Site| all.iter().filter(|&other| other == site).count() >= MANY;
    let repeated = distinct.iter().position(is_repeated);
    // A predicate's own tail calls leave no trace, so those are looked for in its code.
    let recursion = |site: &Site| {
        is_repeated(site)
            .then_some(*site)
            .or_else(|| own_call(m, site.caller))
    };
    let outer = distinct[repeated.unwrap_or_default()..]
        .iter()
        .filter_map(recursion);
    let inner = running
        .filter(|_| repeated.is_none())
        .and_then(|it| own_call(m, it));
    inner.into_iter().chain(outer).collect()
}

/// The first goal by which a predicate calls itself.
fn own_call(m: &Machine, predicate: Functor) -> Option<Site> {
    let clauses = m.program[m.any_predicate(predicate)?].clauses()?.iter();
    let mut sites = clauses
        .flat_map(|clause| &clause.code)
        .flat_map(|code| &code.steps)
        .map(|step| step.site);
    sites.find(|site| site.goal == predicate)
}

/// A line of advice to table the predicate, if its recursive clause has no effect and seems to repeat
/// calls. It does if it makes no new terms or numbers, and probably does if it recurses twice on numbers.
fn tabling(m: &mut Machine, call: &Site) -> Option<String> {
    if m.program[m.any_predicate(call.caller)?].is_tabled {
        return None;
    }
    let top = m.heap.top();
    let advice = CulpritGoal::at_site(m, call).and_then(|clause| {
        let (heap, goal) = (&m.heap, clause.goal.place);
        let is_flat = |term| {
            heap.places(term)
                .all(|it| heap.is_variable(it) || heap.is_ground(it))
        };
        let is_pure = |goal| {
            let is_own = heap
                .functor(goal)
                .is_some_and(|it| m.any_predicate(it).is_some());
            is_own
                || heap
                    .functor(goal)
                    .is_some_and(|it| matches!(m.text(it.name), "\\=" | "\\==" | "=="))
                || expressions(m, goal).count() == 2
        };
        let goals = conjuncts(heap, clause.body);
        let is_nonterminal = clause.goal.role == Role::Grammar;
        let is_recursive = |&&it: &&Cell| heap.functor(it) == Some(call.caller);
        let is_arithmetic = |&it: &Cell| expressions(m, it).next().is_some();
        let recomputes = goals.iter().filter(is_recursive).count() > 1
            && goals.iter().any(is_arithmetic)
            && is_flat(clause.head)
            && (goals.iter())
                .all(|it| is_arithmetic(it) || is_pure(*it) || heap.atom(*it) == Some(Atom::CUT));
        let cycles = match is_nonterminal {
            true => subterms(heap, goals[0]).any(|place| place == goal),
            false => is_flat(clause.head) && goals.iter().all(|&it| is_flat(it) && is_pure(it)),
        };
        let symptom = match () {
            _ if call.caller.arity() == 0 => return None,
            _ if cycles => "goes round a cycle",
            _ if recomputes => "works out the same values again and again",
            _ => return None,
        };
        let cure = table_it(m, call.caller, is_nonterminal);
        Some(format!("\nif it {symptom}: {cure}"))
    });
    m.heap.cells.truncate(top);
    advice
}
