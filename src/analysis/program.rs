//! A program as the checker holds it: every clause on the heap at once, as it was written.

use std::cell::OnceCell;
use std::sync::Arc;

use foldhash::HashSet;

use super::hooks::Expansions;
use super::{Found, Part, Written, subterms};
use crate::atom::{Atom, Functor};
use crate::catalogue::Role;
use crate::collections::IndexMap;
use crate::diagnostic::{Location, Source};
use crate::error::{Result, Throw};
use crate::machine::{Machine, Stripped, Unknown};
use crate::platform::Instant;
use crate::program::{Name, Space};
use crate::syntax::grammar::translate_rule;
use crate::syntax::{Bookmark, Dialect, Positions, ReadTerm, Reader, Span, uncapitalised};
use crate::term::{Cell, Heap};

/// A stretch of text that holds one clause or directive, or else a syntax error.
#[derive(Clone)]
pub struct Passage {
    pub source: Arc<Source>,
    pub start: Bookmark,
    pub dialect: Dialect,
    /// The module that was being loaded.
    pub module: Space,
    /// Whether it is between `:- if` and `:- endif`.
    pub is_conditional: bool,
    pub is_bound_by_rules: bool,
}

/// A clause or a directive.
pub struct Clause {
    pub source: Arc<Source>,
    pub read: ReadTerm,
    pub span: Span,
    /// The predicate that the clause belongs to, or `None` for a directive.
    pub predicate: Option<Functor>,
    /// The module of its predicate.
    pub home: Space,
    /// The module in which its goals are looked up.
    pub module: Space,
    /// A grammar rule's head and body are those of its translation.
    pub head: Cell,
    pub body: Cell,
    /// The body as it was written. A fact has none.
    pub goals: Option<Part>,
    /// What [`Meta::goals`](super::Meta::goals) has found there.
    pub(super) walked: OnceCell<Box<[(Part, Found)]>>,
    /// Whether it is inside `:- if`, or a hook may replace it, so that only running the program can tell if it counts.
    pub is_conditional: bool,
    pub is_bound_by_rules: bool,
}

impl Clause {
    /// The most warnings of one kind for a clause, since each takes time in proportion to the clause's
    /// size.
    pub const MAX_WARNINGS: usize = 20;

    /// The full name that a call in this clause has. [`Machine::visible_predicate`] says what it means.
    pub fn callee(&self, part: Part, goal: Functor) -> Name {
        Name::new(goal, part.module.unwrap_or(self.module))
    }

    pub fn written(&self) -> Written<'_> {
        Written {
            source: &self.source,
            read: &self.read,
        }
    }
}

#[derive(Default)]
pub struct Predicate {
    pub clauses: Vec<Clause>,
    /// Whether it may have other clauses than these, because it is dynamic, or one is conditional or could
    /// not be read.
    /// A tabled one counts as open, since its calls do not simply run its clauses.
    /// The predicates of several modules that share a name are lumped together, and count as open too.
    pub is_open: bool,
    /// Where its first clause is.
    pub origin: Option<Location>,
}

impl Predicate {
    /// The clauses, if they are sure to be exactly those that it has when it runs.
    pub fn all_clauses(&self) -> Option<&[Clause]> {
        (!self.is_open && !self.clauses.is_empty()).then_some(&self.clauses)
    }
}

#[derive(Default)]
pub struct Program {
    pub predicates: IndexMap<Functor, Predicate>,
    pub directives: Vec<Clause>,
    /// The names that begin clauses with syntax errors.
    pub damaged: HashSet<String>,
    /// Whether undefined predicates are to be expected: the program defines some in ways that the
    /// checker cannot follow, or has changed the flag `unknown`.
    pub is_open: bool,
    expansions: Expansions,
    deadline: Option<Instant>,
}

impl Program {
    /// The items, as far as the time limit allows. Every pass over the program goes through this.
    pub fn in_time<I: Iterator>(&self, items: I) -> impl Iterator<Item = I::Item> {
        items.take_while(|_| self.deadline.is_none_or(|due| Instant::now() < due))
    }

    /// Every clause, and then every directive.
    pub fn clauses(&self) -> impl Iterator<Item = &Clause> {
        let clauses = self.predicates.values().flat_map(|it| &it.clauses);
        clauses.chain(&self.directives)
    }

    /// Those that have a body, with that body.
    pub fn bodies(&self) -> impl Iterator<Item = (&Clause, Part)> {
        self.in_time(self.clauses().filter_map(|it| Some((it, it.goals?))))
    }

    pub fn defines(&self, predicate: Functor) -> bool {
        self.predicates.contains_key(&predicate)
    }

    /// Whether an expansion hook may remove the calls of this name, or define it.
    pub fn may_expand(&self, goal: Functor) -> bool {
        self.expansions.mentioned.contains(&goal.name)
    }

    /// The names that an expansion hook may declare as operators. They are none unless a hook mentions
    /// `op`, and then those in the hooks and in the terms that they may rewrite.
    pub fn unseen_operators<'m>(&self, m: &'m Machine) -> HashSet<&'m str> {
        let mentioned = &self.expansions.mentioned;
        if !mentioned.iter().any(|&it| m.text(it) == "op") {
            return HashSet::default();
        }
        let rewritten = self.clauses().filter(|it| it.is_conditional);
        let places = rewritten.flat_map(|it| subterms(&m.heap, it.read.term));
        let atoms = places.filter_map(|it| m.heap.atom(it));
        let names = atoms.chain(mentioned.iter().copied());
        let new = names.filter(|&it| !m.dialect.operators.contains(it));
        new.map(|it| m.text(it)).collect()
    }

    /// The predicates whose clauses are all known, with those clauses.
    pub fn closed(&self) -> impl Iterator<Item = (Functor, &[Clause])> {
        self.in_time(self.predicates.iter())
            .filter_map(|(&name, predicate)| Some((name, predicate.all_clauses()?)))
    }

    /// Reads the transcript of a dry run again.
    pub fn read(m: &mut Machine, transcript: Vec<Passage>) -> Result<Self> {
        let expansions = Expansions::of(m);
        let mut program = Self {
            is_open: m.unknown != Unknown::Error || expansions.adds_clauses,
            expansions,
            deadline: m.meter.deadline(),
            ..Self::default()
        };
        for (count, passage) in transcript.into_iter().enumerate() {
            m.poll()?;
            if count * size_of::<Clause>() >= m.memory_left() {
                return Err(Throw::out_of_memory());
            }
            let mut reader = Reader::resume(&passage.source.text, passage.start);
            match reader.read(&mut m.heap, &mut m.atoms, &passage.dialect) {
                Ok(Some(read)) => program.add(m, read, passage),
                Ok(None) => {}
                Err(_) => program.note_damage(
                    &passage.source.text[passage.start.offset..reader.bookmark().offset],
                ),
            }
        }
        for (name, loaded) in m.program.user_predicates() {
            program.predicates.entry(name).or_default().is_open |=
                loaded.dynamic || loaded.multifile || loaded.is_tabled || is_ambiguous(m, name);
        }
        for (name, predicate) in &mut program.predicates {
            predicate.is_open |=
                program.damaged.contains(m.text(name.name)) || program.expansions.adds_clauses;
        }
        Ok(program)
    }

    fn add(&mut self, m: &mut Machine, mut read: ReadTerm, passage: Passage) {
        read.term = m
            .single_sided_clause(read.term, &mut read.positions)
            .unwrap_or(read.term);
        let mut goals = Part::body_of(&m.heap, read.term);
        let term = match goals {
            Some(Part {
                role: Role::Grammar,
                ..
            }) => translate_rule(&mut m.heap, read.term, &mut read.positions, usize::MAX),
            _ => Ok(read.term),
        };
        // The loader has reported what cannot be translated, or cannot be a clause.
        let Ok(context) = term.map(|term| m.strip_module_in(term, passage.module)) else {
            return;
        };
        let [head, body] = match (m.heap.unpack_places(context.term, Atom::NECK), goals) {
            (Some(rule), _) => rule,
            (None, Some(directive)) => [Cell::TRUE, directive.place],
            (None, None) => [context.term, Cell::TRUE],
        };
        let Stripped {
            space: home,
            term: head,
            ..
        } = m.strip_further(context.part(head));
        let predicate = m.heap.functor(head).filter(|&name| !m.is_iso(name));
        if let Some((name, goals)) = predicate.zip(goals.as_mut()) {
            // A unit test with options may be there to see an error raised.
            goals.is_caught = (m.text(name.name), name.arity()) == ("test", 2)
                && m.own_predicate(Name::new(name, home)).is_none();
        }
        let Passage {
            source,
            is_conditional,
            is_bound_by_rules,
            ..
        } = passage;
        let is_conditional = is_conditional || self.expansions.may_rewrite(&m.heap, read.term);
        let mut clause = Clause {
            home,
            module: context.space,
            span: read.positions.get(read.term).unwrap_or_default(),
            source,
            read,
            predicate,
            head,
            body,
            goals,
            walked: OnceCell::new(),
            is_conditional,
            is_bound_by_rules,
        };
        match predicate {
            Some(name) => {
                let predicate = self.predicates.entry(name).or_default();
                predicate
                    .origin
                    .get_or_insert_with(|| clause.written().locate(head));
                if goals.is_none() {
                    // No warning points inside a fact, and there may be millions of them.
                    clause.read.positions = Positions::default();
                }
                predicate.is_open |= is_conditional;
                predicate.clauses.push(clause);
            }
            None if head == Cell::TRUE => self.directives.push(clause),
            None => {}
        }
    }

    /// Guesses which predicates a text with a syntax error was meant to define: the names that start
    /// its least indented lines.
    fn note_damage(&mut self, text: &str) {
        let lines = text
            .lines()
            .filter(|line| !line.trim_start().starts_with('%') && !line.trim().is_empty());
        let mut margin = usize::MAX;
        for line in lines {
            let code = line.trim_start();
            margin = margin.min(line.len() - code.len());
            if line.len() - code.len() == margin {
                let mut words = code.split(|it: char| !it.is_alphanumeric() && it != '_');
                self.damaged.extend(words.next().map(uncapitalised));
                self.is_open |= code.starts_with(":-");
            }
        }
    }
}

/// Whether the functor means different predicates in different modules.
fn is_ambiguous(m: &Machine, functor: Functor) -> bool {
    let is_provided = m.library().provides(m.text(functor.name), functor.arity());
    m.predicates_named(functor).nth(1).is_some()
        || is_provided && m.user_predicate(functor).is_none()
}

/// Whether the two cannot unify, because their principal functors differ in some argument.
pub fn clash(heap: &Heap, head: Cell, goal: Cell) -> bool {
    let keys = |term| {
        heap.arguments(term)
            .iter()
            .map(|&argument| heap.terms().key(argument))
    };
    keys(head)
        .zip(keys(goal))
        .any(|pair| matches!(pair, (Some(left), Some(right)) if left != right))
}
