//! Every place where a program names a predicate, for an editor to navigate by.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Clause, Found, Meta, Program, conjuncts, subterms};
use crate::atom::{Atom, Functor};
use crate::catalogue::{Control, Property};
use crate::diagnostic::range_of;
use crate::machine::Machine;
use crate::program::{Name, Space};
use crate::syntax::{Span, quoted_atom};
use crate::term::Cell;

/// A place where a program names a predicate. See [`Survey`](crate::Survey).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mention {
    /// What the place does with the predicate.
    pub kind: MentionKind,
    /// The predicate's name, in quotes if it needs them.
    pub name: Arc<str>,
    /// Its arity, including any arguments that a grammar rule or a meta-call adds.
    pub arity: usize,
    /// As [`Diagnostic::source_name`](crate::Diagnostic::source_name).
    pub source_name: Arc<str>,
    /// Where the name is, as lines and columns that count from 1.
    pub range: Range<(usize, usize)>,
    /// Likewise, the whole clause or directive.
    pub extent: Range<(usize, usize)>,
    /// The predicate's number in [`Mentions::definitions`].
    pub(crate) predicate: usize,
}

/// See [`Mention::kind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MentionKind {
    /// The head of one of its clauses.
    Head,
    /// A goal, or an argument that will be called.
    Call,
    /// A `Name/Arity` in a declaration, or the head of a clause that is asserted.
    Declaration,
}

#[derive(Default)]
pub struct Mentions {
    /// In the order of each source's text.
    pub all: Vec<Mention>,
    /// For each predicate, the position in `all` of its first head, or else of its first declaration.
    pub definitions: Vec<Option<usize>>,
    /// The predicates that `module` defines, imports or inherits.
    pub visible: Vec<usize>,
}

impl Mentions {
    pub fn of(m: &Machine, program: &Program, meta: &Meta, module: Space) -> Self {
        let mut finder = Finder {
            m,
            all: Vec::new(),
            predicates: HashMap::default(),
            source: "".into(),
        };
        for clause in program.in_time(program.clauses()) {
            finder.search(clause, meta);
        }
        let Finder {
            mut all,
            predicates,
            ..
        } = finder;
        all.sort_by(|one, other| {
            (&one.source_name, one.range.start).cmp(&(&other.source_name, other.range.start))
        });
        let mut definitions = vec![None; predicates.len()];
        for kind in [MentionKind::Head, MentionKind::Declaration] {
            for (index, mention) in all.iter().enumerate().filter(|it| it.1.kind == kind) {
                definitions[mention.predicate].get_or_insert(index);
            }
        }
        // A declaration defines only a predicate that the program has, and not one that it imports.
        let is_own = |name: Name| m.own_predicate(name).is_some();
        let mut visible = Vec::new();
        for (&name, &(number, _)) in &predicates {
            definitions[number] =
                definitions[number].filter(|&it| is_own(name) || all[it].kind == MentionKind::Head);
            let mut scopes = m.program.modules.ancestry(module);
            let is_in_scope = scopes.any(|it| m.origin(Name::new(name.functor, it)) == name);
            visible.extend(is_in_scope.then_some(number));
        }
        Self {
            all,
            definitions,
            visible,
        }
    }
}

/// The predicate that a name stands for, through any imports.
fn resolve(m: &Machine, name: Name) -> Name {
    let slot = m.visible_predicate(name);
    slot.map_or(name.functor.into(), |slot| m.program.full_name(slot))
}

struct Finder<'a> {
    m: &'a Machine,
    all: Vec<Mention>,
    /// Each predicate's number and quoted name.
    predicates: HashMap<Name, (usize, Arc<str>)>,
    /// The latest source's name, which its mentions share.
    source: Arc<str>,
}

impl Finder<'_> {
    fn search(&mut self, clause: &Clause, meta: &Meta) {
        let (m, written) = (self.m, clause.written());
        if let Some(functor) = clause.predicate {
            let Span { start, end } = clause.span;
            // A fact keeps no positions, but its name is nearly always where it starts.
            let end = start
                .after(quoted_atom(m.text(functor.name)).as_bytes())
                .min(end);
            let span = written
                .name_span(m, clause.head)
                .unwrap_or(Span { start, end });
            self.add(
                MentionKind::Head,
                Name::new(functor, clause.home),
                clause,
                span,
            );
        }
        for &(part, found) in meta.goals(clause) {
            let (kind, goal) = match found {
                Found::Call(goal) if Control::of(goal).is_none() => (MentionKind::Call, goal),
                Found::Asserted(head) => (MentionKind::Declaration, head),
                _ => continue,
            };
            if let Some(span) = written.name_span(m, part.place) {
                self.add(kind, clause.callee(part, goal), clause, span);
            }
        }
        if clause.predicate.is_none() {
            for goal in conjuncts(&m.heap, clause.body) {
                self.search_directive(clause, goal);
            }
        }
    }

    fn search_directive(&mut self, clause: &Clause, goal: Cell) -> Option<()> {
        let m = self.m;
        let functor = m
            .heap
            .functor(goal)
            .filter(|&it| m.properties(it).has(Property::Declaration))?;
        // A module's header is read before the module begins.
        let module = match (m.text(functor.name), m.heap.arguments(goal)) {
            ("module", &[name, _]) => Space::named(m.heap.atom(name)?),
            _ => clause.module,
        };
        for (name, functor) in subterms(&m.heap, goal).filter_map(|it| indicated(m, it)) {
            let span = clause.read.positions.get(name)?;
            self.add(
                MentionKind::Declaration,
                Name::new(functor, module),
                clause,
                span,
            );
        }
        Some(())
    }

    fn add(&mut self, kind: MentionKind, name: Name, clause: &Clause, span: Span) {
        let (m, count) = (self.m, self.predicates.len());
        let new = || (count, quoted_atom(m.text(name.functor.name)).into());
        let (predicate, text) = self
            .predicates
            .entry(resolve(m, name))
            .or_insert_with(new)
            .clone();
        if *self.source != clause.source.name {
            self.source = clause.source.name.as_str().into();
        }
        self.all.push(Mention {
            kind,
            name: text,
            arity: name.functor.arity(),
            source_name: self.source.clone(),
            range: range_of(span),
            extent: range_of(clause.span),
            predicate,
        });
    }
}

/// For `Name/Arity` or `Name//Arity`, the place of the name and the predicate that it stands for.
fn indicated(m: &Machine, term: Cell) -> Option<(Cell, Functor)> {
    const NONTERMINAL: Atom = Atom::known("//");
    let plain = m
        .heap
        .unpack_places(term, Atom::SLASH)
        .map(|parts| (parts, 0));
    let ([name, arity], added) =
        plain.or_else(|| Some((m.heap.unpack_places(term, NONTERMINAL)?, 2)))?;
    let arity = u8::try_from(m.heap.deref(arity).as_small()?).ok()?;
    Some((
        name,
        Functor::new(m.heap.atom(name)?, usize::from(arity) + added),
    ))
}
