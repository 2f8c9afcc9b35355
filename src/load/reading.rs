//! One load in progress: reading clauses and adding them, up to the next goal that must be run.

use std::sync::Arc;

use foldhash::HashMap;

use super::cause::{Cause, shown};
use super::conditional::{Conditionals, Keyword};
use super::lint::{self, Layout};
use super::report::diagnose;
use super::{
    Diagnostic, Loader, Location, Passage, Reporter, Severity, Source, Written, explain_syntax,
    foreign, ownership, rehearsal, rules, singletons, unit_tests,
};
use crate::atom::{Atom, Functor};
use crate::builtins::all_indicated;
use crate::code::SourceId;
use crate::error::{Result, Throw};
use crate::machine::Machine;
use crate::program::is_iso;
use crate::syntax::{Bookmark, DoubleQuotes, ReadTerm, Reader, Span, grammar};
use crate::term::Cell;

const QUERY: Atom = Atom::known("?-");
const RULE: Atom = Atom::known("-->");
const QUALIFIED: Atom = Atom::known(":");

#[derive(Clone)]
pub struct Load {
    pub id: SourceId,
    /// The source itself, then whatever is being included, the innermost last.
    texts: Vec<Text>,
    pub conditionals: Conditionals,
    /// The places of the goals that have been handed out.
    goals: Vec<Location>,
    /// Which of them is running.
    pub running: usize,
    /// The first clause of each predicate, or `None` once it has been reported as separated.
    first_clauses: HashMap<Functor, Option<Location>>,
    latest: Option<Functor>,
    /// The clause that was read last, unless something else has been since.
    previous: Option<Layout>,
    is_rehearsal: bool,
    /// The unit of tests that has begun and not ended.
    pub test_unit: Option<String>,
    /// The kinds of warning that the source has switched off.
    muted: Vec<&'static str>,
    /// How things stood before the load.
    pub double_quotes: DoubleQuotes,
    errors: usize,
}

#[derive(Clone)]
struct Text {
    id: SourceId,
    source: Arc<Source>,
    at: Bookmark,
}

/// A goal for `errands.pl` to run.
pub struct Errand {
    pub kind: &'static str,
    pub goal: Cell,
    /// Its number in this load.
    pub number: usize,
}

impl Load {
    pub fn new(m: &mut Machine, id: SourceId, source: Arc<Source>) -> Self {
        let mut load = Self {
            id,
            texts: Vec::new(),
            conditionals: Conditionals::default(),
            goals: Vec::new(),
            running: 0,
            first_clauses: HashMap::default(),
            latest: None,
            previous: None,
            is_rehearsal: m.state::<Loader>().transcript.is_some(),
            test_unit: None,
            muted: Vec::new(),
            double_quotes: m.dialect.double_quotes,
            errors: m.state::<Reporter>().errors,
        };
        load.include(id, source);
        load
    }

    /// Reads this text before going on with the current one.
    pub fn include(&mut self, id: SourceId, source: Arc<Source>) {
        self.texts.push(Text {
            id,
            source,
            at: Bookmark::default(),
        });
    }

    /// The sources that are being read, the innermost last.
    pub fn sources(&self) -> impl DoubleEndedIterator<Item = SourceId> {
        std::iter::once(self.id).chain(self.texts.iter().map(|text| text.id))
    }

    pub fn running(&self) -> Location {
        self.goals.get(self.running).cloned().unwrap_or_default()
    }

    /// Says whether the load was free of errors.
    pub fn end(self, m: &mut Machine) -> bool {
        m.dialect.double_quotes = self.double_quotes;
        m.state::<Reporter>().errors == self.errors
    }

    /// Adds clauses until there is a goal to run, or nothing left to read.
    pub fn advance(&mut self, m: &mut Machine) -> Result<Option<Errand>> {
        let top = m.heap.top();
        while let Some(text) = self.texts.last_mut() {
            m.heap.cells.truncate(top);
            m.tick()?;
            if self.is_rehearsal {
                let passage = Passage {
                    source: text.source.clone(),
                    start: text.at,
                    dialect: m.dialect.clone(),
                    is_conditional: self.conditionals.are_open(),
                    is_bound_by_rules: !m.policy.exempt.contains(&text.id),
                };
                m.state::<Loader>()
                    .transcript
                    .get_or_insert_default()
                    .push(passage);
            }
            let previous = self.previous.take();
            let mut reader = Reader::resume(&text.source.text, text.at);
            let read = reader.read(&mut m.heap, &mut m.atoms, &m.dialect);
            let start = std::mem::replace(&mut text.at, reader.bookmark());
            let read = read.or_else(|error| {
                let declaration = foreign::read_declaration(m, &text.source.text, start);
                let (read, end) = declaration.ok_or(error)?;
                text.at = end;
                Ok(Some(read))
            });
            let mut place = Location {
                source: text.source.clone(),
                span: Span::default(),
            };
            let id = text.id;
            match read {
                Ok(Some(read)) if m.heap.atom(read.term) != Some(Atom::END_OF_FILE) => {
                    place.span = read.positions.get(read.term).unwrap_or_default();
                    match self.take(m, read, id, &place, previous) {
                        Ok(None) => {}
                        Err(throw) => refuse(m, throw, place)?,
                        errand => return errand,
                    }
                }
                Ok(_) => drop(self.texts.pop()),
                Err(_) if self.conditionals.are_skipping() => {}
                Err(error) => diagnose(m, explain_syntax(error, &place)),
            }
        }
        for place in self.conditionals.close() {
            diagnose(m, misplaced(place, "this `:- if` has no `:- endif`"));
        }
        if m.state::<Loader>().open.is_empty() {
            rules::report_pending(m);
        }
        Ok(None)
    }

    fn take(
        &mut self,
        m: &mut Machine,
        read: ReadTerm,
        id: SourceId,
        place: &Location,
        previous: Option<Layout>,
    ) -> Result<Option<Errand>> {
        if m.policy.binds(id) && !self.conditionals.are_skipping() {
            rules::check(
                m,
                Written {
                    source: &place.source,
                    read: &read,
                },
            );
        }
        let unpack = |name| m.heap.unpack(read.term, name);
        if let Some([goal]) = unpack(Atom::NECK).or_else(|| unpack(QUERY)) {
            return self.take_directive(m, goal, place);
        }
        if !self.conditionals.are_skipping() {
            self.take_clause(m, read, id, place, previous)?;
        }
        Ok(None)
    }

    fn take_directive(
        &mut self,
        m: &mut Machine,
        goal: Cell,
        place: &Location,
    ) -> Result<Option<Errand>> {
        let name = m
            .heap
            .atom(goal)
            .or(m.heap.functor(goal).map(|functor| functor.name));
        let name = m.atoms.shared_text(name.unwrap_or(Atom::NIL));
        let arguments = m.heap.arguments(goal).to_vec();
        let (kind, goal) = match (Keyword::of(&name, arguments.len()), &*name, &*arguments) {
            (Some(keyword), ..) => match self.conditionals.pass(keyword, place.clone()) {
                Ok(true) => ("condition", arguments[0]),
                Ok(false) => return Ok(None),
                Err(fault) => {
                    diagnose(m, misplaced(place.clone(), fault));
                    return Ok(None);
                }
            },
            _ if self.conditionals.are_skipping() => return Ok(None),
            _ if let Some((kind, is_wanted)) = foreign::warning_switch(m, &name, &arguments) => {
                self.muted.retain(|&other| other != kind);
                self.muted.extend((!is_wanted).then_some(kind));
                return Ok(None);
            }
            (_, "table", [_]) if !defines(m, goal) => {
                diagnose(m, no_tabling(place.clone()));
                return Ok(None);
            }
            (_, "module_transparent", [_]) => return Ok(None),
            (_, "thread_local", &[indicators]) => {
                return self.declare(m, "dynamic", indicators, place).map(|()| None);
            }
            (_, "dynamic" | "discontiguous" | "multifile", &[indicators]) => {
                return self.declare(m, &name, indicators, place).map(|()| None);
            }
            (_, "initialization", &[goal]) => ("initialization", goal),
            (_, "initialization", &[goal, when]) => match m.text(m.expect_atom(when)?) {
                "main" => ("main", goal),
                "after_load" | "program" => ("initialization", goal),
                "now" => ("directive", goal),
                _ => return Err(Throw::domain_error("initialization_type", when)),
            },
            _ => ("directive", goal),
        };
        let errand = if self.is_rehearsal {
            rehearsal::harmless_part(m, kind, goal)
        } else {
            Some((kind, goal))
        };
        let Some((kind, goal)) = errand else {
            return Ok(None);
        };
        self.goals.push(place.clone());
        Ok(Some(Errand {
            kind,
            goal,
            number: self.goals.len() - 1,
        }))
    }

    fn declare(
        &mut self,
        m: &mut Machine,
        property: &str,
        indicators: Cell,
        place: &Location,
    ) -> Result<()> {
        for functor in all_indicated(m, indicators)? {
            let slot = m.declare(functor)?;
            let predicate = &mut m.program[slot];
            predicate.multifile |= property == "multifile";
            predicate.discontiguous |= property == "discontiguous";
            // Declaring what another source has declared already takes nothing from it.
            if predicate.source.is_none() || property == "dynamic" && !predicate.dynamic {
                ownership::claim(m, functor, self.id, place)?;
            }
            if property == "dynamic" && !std::mem::replace(&mut m.program[slot].dynamic, true) {
                // It may have clauses already. A new list of them has no static code.
                m.remove_clauses(slot, |_| false);
            }
        }
        Ok(())
    }

    fn take_clause(
        &mut self,
        m: &mut Machine,
        mut read: ReadTerm,
        id: SourceId,
        place: &Location,
        previous: Option<Layout>,
    ) -> Result<()> {
        if let Some(error) = lint::split_neck(
            m,
            Written {
                source: &place.source,
                read: &read,
            },
        ) {
            diagnose(m, error);
            return Ok(());
        }
        if m.heap.unpack::<2>(read.term, RULE).is_some() {
            let room = m.memory_left();
            read.term = grammar::translate_rule(&mut m.heap, read.term, &mut read.positions, room)?;
        }
        let mut clause = without_module(m, read.term);
        unit_tests::refuse_forgery(m, clause)?;
        if let Some(unit) = &self.test_unit {
            clause = unit_tests::kept_clause(m, clause, &mut read.positions, unit, place)?;
        }
        let parts = m.split_clause(clause)?;
        let is_rule = m.heap.unpack::<2>(clause, Atom::NECK).is_some();
        let layout = *self.previous.insert(Layout {
            span: place.span,
            is_rule,
        });
        let continued = previous.filter(|&previous| layout.continues(previous));
        if self.latest != Some(parts.functor) {
            if is_iso(m.text(parts.functor.name), parts.functor.arity()) {
                diagnose(
                    m,
                    lint::redefined(m, parts.functor, place.clone(), is_rule, continued),
                );
                return Ok(());
            }
            self.turn_to(m, parts.functor, place)?;
        }
        m.add_clause(&parts, &read.positions, id)?;
        let name = parts.functor.name;
        if let Some(warning) =
            continued.and_then(|rule| lint::stray_goal(m.text(name), &read, place, rule))
        {
            diagnose(m, warning);
        } else if read.variables.iter().any(singletons::is_singleton) {
            let written = Written {
                source: &place.source,
                read: &read,
            };
            for warning in singletons::warnings(m, written, !is_rule) {
                self.warn(m, warning);
            }
        }
        Ok(())
    }

    fn warn(&self, m: &mut Machine, warning: Diagnostic) {
        if !self.muted.contains(&warning.kind()) {
            diagnose(m, warning);
        }
    }

    /// Comes before a clause that is not for the same predicate as the last.
    fn turn_to(&mut self, m: &mut Machine, functor: Functor, place: &Location) -> Result<()> {
        if let Some(first) = self.first_clauses.get_mut(&functor) {
            let slot = m.declare(functor)?;
            let may_be_apart = m.program[slot].discontiguous || m.program[slot].multifile;
            if let Some(first) = first.take().filter(|_| !may_be_apart) {
                let warning = lint::separated(m, functor, self.latest, place.clone(), first);
                self.warn(m, warning);
            }
        } else {
            ownership::claim(m, functor, self.id, place)?;
            self.first_clauses.insert(functor, Some(place.clone()));
        }
        self.latest = Some(functor);
        Ok(())
    }
}

/// There is one name space, so `user:portray(X) :- ...` is a clause of `portray/1`.
pub fn without_module(m: &mut Machine, clause: Cell) -> Cell {
    let bare = |term| match m.heap.unpack_places(term, QUALIFIED) {
        Some([module, inner]) if m.heap.atom(module).is_some() => inner,
        _ => term,
    };
    let clause = bare(clause);
    match m.heap.unpack_places(clause, Atom::NECK) {
        Some([head, body]) if bare(head) != head => {
            let head = bare(head);
            m.heap.new_compound(Atom::NECK, &[head, body])
        }
        _ => clause,
    }
}

/// Reports a clause that cannot be added. Only running out of something ends the load.
fn refuse(m: &mut Machine, throw: Throw, place: Location) -> Result<()> {
    if throw.is_resource_error() {
        return Err(throw);
    }
    let ball = throw.into_ball(&mut m.heap, &mut m.atoms, None)?;
    diagnose(m, Cause::of(m, ball).at(place).with_ball(shown(m, ball)));
    Ok(())
}

fn defines(m: &Machine, goal: Cell) -> bool {
    let functor = m.heap.functor(goal);
    functor.is_some_and(|functor| m.user_predicate(functor).is_some())
}

fn no_tabling(place: Location) -> Diagnostic {
    let help = "remove the directive; to remember answers, store them with `assertz/1`";
    Diagnostic::new(
        Severity::Error,
        "unsupported",
        place,
        "hornlet has no tabling",
    )
    .with_help(help.to_owned())
}

fn misplaced(place: Location, fault: &str) -> Diagnostic {
    Diagnostic::new(Severity::Error, "conditional_compilation", place, fault)
}
