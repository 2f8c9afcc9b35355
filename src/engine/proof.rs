//! A proof, as the host sees it. Nothing here recurses on its depth.

use std::fmt;
use std::sync::Arc;

use super::Term;
use super::term::Notation;

/// Why a goal is true: the clause that was used, and a proof of each goal in its body that was run.
///
/// Conjunctions are flattened, and a cut leaves no trace. Builtins, library and host predicates,
/// negations and tabled goals are leaves. It displays as an indented tree, with long arguments cut short.
///
/// ```
/// let mut engine = hornlet::Engine::new();
/// engine.consult_str("policy", "admin(ann).\nallow(User) :- admin(User), atom(User).")?;
/// let proof = engine.query("allow(Who)").explain()?.unwrap();
/// assert_eq!(proof.children()[0].place(), Some(("policy", 1)));
/// assert_eq!(proof.to_string(), "allow(ann)  % policy:2\n  admin(ann)  % policy:1\n  atom(ann)");
/// # Ok::<(), hornlet::Error>(())
/// ```
#[derive(Clone)]
pub struct Proof(Arc<Step>);

pub(super) struct Step {
    pub goal: Term,
    pub place: Option<(Arc<str>, usize)>,
    pub children: Vec<Proof>,
    pub notation: Notation,
}

impl Proof {
    pub(super) fn new(step: Step) -> Self {
        Self(Arc::new(step))
    }

    /// The goal, with the bindings that it has in the answer.
    pub fn goal(&self) -> &Term {
        &self.0.goal
    }

    /// The proofs of the goals that it rests on, in the order that they ran.
    pub fn children(&self) -> &[Self] {
        &self.0.children
    }

    /// The name of the source and the line of the clause that was used. A leaf that used no clause has
    /// none, nor has a clause that was asserted.
    pub fn place(&self) -> Option<(&str, usize)> {
        let (source, line) = self.0.place.as_ref()?;
        Some((source, *line))
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        /// A deeper line gives its depth as a number, or the text would grow with the square of that.
        const MAX_INDENT: usize = 64;
        let mut pending = vec![(self, 0)];
        while let Some((proof, depth)) = pending.pop() {
            if depth > 0 {
                write!(formatter, "\n{:1$}", "", 2 * MAX_INDENT.min(depth))?;
            }
            if depth > MAX_INDENT {
                write!(formatter, "[{depth}] ")?;
            }
            let goal = proof.goal().abridged();
            let goal = fmt::from_fn(|formatter| proof.0.notation.write(&goal, 1200, formatter));
            write!(formatter, "{goal}")?;
            if let Some((source, line)) = proof.place() {
                write!(formatter, "  % {source}:{line}")?;
            }
            let children = proof.children().iter().rev();
            pending.extend(children.map(|child| (child, depth + 1)));
        }
        Ok(())
    }
}

impl fmt::Debug for Proof {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Drop for Step {
    /// Empties each descendant that has no other owner before it is dropped in turn.
    fn drop(&mut self) {
        let mut pending = std::mem::take(&mut self.children);
        while let Some(Proof(child)) = pending.pop() {
            if let Some(mut child) = Arc::into_inner(child) {
                pending.append(&mut child.children);
            }
        }
    }
}
