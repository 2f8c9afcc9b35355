//! Suspending a call to an incomplete table, and resuming it.
//!
//! Only frames lie between such a call and the driver's clause that will add its result to a table. Both
//! tiers share them, and each point lists its live slots. So suspending copies those slots into one
//! term, and resuming pushes the frames again.
//!
//! Choice points are not copied, apart from those of `catch/3`. So a cut that reaches back past the
//! suspended call is an error: by the time it runs, the alternatives that it should remove have
//! already been tried. A cut level in a frame is detected when suspending. A level that the library
//! passes around as a term is detected when it is used: it carries the computation's *generation*,
//! which every resumption raises.

use super::Machine;
use super::stack::{CutLevel, FrameRef};
use crate::atom::{Atom, Functor};
use crate::code::{Instruction, Kind, PointAddress, PredicateId, Resume, SourceId};
use crate::error::{Result, Throw};
use crate::table::{Continuation, TableId};
use crate::term::Cell;

/// The driver's predicate, whose frame is the outermost of each continuation.
pub(super) const EVALUATE_TABLE: Functor = Functor::known("evaluate_table", 4);

/// A level's term has the generation above this many bits.
const LEVEL_BITS: u32 = 33;

impl Machine {
    /// The current call waits for the table's answers, which will be unified with the arguments of `wanted`.
    pub(super) fn suspend(&mut self, table: TableId, wanted: Cell) -> Result<()> {
        let predicate = self.tables.schedule.table(table).predicate;
        let places = self
            .places_to_suspend()
            .map_err(|action| self.incomplete_table(action, predicate))?;
        let mut terms = vec![wanted];
        for &(point, frame) in &places {
            let slots = resume_of(point).live.iter();
            terms.extend(slots.map(|&slot| self.stack.slot(frame, slot as usize)));
        }
        let terms = self.heap.new_compound(Atom::MINUS, &terms);
        let continuation = Continuation {
            points: places.iter().rev().map(|&(point, _)| point).collect(),
            terms: self.heap.store_with_attributes(terms),
            generation: self.generation(),
        };
        self.tables.schedule.suspend(table, continuation);
        self.after_tables_grew()
    }

    /// The points of the continuation with their frames, innermost first. If it cannot be
    /// suspended, the error is the action to name in the permission error.
    fn places_to_suspend(&self) -> Result<Vec<(PointAddress, FrameRef)>, &'static str> {
        let height = self.tables.schedule.innermost().map_or(0, |it| it.height);
        if self
            .bags
            .last()
            .is_some_and(|(opened, _)| opened.end() > height)
        {
            return Err("aggregate");
        }
        let own_choices = self
            .stack
            .choices()
            .take_while(|choice| choice.end() > height);
        let mut catches = own_choices
            .filter(|&choice| self.is_active_catch(choice))
            .peekable();
        let (mut places, mut point, mut frame) =
            (Vec::new(), self.stack.continuation, self.stack.frame);
        loop {
            while let Some(catch) = catches.next_if(|&catch| self.stack.frame_of(catch) == frame) {
                places.push((self.stack.target(catch), frame));
            }
            places.push((point, frame));
            let site = resume_of(point).site;
            if site.caller == EVALUATE_TABLE && site.source == SourceId::LIBRARY {
                break;
            }
            (point, frame) = self.stack.caller_of(frame);
        }
        // A catch is left over only if a detour for woken goals has replaced the frame that it was
        // in.
        let obstacle = catches.next().map(|_| "wake");
        let obstacle = obstacle.or_else(|| {
            places
                .iter()
                .find_map(|&(point, _)| obstacle_at(resume_of(point)))
        });
        obstacle.map_or(Ok(places), Err)
    }

    /// Puts the consumer's frames back on the stack. Returns the holder to unify answers with.
    pub(super) fn restore_consumer(&mut self, table: TableId, consumer: usize) -> Cell {
        let continuation = self.tables.schedule.resume(table, consumer);
        let (points, terms) = (
            continuation.points.clone(),
            self.heap.load(&continuation.terms),
        );
        // Each slot gets a reference to its value's cell, not the value. Some slots are loaded with
        // `LoadVariable`, which needs a reference, and the others accept one.
        let mut places = self.heap.places(terms).rev();
        for &point in points.iter() {
            let (resume, is_catch) = (
                resume_of(point),
                matches!(point.get().kind, Kind::Branch(_)),
            );
            if !is_catch {
                self.stack.push_frame(resume.frame_size());
                self.stack.continuation = point;
            }
            for (&slot, place) in resume.live.iter().rev().zip(&mut places) {
                self.stack.set_slot(self.stack.frame, slot as usize, place);
            }
            if is_catch {
                self.push_choice(point.get(), Cell::NIL, 0, 0);
                self.enter_catch();
            }
        }
        self.heap.arguments(terms)[0]
    }

    #[inline]
    fn generation(&self) -> usize {
        self.tables
            .schedule
            .innermost()
            .map_or(0, |it| it.generation)
    }

    /// The level as a term for the library to keep.
    #[inline]
    pub fn level_term(&self, level: CutLevel) -> Cell {
        Cell::long_count((self.generation() as u64) << LEVEL_BITS | level.term().as_long_count())
    }

    /// The inverse of [`Self::level_term`], unless the computation has been suspended since.
    #[inline]
    pub fn level_of(&mut self, term: Cell) -> Result<CutLevel> {
        match self.current_level(term) {
            Some(level) => Ok(level),
            None => {
                let awaited = self.tables.schedule.innermost().map(|it| it.awaited);
                Err(self.incomplete_table("prune", awaited.unwrap_or_default()))
            }
        }
    }

    /// As [`Self::level_of`], for a catch that is being left. If it has been restored, it is the innermost.
    #[inline]
    pub fn level_of_catch(&self, term: Cell) -> CutLevel {
        self.current_level(term).unwrap_or_else(|| {
            let innermost = self
                .stack
                .choices()
                .find(|&choice| self.is_active_catch(choice));
            innermost.expect("resuming restores every catch").level()
        })
    }

    #[inline]
    fn current_level(&self, term: Cell) -> Option<CutLevel> {
        let level = term.as_long_count() ^ (self.generation() as u64) << LEVEL_BITS;
        (level >> LEVEL_BITS == 0).then(|| CutLevel::from_term(Cell::long_count(level)))
    }

    #[cold]
    pub(super) fn incomplete_table(
        &mut self,
        action: &'static str,
        predicate: PredicateId,
    ) -> Throw {
        self.protected(
            action,
            "incomplete_table",
            self.program.full_name(predicate),
        )
    }
}

fn resume_of<'a>(point: PointAddress) -> &'a Resume {
    point
        .get()
        .resume()
        .expect("an incomplete table is called from inside the driver")
}

/// Why the clause cannot go on from here in a copy of its frame, if it cannot.
fn obstacle_at(resume: &Resume) -> Option<&'static str> {
    const NB_SETARG: Functor = Functor::known("nb_setarg", 3);
    if resume.spilled.is_some() {
        return Some("wake");
    }
    let mut levels = Vec::new();
    for (label, step) in resume.code.get().steps.iter().enumerate() {
        match step.instruction {
            Instruction::EntryLevel(register) | Instruction::Level(register) => {
                levels.push(register)
            }
            Instruction::Save { register, slot }
                if levels.contains(&register) && resume.live.contains(&(slot as u32)) =>
            {
                return Some("prune");
            }
            // A later `nb_setarg/3` is counting or collecting solutions. It would update the copy
            // of its term, and the original would miss them.
            _ if label >= resume.step && step.site.goal == NB_SETARG => return Some("aggregate"),
            _ => {}
        }
    }
    None
}
