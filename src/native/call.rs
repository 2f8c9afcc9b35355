//! Calls: a jump through the table of entries, a loop, or the callee's code in line.
//!
//! Inlining changes nothing in the machine. The caller still fills its frame and sets the continuation,
//! and the callee still burns fuel. So a side exit in the callee is like any other, and needs no
//! undoing. What it saves is two indirect jumps, and finding out again what is known about the arguments.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, Value};

use super::emitter::{Field, WORD};
use super::facts;
use super::generator::{Generator, Loop, Walk};
use super::state::Held;
use crate::code::{Code, Instruction, Kind, Pattern, Point, PredicateId, Procedure, Profile};

/// Inlining stops at a callee of this size, a function of this size, or this depth. Past these it
/// costs more in compiling than it saves in a second's run.
const MAX_STEPS: usize = 24;
const MAX_INSTRUCTIONS: usize = 300;
const MAX_DEPTH: usize = 4;

impl<'a> Generator<'a, '_> {
    pub fn call(
        &mut self,
        walk: &mut Walk<'a>,
        callee: PredicateId,
        arguments: &[Pattern],
        resume: Option<usize>,
    ) {
        self.settle();
        let arguments: Vec<Held> = (arguments.iter())
            .map(|pattern| self.build_held(pattern))
            .collect();
        let words: Vec<Value> = arguments.iter().map(|&held| self.word_of(held)).collect();
        let resume = resume.map(|resume| &walk.code.points[resume]);
        self.set_continuation(walk, resume);
        self.end_slice_if_full();
        // If the predicate is redefined meanwhile, the loop finds its fuel gone and leaves the call to the run loop.
        if let Some(header) = self.loop_of(callee, resume.is_none()) {
            let state = [self.heap_top(), self.state.heap_base, self.state.frame];
            return self.emit.jump(header, &[&state[..], &words].concat());
        }
        let Some(procedure) = self
            .m
            .tiers
            .procedure(callee)
            .filter(|&procedure| self.is_worth_inlining(procedure))
        else {
            return self.call_by_entry(callee, &words);
        };

        // The inlined code is right only while the callee has this definition. It can be redefined,
        // and clones share the code but not their definitions, so every call checks.
        let (entered, expected) = (self.emit.get(Field::ENTERED), procedure.entry.address());
        let entered = self.emit.load(entered, callee.0 as i64 * WORD);
        let is_other = self
            .emit
            .compare(IntCC::NotEqual, entered, expected.word().bits() as i64);
        if let Kind::Entry(owner) = &procedure.entry.kind {
            self.assembly.inlined.push(owner.weak());
        }
        let other = self.fork();
        self.emit.chill(other.block);
        self.emit.leave_if(is_other, other.block);
        let same = self.suspend();
        self.resume(other);
        self.call_by_entry(callee, &words);

        self.resume(same);
        let known = arguments
            .iter()
            .zip(&words)
            .map(|(held, &word)| held.stored_as(word));
        self.state.registers = known.enumerate().collect();
        self.inline(procedure, &words, resume);
    }

    fn set_continuation(&mut self, walk: &mut Walk, resume: Option<&Point>) {
        let continuation = resume
            .map(|resume| self.emit.address(resume))
            .or(walk.continuation.take());
        continuation.inspect(|&continuation| self.emit.set(Field::CONTINUATION, continuation));
        let site = &walk.step().site;
        if resume.is_none() && site.is_worth_recording() {
            let continuation = continuation.unwrap_or_else(|| self.emit.get(Field::CONTINUATION));
            let site = self.emit.address(site);
            self.emit.set(Field::LAST_SITE, site);
            self.emit.set(Field::LAST_CONTINUATION, continuation);
        }
    }

    fn call_by_entry(&mut self, callee: PredicateId, arguments: &[Value]) {
        let slot = self.emit.constant(callee.0 as i64);
        self.emit.set(Field::CALLEE, slot);
        let entries = self.emit.get(Field::ENTRIES);
        let code = self.emit.load(entries, callee.0 as i64 * WORD);
        self.jump_with(code, arguments);
    }

    /// The header of an enclosing loop that this call can jump to. The loop must be the callee's,
    /// and its returns must lead where this call's should.
    fn loop_of(&self, callee: PredicateId, is_last: bool) -> Option<Block> {
        let depth = self.returns.len();
        let fits = |around: &&Loop| around.depth == 0 || is_last && around.depth == depth;
        (self.loops.iter().filter(fits))
            .find_map(|around| (around.callee == callee).then_some(around.header))
    }

    /// A callee that leaves a choice point would mostly return by way of its retries, which are not in line.
    fn is_worth_inlining(&self, procedure: &Procedure) -> bool {
        let clauses = || procedure.clauses.iter();
        let is_small = || clauses().map(|code| first_stretch(code)).sum::<usize>() <= MAX_STEPS;
        self.m.tiers.speculates(self.origin)
            && self.emit.size() < MAX_INSTRUCTIONS
            && self.inlining.len() < MAX_DEPTH
            && !self.inlining.contains(&procedure.slot)
            && Self::can_enter(procedure)
            && clauses().all(|code| code.commits || !code.profile.has(Profile::CONTESTED))
            && (is_small() || facts::is_table(procedure))
    }

    /// The callee's arguments are in the registers. Goes on to the caller's next steps, if it has any.
    fn inline(&mut self, procedure: &'a Procedure, arguments: &[Value], resume: Option<&'a Point>) {
        let (lazy, loops) = (self.lazy.take(), self.loops.len());
        self.returns.extend(resume.map(|_| Vec::new()));
        self.inlining.push(procedure.slot);
        if is_loop(procedure) {
            self.enter_loop(procedure, arguments);
        } else {
            self.enter(procedure, arguments);
        }
        self.inlining.pop();
        self.loops.truncate(loops);
        if let Some(point) = resume
            && let Some(paths) = self.returns.pop().filter(|paths| !paths.is_empty())
        {
            self.join(paths);
            self.continuation(point);
        }
        self.lazy = lazy;
    }

    /// Ends a clause. An inlined one goes straight on to its caller.
    pub fn proceed(&mut self, continuation: Option<Value>) {
        self.settle();
        self.state.registers.clear();
        let here = self.suspend();
        if let Some(paths) = self.returns.last_mut() {
            return paths.push(here);
        }
        let continuation = continuation.unwrap_or_else(|| self.emit.get(Field::CONTINUATION));
        self.return_to(continuation);
    }
}

fn is_loop(procedure: &Procedure) -> bool {
    (procedure.clauses.iter().flat_map(|code| &code.steps)).any(|step| {
        matches!(step.instruction, Instruction::Call { callee, resume: None, .. } if callee == procedure.slot)
    })
}

/// The size of what has run of a clause before its first call that returns, in steps and cells.
fn first_stretch(code: &Code) -> usize {
    let size = |instruction: &Instruction| match instruction {
        Instruction::Match { pattern, .. } | Instruction::Build { pattern, .. } => {
            1 + pattern.cells() / 2
        }
        Instruction::Call { arguments, .. } => {
            1 + arguments.iter().map(Pattern::cells).sum::<usize>() / 2
        }
        _ => 1,
    };
    (code.steps.iter())
        .filter(|step| step.profile.has(Profile::RUN))
        .map(|step| &step.instruction)
        .take_while(|instruction| {
            !matches!(
                instruction,
                Instruction::Call {
                    resume: Some(_),
                    ..
                }
            )
        })
        .map(size)
        .sum()
}
