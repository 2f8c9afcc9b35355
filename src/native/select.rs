//! Choosing clauses: [`Procedure::candidates`] as a tree of tests, and the clauses at its leaves.
//!
//! At each leaf the set of candidates is a constant. Every clause is emitted once, in order, after
//! all the leaves and failed clauses that lead to it. Branches of the tree that the interpreter has
//! never taken are left out, and go back to it.

use std::cmp::Ordering::{Equal, Greater, Less};

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::emitter::Field;
use super::exits::Transfer;
use super::facts;
use super::generator::Generator;
use super::generator::Lazy;
use super::state::{Path, State, Term};
use super::status::Reason;
use crate::code::{ClauseSet, Code, Column, Operand, Point, Procedure, Profile, Register};
use crate::term::{Cell, Tag, Terms};

/// A pseudo-register for the candidates that remain after a clause. Keeping them in a register lets
/// `join` merge them like any term.
const REST: Register = Register::MAX;
const MAX_LEAVES: usize = 200;
/// In a predicate with at most this many clauses, even one that has never run is compiled, because
/// it is probably the base case of a recursion.
const FEW_CLAUSES: usize = 4;
/// Once a function has this many instructions, the remaining clauses become functions of their own.
const CROWDED: usize = 1500;

/// One way into a clause.
struct Arrival {
    path: Path,
    rest: ClauseSet,
    /// Whether the clause's guard has been found true.
    is_proven: bool,
}

/// How far down the tree a path is.
#[derive(Clone, Copy)]
struct Progress {
    candidates: ClauseSet,
    /// The columns before this one have been dealt with.
    column: usize,
    has_switched: bool,
    /// The clauses whose guards have been dealt with, and those of them that are true.
    examined: ClauseSet,
    proven: ClauseSet,
}

struct Selection<'a> {
    procedure: &'a Procedure,
    arrivals: Vec<Vec<Arrival>>,
    leaves: usize,
    /// Where to go with a call that has no leaf.
    surprise: Option<Block>,
    entry: State,
    arguments: Vec<Value>,
}

impl<'a> Generator<'a, '_> {
    pub fn select(&mut self, procedure: &'a Procedure, arguments: &[Value]) {
        if facts::is_table(procedure) {
            let surprise = self.surprise(procedure, arguments);
            return self.call_table(procedure, arguments, surprise);
        }
        let arrivals = procedure.clauses.iter().map(|_| Vec::new()).collect();
        let mut selection = Selection {
            procedure,
            arrivals,
            leaves: 0,
            surprise: None,
            entry: self.state.clone(),
            arguments: arguments.to_vec(),
        };
        self.decide(
            &mut selection,
            Progress {
                candidates: procedure.all,
                column: 0,
                has_switched: false,
                examined: ClauseSet::EMPTY,
                proven: ClauseSet::EMPTY,
            },
        );
        for clause in 0..procedure.clauses.len() {
            self.candidate(&mut selection, clause);
        }
    }

    fn decide(&mut self, selection: &mut Selection<'a>, mut progress: Progress) {
        let (procedure, candidates) = (selection.procedure, progress.candidates);
        if !candidates.has_several() {
            return self.leaf(selection, progress);
        }
        // If every candidate but the last commits, no choice point can be left, whichever are
        // tried. Further tests are then optional: they affect only speed.

        let is_optional = candidates
            .without_last()
            .iter()
            .all(|clause| procedure.clauses[clause].commits);
        let is_worthwhile = !progress.has_switched || candidates.len() > 3;
        while let Some(column) = procedure.columns.get(progress.column) {
            progress.column += 1;
            let splits = column
                .by_key
                .values()
                .chain([&column.open])
                .any(|&some| ![ClauseSet::EMPTY, candidates].contains(&(some & candidates)));
            let is_wanted =
                !is_optional || (is_worthwhile && self.expects(&column.profile, Profile::BOUND));
            if splits && is_wanted {
                return self.switch_on(selection, column, progress, is_optional);
            }
        }
        match ((candidates & procedure.guarded) - progress.examined).split_first() {
            Some((clause, _)) if !is_optional => self.test_guard(selection, clause, progress),
            _ => self.leaf(selection, progress),
        }
    }

    /// Whether to make code for an event.
    pub fn expects(&self, profile: &Profile, event: u8) -> bool {
        profile.has(event) || !self.m.tiers.speculates(self.origin)
    }

    fn switch_on(
        &mut self,
        selection: &mut Selection<'a>,
        column: &Column,
        progress: Progress,
        is_optional: bool,
    ) {
        if selection.leaves >= MAX_LEAVES {
            return self.give_up(selection);
        }
        if let Term::Constant(key) | Term::Compound(_, key) = self.register(column.argument) {
            let candidates = progress.candidates & column.candidates(key);
            return self.decide(
                selection,
                Progress {
                    candidates,
                    ..progress
                },
            );
        }
        let (cell, unbound) = self.split_expecting(
            self.register(column.argument),
            !self.expects(&column.profile, Profile::UNBOUND),
        );
        if self.expects(&column.profile, Profile::BOUND) {
            self.switch_on_key(
                selection,
                column,
                cell,
                Progress {
                    has_switched: true,
                    ..progress
                },
            );
        } else {
            self.give_up(selection);
        }
        if let Some(unbound) = unbound {
            self.resume(unbound);
            if is_optional || self.expects(&column.profile, Profile::UNBOUND) {
                self.decide(selection, progress)
            } else {
                self.give_up(selection)
            }
        }
    }

    fn switch_on_key(
        &mut self,
        selection: &mut Selection<'a>,
        column: &Column,
        cell: Value,
        progress: Progress,
    ) {
        let open = column.open & progress.candidates;
        let mut cases: Vec<(Cell, ClauseSet, Path)> = Vec::new();
        for (&key, &clauses) in &column.by_key {
            if clauses & progress.candidates != open {
                cases.push((key, clauses & progress.candidates, self.fork()));
            }
        }
        cases.sort_by_key(|case| case.0.bits());
        let other = self.fork();
        let keys_where = |wanted: fn(Cell) -> bool| -> Vec<(Cell, Block)> {
            cases
                .iter()
                .filter(|case| wanted(case.0))
                .map(|case| (case.0, case.2.block))
                .collect()
        };
        let (constants, functors) = (
            keys_where(Cell::is_constant),
            keys_where(|key| is_compound(key) && key != Terms::LIST_KEY),
        );
        for (key, block) in keys_where(|key| key == Terms::LIST_KEY || !key.is_immediate()) {
            let is_other = self.emit.lacks_tag(
                cell,
                if key == Terms::LIST_KEY {
                    Tag::List
                } else {
                    key.tag()
                },
            );
            self.emit.leave_unless(is_other, block);
        }
        if !functors.is_empty() {
            let (is_other, not_structure) =
                (self.emit.lacks_tag(cell, Tag::Structure), self.emit.block());
            self.emit.leave_if(is_other, not_structure);
            let functor = self.functor_of(cell);
            self.emit.switch(functor, &functors, other.block);
            self.emit.enter(not_structure);
        }
        if constants.is_empty() {
            self.emit.jump(other.block, &[])
        } else {
            self.emit.switch(cell, &constants, other.block)
        }

        for (key, candidates, path) in cases {
            self.resume(path);
            if key.is_immediate() {
                self.learn(
                    self.register(column.argument),
                    if is_compound(key) {
                        Term::Compound(cell, key)
                    } else {
                        Term::Constant(key)
                    },
                );
            }
            self.decide(
                selection,
                Progress {
                    candidates,
                    ..progress
                },
            );
        }
        self.resume(other);
        self.decide(
            selection,
            Progress {
                candidates: open,
                ..progress
            },
        );
    }

    /// One comparison settles every guard with the same operands, in either order.
    fn test_guard(&mut self, selection: &mut Selection<'a>, clause: usize, progress: Progress) {
        let procedure = selection.procedure;
        let (Some(guard), true) = (
            procedure.clauses[clause].guard,
            selection.leaves < MAX_LEAVES,
        ) else {
            return self.give_up(selection);
        };
        let those_that = |order, wanted: fn(Option<bool>) -> bool| -> ClauseSet {
            let verdict = |other: usize| {
                procedure.clauses[other]
                    .guard?
                    .holds_given(guard.operands, order)
            };
            (progress.candidates & procedure.guarded)
                .iter()
                .filter(|&other| wanted(verdict(other)))
                .collect()
        };
        let settled = those_that(Equal, |verdict| verdict.is_some());
        let [less, equal, greater] =
            [Less, Equal, Greater].map(|order| those_that(order, |verdict| verdict == Some(true)));
        let progress = Progress {
            examined: progress.examined | settled,
            ..progress
        };

        let undecided = self.fork();
        let [left, right] = guard
            .operands
            .map(|operand| self.guard_operand(operand, undecided.block));
        let mut branches = Vec::new();
        let tests = match () {
            () if equal == greater => vec![(IntCC::SignedLessThan, less)],
            () if less == greater => vec![(IntCC::Equal, equal)],
            () if less == equal => vec![(IntCC::SignedLessThanOrEqual, less)],
            () => vec![(IntCC::SignedLessThan, less), (IntCC::Equal, equal)],
        };
        for (condition, proven) in tests {
            let (holds, path) = (self.emit.ins().icmp(condition, left, right), self.fork());
            self.emit.leave_if(holds, path.block);
            branches.push((path, proven));
        }
        branches.push((self.suspend(), greater));
        for (path, proven) in branches {
            self.resume(path);
            self.decide(
                selection,
                Progress {
                    candidates: progress.candidates - (settled - proven),
                    proven: progress.proven | proven,
                    ..progress
                },
            );
        }
        self.resume(undecided);
        if self.expects(&procedure.clauses[clause].profile, Profile::UNDECIDED) {
            self.decide(selection, progress)
        } else {
            self.give_up(selection)
        }
    }

    /// The operand's cell. Goes to `otherwise` unless it is a small integer.
    fn guard_operand(&mut self, operand: Operand, otherwise: Block) -> Value {
        let term = match operand {
            Operand::Integer(cell) => Term::Constant(cell),
            Operand::Argument(argument) => self.register(argument),
            Operand::Inside {
                argument,
                key,
                index,
            } => {
                let outer = self.expect_key(self.register(argument), key, otherwise);
                Term::Any(self.argument_of(outer, key, index))
            }
        };
        self.expect_integer(term, otherwise)
    }

    fn leaf(&mut self, selection: &mut Selection<'a>, progress: Progress) {
        selection.leaves += 1;
        let clauses = &selection.procedure.clauses;
        match progress.candidates.split_first() {
            Some((first, _))
                if clauses.len() > FEW_CLAUSES
                    && !self.expects(&clauses[first].steps[0].profile, Profile::RUN) =>
            {
                self.give_up(selection);
            }
            Some((first, rest))
                if !rest.is_empty()
                    && !clauses[first].commits
                    && !self.expects(&clauses[first].profile, Profile::CONTESTED) =>
            {
                self.give_up(selection);
            }
            _ => self.arrive(selection, progress.candidates, progress.proven),
        }
    }

    fn arrive(&mut self, selection: &mut Selection<'a>, candidates: ClauseSet, proven: ClauseSet) {
        match candidates.split_first() {
            Some((first, rest)) => selection.arrivals[first].push(Arrival {
                path: self.suspend(),
                rest,
                is_proven: proven.contains(first),
            }),
            None => {
                let backtrack = self.backtrack();
                self.emit.jump(backtrack, &[]);
            }
        }
    }

    fn give_up(&mut self, selection: &mut Selection<'a>) {
        let here = self.suspend();
        let surprise = *selection.surprise.get_or_insert_with(|| {
            self.state = selection.entry.clone();
            self.surprise(selection.procedure, &selection.arguments)
        });
        self.resume(here);
        self.emit.jump(surprise, &[]);
    }

    /// A block that leaves the whole call to the interpreter, which will count the inference itself.
    fn surprise(&mut self, procedure: &Procedure, arguments: &[Value]) -> Block {
        let (here, block) = (self.emit.current(), self.emit.cold_block());
        self.emit.enter(block);
        let fuel = self.emit.get(Field::FUEL);
        let fuel = self.emit.add(fuel, 1);
        self.emit.set(Field::FUEL, fuel);
        let exit = self.leaving(Transfer::Call(procedure, arguments), Reason::Call);
        self.emit.jump(exit, &[]);
        self.emit.enter(here);
        block
    }

    fn chosen_clause(&mut self, code: &'a Code, is_proven: bool) {
        if self.emit.size() < CROWDED {
            return self.clause(code, 0, Term::NewestChoice, is_proven);
        }
        let level = self.choice();
        self.emit.set(Field::CUT_LEVEL, level);
        self.settle();
        let arguments: Vec<Value> = (0..code.arity())
            .map(|index| self.word_of(self.state.registers[&index]))
            .collect();

        let (start, interpreted) = (
            self.emit.address(&code.start),
            self.leaving(
                Transfer::Start(code, &arguments),
                Reason::Clause(code.start.address()),
            ),
        );
        let native = self.emit.load(start, Point::NATIVE_OFFSET as i64);
        self.emit.leave_unless(native, interpreted);
        self.jump_with(native, &arguments);
    }

    fn candidate(&mut self, selection: &mut Selection<'a>, clause: usize) {
        let (procedure, arrivals) = (
            selection.procedure,
            std::mem::take(&mut selection.arrivals[clause]),
        );
        let is_proven = arrivals.iter().all(|arrival| arrival.is_proven);
        let mut possible_rests: Vec<ClauseSet> =
            arrivals.iter().map(|arrival| arrival.rest).collect();
        possible_rests.sort_unstable();
        possible_rests.dedup();
        let with_rest = |mut arrival: Arrival| {
            arrival
                .path
                .state
                .registers
                .insert(REST, Term::Constant(Cell::from_bits(arrival.rest.0)).into());
            arrival.path
        };
        if arrivals.is_empty() {
            return;
        }
        self.join(arrivals.into_iter().map(with_rest).collect());
        let rest = self
            .state
            .registers
            .remove(&REST)
            .map_or(Term::NewestChoice, |held| held.term);
        if possible_rests == [ClauseSet::EMPTY] {
            return self.chosen_clause(&procedure.clauses[clause], is_proven);
        }

        let (rest, rollback) = (self.cell_of(rest), self.rollback_here());
        self.lazy = Some(Lazy {
            procedure,
            rollback,
            rest,
            possible_rests,
        });
        self.state.is_lazy = true;
        self.chosen_clause(&procedure.clauses[clause], is_proven);
        let Some(Lazy {
            rollback,
            possible_rests,
            ..
        }) = self.lazy.take()
        else {
            return;
        };
        let failures = self.roll_back(rollback);
        let (false, Some((&last, others))) = (failures.is_empty(), possible_rests.split_last())
        else {
            return;
        };
        self.join(failures);
        for &candidates in others {
            let (is_these, not_these) = (
                self.emit.is(rest, Cell::from_bits(candidates.0)),
                self.fork(),
            );
            self.emit.leave_unless(is_these, not_these.block);
            self.arrive(selection, candidates, ClauseSet::EMPTY);
            self.resume(not_these);
        }
        self.arrive(selection, last, ClauseSet::EMPTY);
    }
}

fn is_compound(key: Cell) -> bool {
    key.tag() == Tag::Atom && key.to_functor().arity() > 0
}
