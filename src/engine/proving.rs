//! The Rust half of `proof.pl`, and copying the proof that it builds off the heap.

use std::fmt::{self, Write};
use std::sync::Arc;

use foldhash::HashMap;

use super::proof::{Proof, Step};
use super::term::{Export, Notation, Unfit};
use crate::atom::Atom;
use crate::code::SourceId;
use crate::compile;
use crate::diagnostic::Loaded;
use crate::error::{Result, Throw};
use crate::machine::Access::Pure;
use crate::machine::{Builtin, Det, Machine};
use crate::program::Name;
use crate::term::Cell;

pub const SOURCES: &[&str] = &[include_str!("proof.pl")];

pub const TABLE: &[Builtin] = &[
    Builtin::internal("query_body", Pure, &Det(query_body)),
    Builtin::internal("has_proof", Pure, &Det(has_proof)),
    Builtin::internal("proof_text", Pure, &Det(proof_text)),
];

/// `query_body(+Query, -Body)`: as `call/1` would convert it.
fn query_body(m: &mut Machine, [query, body]: [Cell; 2]) -> Result<bool> {
    let converted = compile::to_body(&mut m.heap, query)?;
    m.unify(body, converted)
}

/// `has_proof(+Goal, -Bridged, -Matched)`: the goal is not a leaf. The two say whether a call qualifies
/// its arguments, and whether its clauses are `=>` rules.
fn has_proof(m: &mut Machine, [goal, bridged, matched]: [Cell; 3]) -> Result<bool> {
    let goal = m.strip_module(goal);
    let name = m
        .heap
        .functor(goal.term)
        .map(|it| Name::new(it, goal.space));
    let Some(slot) = name.and_then(|name| m.visible_predicate(name)) else {
        return Ok(false);
    };
    let (predicate, is_bridged) = (&m.program[slot], m.needs_bridge(goal.space, slot));
    // A transparent predicate's body runs in its caller's module, which only a real call arranges.
    let is_transparent = is_bridged && predicate.meta.is_none();
    let is_leaf = predicate.is_foreign() || predicate.is_tabled || is_transparent;
    let truth = |is_so| Cell::from(if is_so { Atom::TRUE } else { Atom::FALSE });
    let is_matched = m.has_single_sided_rules(slot);
    Ok(!is_leaf && m.unify(bridged, truth(is_bridged))? && m.unify(matched, truth(is_matched))?)
}

/// `proof_text(+Proof, -Text)`.
fn proof_text(m: &mut Machine, [proof, text]: [Cell; 2]) -> Result<bool> {
    let export = Export::new(&m.heap, &m.atoms, m.memory_left()).heeding(&m.meter.alarm);
    let notation = Notation::of(&m.dialect.operators, &m.atoms);
    let proof = export_proof(m, export, proof, &[], &notation).map_err(|unfit| match unfit {
        Unfit::Cyclic => Throw::representation_error("acyclic_term"),
        Unfit::Stopped(stop) => stop.into(),
        Unfit::TooLarge | Unfit::NotFinite => Throw::out_of_memory(),
    })?;
    let mut page = Page {
        m,
        text: String::new(),
        failure: None,
    };
    if write!(page, "{proof}").is_err() {
        return Err(page.failure.unwrap_or_else(Throw::out_of_memory));
    }
    let drawn = page.text;
    m.unify_atom(text, &drawn)
}

/// Text that grows only as far as the limits allow.
struct Page<'engine> {
    m: &'engine Machine,
    text: String,
    failure: Option<Throw>,
}

impl Write for Page<'_> {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        self.failure = self.m.poll().err();
        if self.failure.is_some() || self.text.len() + more.len() > self.m.memory_left() / 3 {
            return Err(fmt::Error);
        }
        self.text.write_str(more)
    }
}

/// The goals share their common subterms, so a recursion down a list takes room only for its length.
pub fn export_proof(
    m: &Machine,
    export: Export,
    root: Cell,
    named: &[(Cell, &str)],
    notation: &Notation,
) -> Result<Proof, Unfit> {
    let mut export = export.remembering();
    export.name_variables(&[root], named);
    let mut sources = HashMap::<Cell, Option<Arc<str>>>::default();
    let mut begin = |step: Cell| {
        let &[goal, source, line, steps] = m.heap.arguments(step) else {
            unreachable!("`proof.pl` makes only steps")
        };
        let source = m.heap.deref(source);
        let source = sources
            .entry(source)
            .or_insert_with(|| source_name(m, source));
        export.take_room(2 * size_of::<Step>())?;
        let step = Step {
            goal: export.term(goal)?,
            place: source.clone().zip(Some(m.heap.deref(line).position())),
            children: Vec::new(),
            notation: notation.clone(),
        };
        Ok((step, steps))
    };
    // Each step on the way down to the current one, with its children that are still to be copied.
    let (mut path, (mut step, mut rest)) = (Vec::new(), begin(root)?);
    loop {
        if let Some((child, later)) = m.heap.split_list(rest) {
            path.push((step, later));
            (step, rest) = begin(child)?;
        } else if let Some((mut parent, later)) = path.pop() {
            parent.children.push(Proof::new(step));
            (step, rest) = (parent, later);
        } else {
            return Ok(Proof::new(step));
        }
    }
}

fn source_name(m: &Machine, source: Cell) -> Option<Arc<str>> {
    let id = SourceId(source.as_small()?.try_into().ok()?);
    Some(
        m.read_state::<Loaded>()?
            .sources
            .get(&id)?
            .name
            .as_str()
            .into(),
    )
}
