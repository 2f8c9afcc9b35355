//! One load in progress: reading clauses and adding them, up to the next goal that must be run.

use super::modules::shared_multifile;
use super::state::{Generated, Load, Loader};
use super::{dry_run, expansion, foreign, ownership, submission, test_notes, unit_tests};
use crate::analysis::{GOAL_EXPANSION, Keyword, Part, Passage, TERM_EXPANSION, Written, hooks};
use crate::atom::Atom;
use crate::builtins::{TableDeclaration, all_named, declare_incremental, unheeded_flag};
use crate::code::SourceId;
use crate::diagnostic::{Diagnostic, Loaded, Location, diagnose, shown};
use crate::error::{Result, Throw};
use crate::explain::{Cause, explain_syntax};
use crate::lint::{Layout, placement, singletons};
use crate::machine::Machine;
use crate::program::Name;
use crate::rules;
use crate::syntax::{ReadTerm, Reader, Span, grammar};
use crate::term::Cell;

const QUERY: Atom = Atom::known("?-");

/// A goal for `directives.pl` to run.
pub struct LoaderGoal {
    pub kind: &'static str,
    pub goal: Cell,
    /// Its number in this load.
    pub number: usize,
}

impl Load {
    /// Adds clauses until there is a goal to run, or nothing left to read.
    pub fn advance(&mut self, m: &mut Machine) -> Result<Option<LoaderGoal>> {
        let top = m.heap.top();
        if !std::mem::replace(&mut self.has_begun, true) && self.expands(m, self.id) {
            let place = Location::new(&self.texts[0].source, Span::default());
            return Ok(Some(self.expand_marker(m, "begin_of_file", place)));
        }
        while !self.generated.is_empty() || !self.texts.is_empty() {
            m.heap.cells.truncate(top);
            m.tick()?;
            let goal = match self.generated.pop_front() {
                Some(generated) => self.take_generated(m, generated)?,
                None => self.take_from_text(m)?,
            };
            if goal.is_some() {
                return Ok(goal);
            }
        }
        for place in self.conditionals.close() {
            diagnose(m, misplaced(place, "this `:- if` has no `:- endif`"));
        }
        if m.state::<Loader>().open.is_empty() {
            rules::report_pending(m);
            test_notes::warn_of_shared_names(m);
        }
        Ok(None)
    }

    /// Reads one term of the innermost text.
    fn take_from_text(&mut self, m: &mut Machine) -> Result<Option<LoaderGoal>> {
        let Some(id) = self.texts.last().map(|text| text.id) else {
            return Ok(None);
        };
        let (expands, is_outermost) = (self.expands(m, id), self.texts.len() == 1);
        let text = self.texts.last_mut().expect("it has just been looked at");
        if self.is_dry_run {
            let passage = Passage {
                source: text.source.clone(),
                start: text.at,
                dialect: m.dialect.clone(),
                module: m.source_module(),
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
        if let Ok(Some(read)) = &read {
            m.adopt_operators_of(read);
        }
        let start = std::mem::replace(&mut text.at, reader.bookmark());
        m.heap.spend(text.at.offset - start.offset);
        let is_kept = std::mem::take(&mut text.is_kept);
        text.expanding = None;
        let here = Span {
            start: text.at.position,
            end: text.at.position,
        };
        let mut place = Location::new(&text.source, here);
        match read {
            Ok(Some(mut read)) if m.heap.atom(read.term) != Some(Atom::END_OF_FILE) => {
                place.span = read.positions.get(read.term).unwrap_or_default();
                if is_kept {
                    // Its singleton variables were reported before it was expanded.
                    read.variables.clear();
                } else if expands && !is_keyword(m, read.term) {
                    text.expanding = Some(start);
                    if m.heap.unpack::<1>(read.term, Atom::NECK).is_none() {
                        self.warn_of_singletons(m, &read, &place);
                    }
                    let term = expansion::with_names(m, &read);
                    return Ok(Some(self.hand_out("expansion", term, place)));
                }
                let taken = self.take(m, read, id, &place, previous);
                return taken.or_else(|throw| refuse(m, throw, place).map(|()| None));
            }
            Ok(_) => {
                self.texts.pop();
                if expands && is_outermost {
                    return Ok(Some(self.expand_marker(m, "end_of_file", place)));
                }
            }
            Err(_) if self.conditionals.are_skipping() => {}
            Err(error) => diagnose(m, explain_syntax(error, &place)),
        }
        Ok(None)
    }

    /// The hooks see where a source begins and ends, as if there were a term there.
    fn expand_marker(&mut self, m: &mut Machine, marker: &str, place: Location) -> LoaderGoal {
        let marker = m.atom(marker);
        let term = m.heap.new_compound(Atom::MINUS, &[marker, Cell::NIL]);
        self.hand_out("expansion", term, place)
    }

    fn take_generated(
        &mut self,
        m: &mut Machine,
        generated: Generated,
    ) -> Result<Option<LoaderGoal>> {
        let read = generated.read(m);
        if self.generated.is_empty() {
            Generated::release_all(m);
        }
        let Generated { source, place, .. } = generated;
        match m.heap.atom(read.term).map(|atom| m.text(atom)) {
            Some("begin_of_file") => return Ok(None),
            Some("end_of_file") => {
                self.texts.clear();
                self.generated.clear();
                return Ok(None);
            }
            _ => {}
        }
        // The user cannot reorder the clauses that a hook generates, so they may be apart.
        let muted = self.muted.len();
        self.muted.push("separated_clauses");
        let taken = self.take(m, read, source, &place, None);
        self.muted.truncate(muted);
        self.previous = None;
        taken.or_else(|throw| refuse(m, throw, place).map(|()| None))
    }

    fn hand_out(&mut self, kind: &'static str, goal: Cell, place: Location) -> LoaderGoal {
        self.goals.push(place);
        let number = self.goals.len() - 1;
        LoaderGoal { kind, goal, number }
    }

    fn take(
        &mut self,
        m: &mut Machine,
        read: ReadTerm,
        id: SourceId,
        place: &Location,
        previous: Option<Layout>,
    ) -> Result<Option<LoaderGoal>> {
        if self.is_submission && self.test_unit.is_some() && submission::is_test(m, read.term) {
            return Ok(None);
        }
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
    ) -> Result<Option<LoaderGoal>> {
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
            (_, "table", &[predicates]) if !defines(m, goal) => {
                return self.declare_tables(m, predicates, place).map(|()| None);
            }
            (_, "expects_dialect", &[dialect])
                if !defines(m, goal) && foreign::adopt_dialect(m, dialect) =>
            {
                self.double_quotes = m.dialect.double_quotes;
                return Ok(None);
            }
            (_, "set_prolog_flag", &[flag, value])
                if let Some(message) = unheeded_flag(m, flag, value) =>
            {
                diagnose(m, place.clone().warning("unsupported", message));
                return Ok(None);
            }
            (_, "det", [_]) if !defines(m, goal) => {
                let message =
                    "hornlet does not check that a predicate declared `det` succeeds just once";
                self.warn(m, place.clone().warning("unchecked_determinism", message));
                self.muted.push("unchecked_determinism");
                return Ok(None);
            }
            (_, "thread_local", &[indicators]) => {
                return self.declare(m, "dynamic", indicators, place).map(|()| None);
            }
            (_, "dynamic" | "discontiguous" | "multifile", &[indicators]) => {
                return self.declare(m, &name, indicators, place).map(|()| None);
            }
            (_, "initialization", &[goal]) => ("initialization", goal),
            (_, "initialization", &[goal, when]) => match m.text(m.expect_atom(when)?) {
                "main" => {
                    m.state::<Loaded>().main = Some(place.clone());
                    ("main", goal)
                }
                "after_load" | "program" => ("initialization", goal),
                "now" => ("directive", goal),
                _ => return Err(Throw::domain_error("initialization_type", when)),
            },
            _ => ("directive", goal),
        };
        if kind == "main" {
            m.policy.is_main_exempt = !m.policy.binds(self.id);
        }
        let runnable = if self.is_dry_run {
            dry_run::harmless_part(m, kind, goal)
        } else {
            Some((kind, goal))
        };
        let Some((kind, goal)) = runnable else {
            return Ok(None);
        };
        let goal = m.qualify(m.source_module(), goal);
        Ok(Some(self.hand_out(kind, goal, place.clone())))
    }

    fn declare(
        &mut self,
        m: &mut Machine,
        property: &str,
        indicators: Cell,
        place: &Location,
    ) -> Result<()> {
        for name in all_named(m, m.strip_module_in(indicators, m.source_module()))? {
            let name = match property {
                "multifile" if name.space == m.source_module() => shared_multifile(m, name),
                _ => m.predicate_to_declare(name),
            };
            let slot = ownership::declare(m, name, place)?;
            let predicate = &mut m.program[slot];
            predicate.multifile |= property == "multifile";
            predicate.discontiguous |= property == "discontiguous";
            // A repeated declaration leaves the predicate with the source that made the first.
            if predicate.source.is_none() || property == "dynamic" && !predicate.dynamic {
                ownership::claim(m, name, self.id, place)?;
            }
            if property == "dynamic" && !std::mem::replace(&mut m.program[slot].dynamic, true) {
                // Removing nothing rebuilds the list of any clauses it has, without their static code.
                m.remove_clauses(slot, |_| false);
            }
        }
        declare_incremental(m, m.strip_module_in(indicators, m.source_module()))
    }

    fn declare_tables(
        &mut self,
        m: &mut Machine,
        predicates: Cell,
        place: &Location,
    ) -> Result<()> {
        for declaration in
            TableDeclaration::read_all(m, m.strip_module_in(predicates, m.source_module()))?
        {
            let slot = ownership::declare(m, declaration.name, place)?;
            if m.program[slot].source.is_none() {
                ownership::claim(m, declaration.name, self.id, place)?;
            }
            declaration.apply(m)?;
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
        if let Some(error) = placement::split_neck(
            m,
            Written {
                source: &place.source,
                read: &read,
            },
        ) {
            diagnose(m, error);
            return Ok(());
        }
        if grammar::is_rule(&m.heap, read.term) {
            let room = m.memory_left();
            read.term = grammar::translate_rule(&mut m.heap, read.term, &mut read.positions, room)?;
        }
        let single_sided = m.single_sided_clause(read.term, &mut read.positions);
        read.term = single_sided.unwrap_or(read.term);
        let unit = self.test_unit.as_deref();
        let clause = unit_tests::kept_clause(m, read.term, &mut read.positions, (id, unit), place)?;
        let (clause, id) = match self.is_submission {
            true => submission::lawful_clause(m, clause, id, place),
            false => (clause, id),
        };
        let mut parts = m.split_clause_in(clause, m.source_module())?;
        parts.is_single_sided |= single_sided.is_some();
        if self.is_submission && submission::is_given(m, parts.functor, place) {
            return Ok(());
        }
        let written = Name::new(parts.functor, parts.head.space);
        let home = self.home_of(m, written, parts.head.qualifiers > 0);
        let is_rule = m
            .heap
            .unpack::<2>(m.strip_module(clause).term, Atom::NECK)
            .is_some();
        let layout = *self.previous.insert(Layout {
            span: place.span,
            is_rule,
        });
        let continued = previous.filter(|&previous| layout.continues(previous));
        if self.latest != Some(home) {
            if m.is_iso(parts.functor) {
                diagnose(
                    m,
                    placement::redefined(m, parts.functor, place.clone(), is_rule, continued),
                );
                return Ok(());
            }
            if let Some(warning) = placement::missing_neck(m, clause, place) {
                diagnose(m, warning);
            }
            self.turn_to(m, home, place)?;
        }
        let name = parts.functor.name;
        if self.is_dry_run {
            // A declaration may call a hook such as `file_search_path/2`, and even then no goal of the
            // program may run. The checker reads only the expansion hooks from the database.
            parts.disable_body(&mut m.heap, matches!(name, TERM_EXPANSION | GOAL_EXPANSION));
        }
        m.add_clause_to(home, &parts, &read.positions, id)?;
        if let Some(warning) =
            continued.and_then(|rule| placement::stray_goal(m.text(name), &read, place, rule))
        {
            diagnose(m, warning);
        } else {
            self.warn_of_singletons(m, &read, place);
        }
        Ok(())
    }

    fn warn_of_singletons(&self, m: &mut Machine, read: &ReadTerm, place: &Location) {
        if read.variables.iter().any(singletons::is_singleton) {
            let source = &place.source;
            let is_fact = Part::body_of(&m.heap, read.term).is_none();
            for warning in singletons::warnings(m, Written { source, read }, is_fact) {
                self.warn(m, warning);
            }
        }
    }

    fn warn(&self, m: &mut Machine, warning: Diagnostic) {
        if !self.muted.contains(&warning.kind()) {
            diagnose(m, warning);
        }
    }

    /// Comes before a clause that is not for the same predicate as the last.
    fn turn_to(&mut self, m: &mut Machine, name: Name, place: &Location) -> Result<()> {
        if let Some(first) = self.first_clauses.get_mut(&name) {
            let slot = m.declare(name)?;
            let may_be_apart = m.program[slot].discontiguous || m.program[slot].multifile;
            // A dry run cannot tell which of the terms between are clauses at all.
            let may_be_apart = may_be_apart
                || self.is_dry_run && hooks(m, m.source_module(), TERM_EXPANSION).next().is_some();
            if let Some(first) = first.take().filter(|_| !may_be_apart) {
                let warning = placement::separated(
                    m,
                    name.functor,
                    self.latest.map(|it| it.functor),
                    place.clone(),
                    first,
                );
                self.warn(m, warning);
            }
        } else {
            ownership::claim(m, name, self.id, place)?;
            self.first_clauses.insert(name, Some(place.clone()));
        }
        self.latest = Some(name);
        Ok(())
    }
}

/// Whether the term is a directive of conditional compilation, which no hook sees.
fn is_keyword(m: &Machine, term: Cell) -> bool {
    let goal = m
        .heap
        .unpack(term, Atom::NECK)
        .and_then(|[goal]| m.heap.functor(goal));
    goal.is_some_and(|goal| Keyword::of(m.text(goal.name), goal.arity()).is_some())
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
    functor.is_some_and(|functor| {
        m.visible_predicate(Name::new(functor, m.source_module()))
            .is_some()
    })
}

fn misplaced(place: Location, fault: &str) -> Diagnostic {
    place.error("conditional_compilation", fault)
}
