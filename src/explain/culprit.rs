//! The goal to blame for an error, as it was written.
//!
//! Compiled code keeps only where each goal starts, and a query keeps nothing. So when something goes
//! wrong the clause is read again, which gives back its goals' extents and its variables' names.

use std::sync::Arc;

use crate::analysis::{Found, Part, Walk, Written, subterms};
use crate::atom::{Atom, Functor};
use crate::catalogue::{Control, Role};
use crate::code::Site;
use crate::diagnostic::{
    Diagnostic, Loaded, Location, Source, indicator, loaded_source, running_directive,
};
use crate::machine::Machine;
use crate::syntax::{Position, ReadTerm, Reader, Span, read_query};
use crate::term::Cell;

/// A goal with the clause around it, read again onto the heap. The caller truncates the heap
/// afterwards.
pub struct CulpritGoal {
    source: Arc<Source>,
    read: ReadTerm,
    /// For a query or a directive, this is `true`.
    pub head: Cell,
    pub body: Cell,
    pub goal: Part,
}

impl CulpritGoal {
    /// The goal at a site, if the text of its clause has been kept.
    pub fn at_site(m: &mut Machine, site: &Site) -> Option<Self> {
        let source = loaded_source(m, site.source)?;
        let clauses_of = |slot| {
            let clauses = m.program[slot]
                .clauses()
                .into_iter()
                .flat_map(|it| it.iter());
            let before =
                clauses.filter(|it| it.source == site.source && it.line <= site.position.line);
            before.map(move |clause| (clause.line, slot))
        };
        let (line, slot) =
            (m.predicates_named(site.caller).flat_map(clauses_of)).max_by_key(|found| found.0)?;
        let mut dialect = m.dialect.clone();
        dialect.operators = m.operators_of(m.program.name(slot).1);
        let mut reader =
            Reader::resume(&source.text, source.bookmark(Position { line, column: 1 })?);
        let mut read = loop {
            match reader.read(&mut m.heap, &mut m.atoms, &dialect) {
                read if reader.bookmark().position > site.position => break read.ok()??,
                Ok(None) => return None,
                _ => {}
            }
        };
        read.term = m
            .single_sided_clause(read.term, &mut read.positions)
            .unwrap_or(read.term);
        let goal = Part::body_of(&m.heap, read.term)?;
        let head = m.heap.places(read.term).next()?;
        let starts_there =
            |&it: &Cell| read.positions.get(it).map(|it| it.start) == Some(site.position);
        let is_goal = |&place: &Cell| m.heap.functor(place).and_then(Control::of).is_none();
        let place = subterms(&m.heap, goal.place)
            .filter(starts_there)
            .find(is_goal)?;
        let is_nonterminal = m.heap.functor(place) != Some(site.goal) && goal.role == Role::Grammar;
        let role = if is_nonterminal {
            Role::Grammar
        } else {
            Role::Goal(0)
        };
        Some(Self {
            source: source.clone(),
            read,
            head,
            body: goal.place,
            goal: Part::body(place, role),
        })
    }

    /// Takes the whole of a query or a directive as the culprit.
    pub fn at_origin(m: &mut Machine, origin: &Location) -> Option<Self> {
        let source = origin.source.clone();
        let mut reader = Reader::resume(&source.text, source.bookmark(origin.span.start)?);
        let read = match reader.read(&mut m.heap, &mut m.atoms, &m.dialect) {
            Ok(read) => read?,
            Err(_) => read_query(&source.text, &mut m.heap, &mut m.atoms, &m.dialect).ok()?,
        };
        let is_directive = m.heap.arguments(read.term).len() == 1;
        let goal = Part::body_of(&m.heap, read.term).filter(|_| is_directive);
        let goal = goal.unwrap_or(Part::body(read.term, Role::Goal(0)));
        const INITIALIZATION: Atom = Atom::known("initialization");
        let is_postponed = m
            .heap
            .functor(goal.place)
            .is_some_and(|it| it.name == INITIALIZATION);
        let first = m.heap.places(goal.place).next();
        let body = first.filter(|_| is_postponed).unwrap_or(goal.place);
        Some(Self {
            source: source.clone(),
            read,
            head: Cell::TRUE,
            body,
            goal: Part::body(body, Role::Goal(0)),
        })
    }

    pub fn written(&self) -> Written<'_> {
        Written {
            source: &self.source,
            read: &self.read,
        }
    }

    /// The calls to a predicate that the goal is, or has inside it.
    pub fn calls_to(&self, m: &Machine, predicate: Functor) -> Vec<Part> {
        let mut walk = Walk::new(self.goal);
        let parts =
            std::iter::from_fn(|| walk.next(m, &|goal| m.any_predicate(goal).map(|_| Vec::new())));
        let calls =
            parts.filter(|(_, found)| matches!(found, Found::Call(goal) if *goal == predicate));
        calls.map(|(part, _)| part).collect()
    }
}

/// Where a site's goal was written. One in an asserted clause has no place.
pub fn location_of(m: &mut Machine, site: &Site) -> Option<Location> {
    let top = m.heap.top();
    let exact =
        CulpritGoal::at_site(m, site).map(|culprit| culprit.written().locate(culprit.goal.place));
    m.heap.cells.truncate(top);
    let source = loaded_source(m, site.source)?;
    let span = Span {
        start: site.position,
        end: site.position.after(b" "),
    };
    Some(exact.unwrap_or(Location { source, span }))
}

/// The head of a predicate's first clause, or else its line.
pub fn definition_of(m: &mut Machine, predicate: Functor) -> Option<Location> {
    let slot = m.any_predicate(predicate)?;
    let first = m.program[slot].clauses()?.iter().next()?;
    let (id, line) = (first.source, first.line);
    let start = Position { line, column: 1 };
    let source = loaded_source(m, id)?;
    let line = source.line(start.line).unwrap_or_default();
    let head = line.split(":-").next().unwrap_or(line).trim_end();
    let span = Span {
        start,
        end: start.after(head.as_bytes()),
    };
    Some(Location { source, span })
}

/// The distinct sites that lie in a loaded source.
pub fn placed(m: &mut Machine, sites: &[Site]) -> Vec<Site> {
    let (sources, mut placed) = (&m.state::<Loaded>().sources, Vec::new());
    for site in sites {
        if sources.contains_key(&site.source) && !placed.contains(site) {
            placed.push(*site);
        }
    }
    placed
}

/// Adds a note for each caller, and one for the directive that began it all. The first site is where
/// the error itself arose.
pub fn with_callers(
    m: &mut Machine,
    error: Diagnostic,
    sites: &[Site],
    origin: &Location,
) -> Diagnostic {
    let mut error = error.with_predicate(sites.first().map(|site| indicator(m, site.caller)));
    for site in sites.iter().skip(1) {
        if let Some(location) = location_of(m, site) {
            let caller = indicator(m, site.caller);
            let note = location.note("caller", format!("called from `{caller}`"));
            error = error.with_note(note.with_predicate(Some(caller)));
        }
    }
    let lines = origin.span.start.line as usize..=origin.span.end.line as usize;
    let is_elsewhere = error.source_name() != origin.source.name || !lines.contains(&error.line());
    let is_directive = running_directive(m).is_some() && !origin.source.name.is_empty();
    let directive = (is_elsewhere && is_directive).then(|| origin.clone());
    error.with_note(directive.map(|it| it.note("directive", "called from this directive")))
}
