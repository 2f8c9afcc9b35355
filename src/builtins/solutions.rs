//! The parts of `bagof/3` and `setof/3` (ISO 8.10) that come before and after running the goal.

use foldhash::HashSet;

use super::sort::{self, same_key};
use crate::atom::Atom;
use crate::error::{Result, Throw};
use crate::machine::{Access::Pure, Builtin, Det, Machine};
use crate::term::Cell;

pub(super) const TABLE: &[Builtin] = &[
    Builtin::internal("split_quantified", Pure, &Det(split_quantified)),
    Builtin::internal("group_by_witness", Pure, &Det(group_by_witness)),
];

/// `split_quantified(@Template, +Quantified, -Witness, -Goal)`: strips `Variables^` from the goal,
/// and lists the free variables (ISO 7.1.1.4).
fn split_quantified(
    m: &mut Machine,
    [template, quantified, witness, goal]: [Cell; 4],
) -> Result<bool> {
    const CARET: Atom = Atom::known("^");
    let mut binders = vec![template];
    let mut inner = m.strip_module(quantified);
    while let Some([variables, rest]) = m.heap.unpack(inner.term, CARET) {
        if binders.len() > m.heap.top() {
            return Err(Throw::representation_error("acyclic_term"));
        }
        binders.push(variables);
        inner = m.strip_further(inner.part(rest));
    }
    m.expect_callable(inner.term)?;
    let inner = m.qualify(inner.space, m.heap.deref(inner.term));
    let binders = m.new_list(binders.into_iter())?;
    let bound: HashSet<Cell> = m.heap.variables(binders).into_iter().collect();
    let mut free = m.heap.variables(inner);
    free.retain(|variable| !bound.contains(variable));
    Ok(m.unify_list(witness, free)? && m.unify(goal, inner)?)
}

/// `group_by_witness(+Pairs, -Groups)`: from fresh `Witness-Instance` pairs to `Witness-Instances`,
/// one for each set of witnesses that are variants, in the standard order.
fn group_by_witness(m: &mut Machine, [pairs, groups]: [Cell; 2]) -> Result<bool> {
    let mut entries = sort::entries(m, pairs, |m, pair| Ok(m.expect_pair(pair)?[0]))?;
    // Variants become identical once the nth variable of each is the same variable. The groups then
    // share variables, which is harmless because each is a separate solution.
    let mut shared = Vec::new();
    for entry in &entries {
        for (index, variable) in m.heap.variables(entry.key).into_iter().enumerate() {
            if index == shared.len() {
                shared.push(m.heap.new_variable());
            }
            m.heap.bind(variable, shared[index]);
        }
        m.tick()?;
    }
    sort::sort(m, &mut entries)?;
    let (mut made, mut instances) = (Vec::new(), Vec::new());
    for (index, &entry) in entries.iter().enumerate() {
        instances.push(m.heap.arguments(entry.item)[1]);
        if index + 1 == entries.len() || !same_key(m, entry, entries[index + 1])? {
            let list = m.new_list(instances.drain(..))?;
            made.push(m.heap.new_compound(Atom::MINUS, &[entry.key, list]));
        }
    }
    m.unify_list(groups, made)
}
