//! The points for a call in the middle of a clause that the compiler could not foresee.
//!
//! Binding an attributed variable wakes goals, and any step that unifies may do that. Preparing every
//! such step would slow all programs, so a [`Detour`] is worked out only where it happens.

use fixedbitset::FixedBitSet;

use crate::code::bytecode::Detour;
use crate::code::{Code, Instruction, Kind, Label, Point, Resume};

/// What will still be read from some step on.
#[derive(Clone)]
struct Live {
    registers: FixedBitSet,
    slots: FixedBitSet,
}

pub fn detour(code: &Code, step: Label) -> Detour {
    let Kind::Start(owner) = &code.start.kind else {
        unreachable!("a clause's start names the clause")
    };
    let live = live_at(code, step);
    let spilled: Box<[_]> = live.registers.ones().collect();
    let extra_slots = code.frame_size..code.frame_size + spilled.len();
    // The steps of a head have no line to report.
    let sites = [step - 1, step].map(|label| code.steps[label].site);
    let resume = || Resume {
        code: owner.clone(),
        step,
        live: live
            .slots
            .ones()
            .chain(extra_slots.clone())
            .map(|slot| slot as u32)
            .collect(),
        site: sites[usize::from(step == code.head_steps)],
        spilled: Some(spilled.clone()),
    };
    Detour {
        on_return: Point::new(Kind::Return(resume())),
        on_backtrack: Point::new(Kind::Branch(resume())),
    }
}

/// Control only moves forwards, so one pass backwards is enough.
fn live_at(code: &Code, start: Label) -> Live {
    let nothing = Live {
        registers: FixedBitSet::with_capacity(code.last_reads.len()),
        slots: FixedBitSet::with_capacity(code.frame_size),
    };
    let mut before = vec![nothing; code.steps.len() + 1 - start];
    for (label, step) in code.steps.iter().enumerate().skip(start).rev() {
        let (earlier, later) = before.split_at_mut(label + 1 - start);
        let live = &mut earlier[label - start];
        let add = |live: &mut Live, successor: Label| {
            live.registers
                .union_with(&later[successor - label - 1].registers);
            live.slots.union_with(&later[successor - label - 1].slots);
        };
        if step.instruction.continues() {
            add(live, label + 1);
        }
        let (inputs, outputs) = step.instruction.inputs_and_outputs();
        outputs
            .into_iter()
            .for_each(|register| live.registers.remove(register));
        live.registers.extend(inputs);
        match step.instruction {
            Instruction::Jump(target) => add(live, target),
            Instruction::Load { slot, .. } => live.slots.insert(slot),
            Instruction::Save { slot, .. } => live.slots.remove(slot),
            Instruction::Try { alternative: point }
            | Instruction::Call {
                resume: Some(point),
                ..
            }
            | Instruction::Cut {
                resume: Some(point),
                ..
            } => {
                let resume = code.points[point].resume().into_iter();
                live.slots.extend(
                    resume
                        .flat_map(|resume| &resume.live)
                        .map(|&slot| slot as usize),
                );
            }
            _ => {}
        }
        step.on_failure.inspect(|&target| add(live, target));
    }
    before.swap_remove(0)
}
