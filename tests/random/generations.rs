//! Goals that make an old term point to a young one, between collections and backtracking.
//!
//! A collector that leaves old terms alone must hear of every such pointer, whichever tier, builtin or
//! undoing has made it.

use crate::author::Author;
use crate::author::Kind::{Any, Number};
use crate::constructs::goal;
use crate::draft::optional;

/// How the old term is made, how it gets the young one, and how the result is read.
#[rustfmt::skip]
const STORES: &[[&str; 3]] = &[
    ["OLD = f(SLOT)", "SLOT = YOUNG", "OUT = OLD"],
    ["OLD = [a|SLOT]", "same(SLOT, YOUNG)", "OUT = OLD"],
    ["functor(OLD, g, 2)", "OLD = g(_, YOUNG)", "OUT = OLD"],
    ["OLD = f(SLOT)", "copy_term(YOUNG, SLOT)", "OUT = OLD"],
    ["OLD = f(SLOT)", "SLOT is NUMBER * 0.5", "OUT = OLD"],
    ["OLD = f([NUMBER])", "setarg(1, OLD, YOUNG)", "OUT = OLD"],
    ["OLD = f(0), setarg(1, OLD, [NUMBER])", "setarg(1, OLD, YOUNG)", "OUT = OLD"],
    ["functor(OLD, f, 1)", "nb_setarg(1, OLD, YOUNG)", "OUT = OLD"],
    ["b_getval(cell, OLD)", "setarg(1, OLD, YOUNG)", "arg(1, OLD, OUT)"],
    ["b_getval(cell, OLD)", "nb_setarg(1, OLD, YOUNG)", "arg(1, OLD, OUT)"],
    ["b_setval(global, [NUMBER])", "b_setval(global, YOUNG)", "b_getval(global, OUT)"],
    ["true", "nb_setval(global, YOUNG)", "nb_getval(global, OUT)"],
    ["OLD = f(SLOT)", "put_attr(SLOT, note, YOUNG)", "OLD = f(SLOT), ignore(get_attr(SLOT, note, OUT))"],
    ["put_attr(OLD, note, [NUMBER])", "put_attr(OLD, note, YOUNG)", "get_attr(OLD, note, OUT)"],
    ["b_getval(marked, OLD)", "put_attr(OLD, note, YOUNG)", "get_attr(OLD, note, OUT)"],
    ["b_getval(ledger, end(OLD))", "OLD = [YOUNG|SLOT], b_setval(ledger, end(SLOT))", "true"],
];

/// What may happen around the store. `churn/0` brings on collections.
const SURROUNDINGS: &[&str] = &[
    "STORE",
    "STORE",
    "(STORE -> true ; true)",
    "(STORE, churn -> true)",
    "(STORE, churn, fail ; true)",
    "(churn, STORE, fail ; churn, STORE)",
    "between(1, 2, TRY), churn, STORE, churn, TRY == 2",
    "catch((STORE, churn, throw(undo)), undo, true)",
];

pub fn old_to_young(a: &mut Author) -> String {
    let [make, store, read] = a.dice.pick(STORES);
    let store = a.dice.pick(SURROUNDINGS).replace("STORE", store);
    let (number, young) = (a.known(Number), format!("g({}, 1.5)", a.term(Any, 2)));
    let meanwhile = match a.dice.one_in(3) {
        true => goal(a),
        false => "true".into(),
    };
    let (churn, out) = (optional("churn"), a.fresh(Any));
    let fill = |text: &str| {
        // No other goal sees these variables, which may have attributes.
        let own = |text: String, name| text.replace(name, &format!("{name}{out}"));
        (["OLD", "SLOT", "TRY"].into_iter().fold(text.into(), own))
            .replace("OUT", &out)
            .replace("NUMBER", &number)
            .replace("YOUNG", &young)
    };
    let [make, store, read] = [make, &store, read].map(fill);
    format!("{make}, {churn}, {store}, {meanwhile}, {churn}, {read}")
}
