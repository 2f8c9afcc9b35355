//! The third pass: the frame, and the saves and loads that carry registers across calls.
//!
//! The frame is made as late as possible, so a path that calls nothing, or only at its end, has none.
//! A register is saved once, just before the first call that it must outlive, and is loaded when next
//! read. So a slot that an older choice point still needs is never overwritten.

use std::sync::Weak;

use fixedbitset::FixedBitSet;

use super::generate::{Draft, Line};
use crate::code::{
    Code, Instruction, Kind, Label, Owner, Pattern, Point, Profile, Register, Resume, Site, Step,
    Use,
};

pub struct Framed {
    pub steps: Vec<Step>,
    pub points: Vec<DraftPoint>,
    pub frame_size: usize,
    registers: usize,
}

/// A [`Resume`] whose code does not exist yet.
pub struct DraftPoint {
    kind: fn(Resume) -> Kind,
    /// A label's name, until all of them are placed.
    step: Label,
    live: Box<[u32]>,
    site: Site,
}

/// Where the registers' values are, at one place in the code.
#[derive(Clone)]
struct Whereabouts {
    framed: bool,
    loaded: FixedBitSet,
    saved: FixedBitSet,
}

struct Framer {
    framed: Framed,
    /// `None` where the code cannot be reached.
    now: Option<Whereabouts>,
    at_labels: Vec<Option<Whereabouts>>,
    places: Vec<Label>,
    slots: Vec<Option<usize>>,
    /// The registers that may hold any term. Every other register is only ever given a new
    /// variable, so loading it can skip one reference.
    general: FixedBitSet,
}

/// The registers that will still be read, after each line and at each label.
struct Liveness {
    after_lines: Vec<FixedBitSet>,
    at_labels: Vec<FixedBitSet>,
}

pub fn add_frame(draft: Draft, arity: usize) -> Framed {
    let liveness = Liveness::of(&draft);
    let nothing = FixedBitSet::with_capacity(draft.registers);
    let mut arguments = nothing.clone();
    arguments.insert_range(..arity);
    let mut general = arguments.clone();
    for line in &draft.lines {
        match line {
            Line::Step(Step {
                instruction:
                    Instruction::Build {
                        pattern: Pattern::First(_),
                        ..
                    },
                ..
            }) => {}
            Line::Step(step) => step.instruction.each_register(|register, usage| {
                if usage == Use::Write {
                    general.insert(register)
                }
            }),
            Line::Label(_) | Line::Spill(_) => {}
        }
    }
    let mut framer = Framer {
        general,
        framed: Framed {
            steps: Vec::new(),
            points: Vec::new(),
            frame_size: 0,
            registers: draft.registers,
        },
        now: Some(Whereabouts {
            framed: false,
            loaded: arguments,
            saved: nothing,
        }),
        at_labels: vec![None; draft.labels],
        places: vec![0; draft.labels],
        slots: vec![None; draft.registers],
    };
    for (line, live) in draft.lines.into_iter().zip(&liveness.after_lines) {
        match (line, framer.now.take()) {
            (Line::Label(label), now) => {
                now.inspect(|now| framer.reach(label, now));
                framer.places[label] = framer.framed.steps.len();
                framer.now = framer.at_labels[label].take();
            }
            (Line::Spill(site), Some(mut now)) => {
                framer.save(&mut now, live, site);
                framer.now = Some(now);
            }
            (Line::Step(step), Some(now)) => framer.step(step, now, live, &liveness),
            (_, None) => {}
        }
    }
    framer.place_labels()
}

impl Liveness {
    /// Control only moves forwards, so one pass backwards is enough.
    fn of(draft: &Draft) -> Self {
        let mut live = FixedBitSet::with_capacity(draft.registers);
        let mut at_labels = vec![live.clone(); draft.labels];
        let mut after_lines = Vec::with_capacity(draft.lines.len());
        for line in draft.lines.iter().rev() {
            if matches!(line, Line::Step(step) if !step.instruction.continues()) {
                live.clear();
            }
            after_lines.push(live.clone());
            match line {
                Line::Label(label) => at_labels[*label].clone_from(&live),
                Line::Spill(_) => {}
                Line::Step(step) => {
                    let (inputs, outputs) = step.instruction.inputs_and_outputs();
                    outputs
                        .into_iter()
                        .for_each(|register| live.remove(register));
                    live.extend(inputs);
                    if let Instruction::Jump(label) | Instruction::Try { alternative: label } =
                        step.instruction
                    {
                        live.union_with(&at_labels[label]);
                    }
                    step.on_failure
                        .inspect(|&label| live.union_with(&at_labels[label]));
                }
            }
        }
        after_lines.reverse();
        Self {
            after_lines,
            at_labels,
        }
    }
}

impl Framer {
    fn step(
        &mut self,
        mut step: Step,
        mut now: Whereabouts,
        live: &FixedBitSet,
        liveness: &Liveness,
    ) {
        let site = step.site;
        if matches!(step.instruction, Instruction::EntryLevel(register) if !live.contains(register))
        {
            self.now = Some(now);
            return;
        }
        step.on_failure.inspect(|&label| self.reach(label, &now));
        let (inputs, outputs) = step.instruction.inputs_and_outputs();
        for register in inputs {
            if !now.loaded.put(register) {
                let (slot, is_variable) = (self.slot(register), !self.general.contains(register));
                self.push(
                    Instruction::Load {
                        register,
                        slot,
                        is_variable,
                    },
                    &now,
                    site,
                );
            }
        }
        let mut resumes = None;
        match &mut step.instruction {
            Instruction::Call {
                resume: Some(resume),
                ..
            } => {
                *resume = self.framed.points.len();
                resumes = Some(self.save(&mut now, live, site));
            }
            Instruction::Cut { resume, .. } if now.framed => {
                *resume = Some(self.framed.points.len());
                resumes = Some(self.save(&mut now, live, site));
            }
            Instruction::Call { resume: None, .. } | Instruction::Return if now.framed => {
                self.push(Instruction::Deallocate, &now, site);
                now.framed = false;
            }
            Instruction::Try { alternative } => {
                let label = std::mem::replace(alternative, self.framed.points.len());
                let live = self.save(&mut now, &liveness.at_labels[label], site);
                self.framed.points.push(DraftPoint {
                    kind: Kind::Branch,
                    step: label,
                    live,
                    site,
                });
                let mut retried = now.clone();
                retried.loaded.clear();
                self.reach(label, &retried);
            }
            Instruction::Jump(label) => self.reach(*label, &now),
            _ => {}
        }
        let continues = step.instruction.continues();
        self.framed.steps.push(Step {
            framed: now.framed,
            ..step
        });
        now.loaded.extend(outputs);
        if let Some(live) = resumes {
            self.places.push(self.framed.steps.len());
            self.framed.points.push(DraftPoint {
                kind: Kind::Return,
                step: self.places.len() - 1,
                live,
                site,
            });
            now.loaded.clear();
        }
        self.now = continues.then_some(now);
    }

    /// Makes sure that there is a frame, with these registers in it. Returns their slots.
    fn save(&mut self, now: &mut Whereabouts, registers: &FixedBitSet, site: Site) -> Box<[u32]> {
        if !now.framed {
            self.push(Instruction::Allocate, now, site);
            now.framed = true;
        }
        let save = |register| {
            let slot = self.slot(register);
            if !now.saved.put(register) {
                self.push(Instruction::Save { register, slot }, now, site);
            }
            slot as u32
        };
        registers.ones().map(save).collect()
    }

    fn slot(&mut self, register: Register) -> usize {
        *self.slots[register].get_or_insert_with(|| {
            self.framed.frame_size += 1;
            self.framed.frame_size - 1
        })
    }

    /// Notes one more way to a label. Only what holds on every way holds there.
    fn reach(&mut self, label: Label, from: &Whereabouts) {
        let there = self.at_labels[label].get_or_insert_with(|| from.clone());
        there.loaded.intersect_with(&from.loaded);
        there.saved.intersect_with(&from.saved);
    }

    fn push(&mut self, instruction: Instruction, now: &Whereabouts, site: Site) {
        self.framed.steps.push(Step {
            instruction,
            on_failure: None,
            framed: now.framed,
            profile: Profile::default(),
            site,
        });
    }

    fn place_labels(mut self) -> Framed {
        for step in &mut self.framed.steps {
            step.on_failure = step.on_failure.map(|label| self.places[label]);
            if let Instruction::Jump(label) = &mut step.instruction {
                *label = self.places[*label];
            }
        }
        for point in &mut self.framed.points {
            point.step = self.places[point.step];
        }
        self.framed
    }
}

impl Framed {
    pub fn last_reads(&self) -> Box<[Option<Label>]> {
        let mut last_reads = vec![None; self.registers];
        for (label, step) in self.steps.iter().enumerate() {
            step.instruction.each_register(|register, usage| {
                if usage == Use::Read {
                    last_reads[register] = Some(label);
                }
            });
        }
        last_reads.into()
    }
}

impl DraftPoint {
    pub fn owned_by(self, code: &Weak<Code>) -> Point {
        let Self {
            kind,
            step,
            live,
            site,
        } = self;
        Point::new(kind(Resume {
            code: Owner::new(code),
            step,
            live,
            site,
            spilled: None,
        }))
    }
}
