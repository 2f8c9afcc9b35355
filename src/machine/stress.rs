//! Stress mode: makes the rare events of a long run happen all the time, so that a short test meets them.
//!
//! Points are compiled after a few visits, native code takes side exits for no reason, the stacks
//! seem full at awkward moments, words that nobody may read are poisoned, and the
//! [verifier](super::verify) runs. None of this may change an answer. The choices come from a fixed
//! seed, so a failure can be repeated.

use super::{Machine, Memory, Next};
use crate::term::{Cell, Stack};

/// No term, no point and no offset: whatever uses it fails an index check or the verifier.
pub const POISON: Cell = Cell::from_bits(0x7EAD_DEAD_DEAD_DEAC);
const CANARY: Cell = Cell::from_bits(0x7A11_7A11_7A11_7A14);
/// How many words the verifier may visit for each exit or safepoint, which keeps a test linear.
const CREDIT_PER_VISIT: usize = 400;

#[derive(Clone, Default)]
pub struct Stress {
    pub is_on: bool,
    /// Native code counts this down at some steps, and takes a side exit when it is no longer positive.
    pub countdown: i64,
    seed: u64,
    credit: usize,
}

impl Stress {
    /// A number below `sides`.
    pub fn roll(&mut self, sides: usize) -> usize {
        self.seed = self.seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.seed ^ self.seed >> 31).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        (mixed >> 33) as usize % sides
    }
}

impl Machine {
    /// Whether enough credit has built up for a walk over the heap and the stacks. If so, the cost
    /// of the walk is deducted.
    pub(super) fn can_afford_a_walk(&mut self) -> bool {
        let size = self.heap.top() + self.heap.trail.len() + self.stack.top();
        let credit = &mut self.tiers.stress.credit;
        *credit += CREDIT_PER_VISIT;
        credit
            .checked_sub(size)
            .map(|left| *credit = left)
            .is_some()
    }

    /// Native code is about to make the transfer `next`.
    #[cold]
    pub(super) fn stress_entry(&mut self, next: Next) {
        let stress = &mut self.tiers.stress;
        if stress.countdown <= 0 {
            let longest = 4 << stress.roll(8);
            stress.countdown = 1 + stress.roll(longest) as i64;
        }
        let (limit, top) = match stress.roll(16) {
            0 | 1 => (Some(&mut self.memory.heap_limit), self.heap.top()),
            2 => (Some(&mut self.memory.stack_limit), self.stack.top()),
            _ => (None, 0),
        };
        if let Some(limit) = limit {
            *limit = Cell::reference(limit.position().min(top + stress.roll(48)));
        }

        let arity = self.live_arguments(next).unwrap_or(0);
        let dead_arguments = self.arguments[arity..].iter_mut().take(8);
        let free_words = self.stack.top();
        let free_words = self.stack.words[free_words..].iter_mut().take(64);
        (dead_arguments.chain(free_words))
            .chain(self.registers.iter_mut().take(64))
            .for_each(|word| *word = POISON);
        let end = self.stack.top().max(self.memory.stack_limit.position()) + Memory::SLACK;
        plant_canary(&mut self.stack.words, end);
        self.plant_canaries();
    }

    /// Native code has returned, at a transfer or else in the middle of a clause.
    #[cold]
    pub(super) fn stress_exit(&mut self, next: Option<Next>) {
        self.check_canaries();
        if self.can_afford_a_walk() {
            self.verify(next.and_then(|next| self.live_arguments(next)));
        }
    }

    /// How many arguments the transfer passes. `None` for backtracking, where the current frames
    /// are dead too.
    fn live_arguments(&self, next: Next) -> Option<usize> {
        match next {
            Next::Call(callee) => Some(self.program.name(callee).0.arity()),
            Next::Start(start) => start.get().code().map(|code| code.arity()),
            Next::Return => Some(0),
            Next::Backtrack => None,
        }
    }

    /// Marks the end of the room that native code has been promised on the heap and the trail. A
    /// builtin may move either, so this is done again after each.
    pub fn plant_canaries(&mut self) {
        let end = self.heap.top().max(self.memory.heap_limit.position()) + Memory::SLACK;
        plant_canary(&mut self.heap.cells, end);
        plant_canary(&mut self.heap.trail, usize::MAX);
    }

    pub fn check_canaries(&self) {
        let stacks = [
            ("heap", &self.heap.cells),
            ("trail", &self.heap.trail),
            ("local stack", &self.stack.words),
        ];
        for (name, words) in stacks {
            assert!(
                words.is_canary_alive(),
                "native code has overrun the {name}"
            );
        }
    }
}

fn plant_canary(words: &mut Stack, end: usize) {
    words.plant_canary(end.min(words.capacity()) - 1, CANARY);
}
