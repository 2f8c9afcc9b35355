//! Putting a query's goal and parameters on the heap, and taking its answers off again.

use std::sync::Arc;

use super::answer::position_of;
use super::proving::export_proof;
use super::residue::is_command;
use super::run::{Run, room_for_host};
use super::term::{Export, Import};
use super::{Answer, Error, Proof, Term, View};
use crate::atom::{Atom, Functor};
use crate::diagnostic::Source;
use crate::explain::explain_syntax;
use crate::machine::Machine;
use crate::program::Space;
use crate::syntax::read_query;
use crate::term::Cell;

pub struct Question {
    /// The text, which is empty if the goal is given as a term.
    pub source: Arc<Source>,
    pub goal: Option<Term>,
    pub parameters: Vec<(String, Term)>,
    pub wants_proof: bool,
}

/// A question that the machine has begun on. It [keeps](Machine::kept) a cell for each of `names`,
/// then one for each of `known`, and last the proof or else the goals that an answer leaves waiting.
pub struct Asked {
    /// Those of the query's variables, sorted.
    names: Arc<[String]>,
    /// The large ground parts of the parameters. Answers share these, instead of copying them back.
    known: Vec<Term>,
}

/// A goal and its variables, with their names.
type Read = (Cell, Vec<(String, Cell)>);

impl Question {
    pub fn ask(&self, run: &mut Run) -> Result<Asked, Error> {
        let read = match self.goal {
            Some(_) => None,
            None => Some(read_text(run)?),
        };
        if let Some((goal, _)) = read {
            run.settings
                .take_if(|_| is_command(&run.engine.machine, goal));
        }
        let asked = run.timed(|m| self.start(m, read));
        asked.map_err(|error| run.heeded(error))
    }

    fn start(&self, m: &mut Machine, read: Option<Read>) -> Result<Asked, Error> {
        let mut import = Import::heeding(&m.meter.alarm);
        import.ground_parts = Some(Vec::new());
        let (goal, mut variables) = match (&self.goal, read) {
            (Some(goal), _) => {
                let room = room_for_host(m);
                let cell = import.term(&mut m.heap, &mut m.atoms, goal, room)?;
                (cell, open_arguments(goal, m.heap.arguments(cell)))
            }
            (None, read) => read.expect("a question has a goal or a text"),
        };
        variables.sort_unstable_by(|left, right| left.0.cmp(&right.0));
        let mut kept = Vec::from_iter(variables.iter().map(|&(_, cell)| cell));
        let names: Arc<[String]> = variables.into_iter().map(|(name, _)| name).collect();
        let mut fits = true;
        for (name, value) in &self.parameters {
            let variable = kept[position_of(&names, name)?];
            let room = room_for_host(m);
            let value = import.term(&mut m.heap, &mut m.atoms, value, room)?;
            fits &= m.heap.unify(variable, value);
        }
        let (places, known): (Vec<Cell>, _) = import.ground_parts.into_iter().flatten().unzip();
        kept.extend(places);
        let goal = if fits { goal } else { Atom::FAIL.into() };
        let last = m.heap.new_variable();
        kept.push(last);
        if self.wants_proof {
            let prove = m
                .heap
                .new_compound(m.atoms.intern("prove_query"), &[goal, last]);
            let kept = m.heap.new_compound(Atom::TRUE, &kept);
            m.start(prove, kept, Space::Library);
        } else {
            let kept = m.heap.new_compound(Atom::TRUE, &kept);
            m.start(goal, kept, Space::User);
        }
        Ok(Asked { names, known })
    }
}

fn read_text(run: &mut Run) -> Result<Read, Error> {
    let (m, text) = (&mut *run.engine.machine, &run.origin.source.text);
    let read = read_query(text, &mut m.heap, &mut m.atoms, &m.dialect);
    let read = read.map_err(|error| Error::Syntax(explain_syntax(error, &run.origin)))?;
    m.adopt_operators_of(&read);
    run.origin.span = read.positions.get(read.term).unwrap_or_default();
    let variables = read.variables.into_iter().map(|it| (it.name, it.cell));
    Ok((read.term, variables.collect()))
}

/// The arguments that an answer can say something about, named for their positions.
fn open_arguments(goal: &Term, cells: &[Cell]) -> Vec<(String, Cell)> {
    let View::Compound(_, arguments) = goal.view() else {
        return Vec::new();
    };
    let open = (1..)
        .zip(arguments)
        .zip(cells)
        .filter(|((_, it), _)| !it.is_ground());
    open.map(|((position, _), &cell)| (format!("A{position}"), cell))
        .collect()
}

impl Asked {
    pub fn next_answer(&self, run: &mut Run) -> Result<Option<Answer>, Error> {
        const ANSWER_GOALS: Functor = Functor::known("answer_goals", 1);
        if !run.step()? {
            return Ok(None);
        }
        let m = run.machine();
        if m.heap.may_have_attributes && !m.heap.attributed_variables(m.kept()).is_empty() {
            m.extend_answer(ANSWER_GOALS);
            run.step()?;
        }
        let notation = run.engine.notation.get(&run.engine.machine);
        let answer = run.timed(|m| {
            let kept = m.heap.arguments(m.kept());
            let (values, (goals, _)) = (
                &kept[..self.names.len()],
                m.heap.list_elements(kept[kept.len() - 1]),
            );
            Answer::export(self.export(m), self.names.clone(), values, &goals, notation)
        });
        answer.map(Some).map_err(|unfit| run.heeded(unfit.into()))
    }

    /// For a question that [wants one](Question::wants_proof).
    pub fn next_proof(&self, run: &mut Run) -> Result<Option<Proof>, Error> {
        if !run.step()? {
            return Ok(None);
        }
        let notation = run.engine.notation.get(&run.engine.machine);
        let proof = run.timed(|m| {
            let kept = m.heap.arguments(m.kept());
            let named = kept
                .iter()
                .copied()
                .zip(self.names.iter().map(String::as_str));
            export_proof(
                m,
                self.export(m),
                kept[kept.len() - 1],
                &Vec::from_iter(named),
                &notation,
            )
        });
        proof.map(Some).map_err(|unfit| run.heeded(unfit.into()))
    }

    /// For copying out the answer that the machine has just found.
    fn export<'engine>(&self, m: &'engine Machine) -> Export<'engine> {
        let export = Export::new(&m.heap, &m.atoms, room_for_host(m)).heeding(&m.meter.alarm);
        if self.known.is_empty() || may_change_terms(m) {
            return export;
        }
        let places = &m.heap.arguments(m.kept())[self.names.len()..];
        export.knowing(places.iter().copied().zip(self.known.iter().cloned()))
    }
}

/// Whether the program has ever named a predicate that can change a ground term in place.
fn may_change_terms(m: &Machine) -> bool {
    #[rustfmt::skip]
    const DESTRUCTIVE: &[(&str, usize)] = &[
        ("setarg", 3), ("setarg", 4), ("nb_setarg", 3), ("nb_linkarg", 3), ("g_link", 2),
        ("sort", 1), ("msort", 1), ("keysort", 1), ("add_nb_set", 2), ("add_nb_set", 3),
        ("ht_put", 3), ("ht_put", 5), ("ht_put_new", 3), ("ht_update", 4), ("ht_del", 3),
    ];
    DESTRUCTIVE.iter().any(|&(name, arity)| {
        (m.atoms.find(name)).is_some_and(|name| m.program.mentions(Functor::new(name, arity)))
    })
}
