//! Matching and unifying. Only two compound terms, or two boxed numbers, need Rust.
//!
//! Most places in a program only ever take terms apart, or only ever build them. So code is made for
//! the cases in that place's [`Profile`], and any other is a side exit. The
//! interpreter then does the whole step again, which is harmless: it finds the same bindings made.

use std::collections::BTreeMap;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::emitter::{Field, WORD};
use super::generator::Generator;
use super::generator::Walk;
use super::runtime;
use super::state::{Held, Path, Term};
use crate::code::{Pattern, Profile, Register};
use crate::term::{Cell, Tag};

const EVERY_CASE: u8 = u8::MAX;

const MAX_LOOPED: i64 = 64;

/// What to do with two terms that both have parts on the heap.
#[derive(Clone, Copy, PartialEq)]
enum Deep {
    /// It has never happened here.
    Exit,
    Helper,
    /// It has happened here, so two structures are unified by a loop in line, which calls the
    /// helper only for their compound arguments.
    Loop,
}

impl Deep {
    fn of(cases: u8) -> Self {
        match cases {
            EVERY_CASE => Self::Helper,
            _ if cases & Profile::DEEP != 0 => Self::Loop,
            _ => Self::Exit,
        }
    }
}

impl Generator<'_, '_> {
    /// `is_final` says that if this succeeds, a lazy clause is sure to cut before it can fail.
    pub fn match_pattern(
        &mut self,
        walk: &mut Walk,
        term: Term,
        pattern: &Pattern,
        is_final: bool,
    ) {
        let (functor, arguments, cases) = match pattern {
            Pattern::Compound(functor, arguments, profile) => {
                (functor, arguments, self.cases(profile))
            }
            Pattern::First(register) => return self.set_register(*register, term),
            Pattern::Again(_, profile) | Pattern::Constant(_, profile) => {
                let other = self.build(pattern);
                return self.unify(walk, [term, other], self.cases(profile), is_final);
            }
            Pattern::Float(_) => {
                let other = self.build(pattern);
                return self.unify_any(walk, [term, other], Deep::Helper, is_final);
            }
        };
        if cases == Profile::UNBOUND && matches!(term, Term::Any(_)) {
            let variable = self.assume_unbound(walk, term);
            return self.bind_to_new(variable, pattern, is_final);
        }
        let key = Cell::functor(*functor);
        let before = self.state.registers.clone();
        let (cell, unbound) = match cases {
            Profile::BOUND => (self.assume_bound(walk, term), None),
            _ => self.split(term),
        };
        let cell = match term {
            Term::Compound(_, known) if known == key => cell,
            _ => {
                let failure = self.failure(walk);
                self.expect_key(Term::Bound(cell), key, failure)
            }
        };
        for (index, argument) in arguments.iter().enumerate() {
            if !matches!(argument, Pattern::First(register) if walk.is_unused(*register)) {
                self.exit_under_stress(walk);
                let inner = Term::Any(self.argument_of(cell, key, index));
                self.match_pattern(
                    walk,
                    inner,
                    argument,
                    is_final && index + 1 == arguments.len(),
                );
            }
        }
        let Some(unbound) = unbound else { return };
        let read = self.suspend();
        self.resume(unbound);
        let exit = self.side_exit(walk);
        self.expect_plain(cell, exit);
        self.bind_to_new(cell, pattern, is_final);
        let written = self.suspend();
        self.join_after(vec![read, written], &before);
    }

    /// The cases to make code for.
    fn cases(&self, profile: &Profile) -> u8 {
        match profile.all() {
            cases @ 1.. if self.m.tiers.speculates(self.origin) => cases,
            _ => EVERY_CASE,
        }
    }

    /// The term's dereferenced cell. Takes a side exit if it is unbound.
    fn assume_bound(&mut self, walk: &mut Walk, term: Term) -> Value {
        if !matches!(term, Term::Any(_)) {
            return self.cell_of(term);
        }
        let exit = self.side_exit(walk);
        self.expect_bound(term, exit)
    }

    /// The unbound variable that the term dereferences to. Takes a side exit if it is bound.
    fn assume_unbound(&mut self, walk: &mut Walk, term: Term) -> Value {
        let exit = self.side_exit(walk);
        self.expect_unbound(term, exit)
    }

    fn bind_to_new(&mut self, variable: Value, pattern: &Pattern, is_final: bool) {
        let built = self.build(pattern);
        let built = self.cell_of(built);
        self.bind(variable, built, is_final);
    }

    /// Joins paths that parted with the registers `before`. What only one has found out about older registers is
    /// forgotten, which costs less than merging it.
    pub fn join_after(&mut self, mut paths: Vec<Path>, before: &BTreeMap<Register, Held>) {
        paths
            .iter_mut()
            .for_each(|path| path.state.registers.extend(before));
        self.join(paths);
    }

    fn unify(&mut self, walk: &mut Walk, [term, other]: [Term; 2], cases: u8, is_final: bool) {
        match (cases, term, other) {
            _ if term == other => {}
            (Profile::UNBOUND, variable @ Term::Any(_), value)
            | (Profile::REGISTER_UNBOUND, value, variable @ Term::Any(_)) => {
                let value = self.assume_bound(walk, value);
                let variable = self.assume_unbound(walk, variable);
                self.bind(variable, value, is_final);
            }
            _ if cases & !(Profile::BOUND | Profile::DEEP) == 0 => {
                let [left, right] = [term, other].map(|term| self.assume_bound(walk, term));
                let is_same = self.emit.ins().icmp(IntCC::Equal, left, right);
                if is_atomic(term) || is_atomic(other) {
                    let failure = self.failure(walk);
                    return self.emit.leave_unless(is_same, failure);
                }
                let same = self.fork();
                self.emit.leave_if(is_same, same.block);
                let unified = self.unify_bound(walk, [left, right], Deep::of(cases));
                self.join([same].into_iter().chain(unified).collect());
            }
            _ => self.unify_any(walk, [term, other], Deep::of(cases), is_final),
        }
    }

    fn unify_any(&mut self, walk: &mut Walk, [left, right]: [Term; 2], deep: Deep, is_final: bool) {
        // The better known term goes on the right.
        let (left, right) = if matches!(right, Term::Any(_)) || is_atomic(left) && !is_atomic(right)
        {
            (right, left)
        } else {
            (left, right)
        };
        if left == right {
            return;
        }
        let value = if matches!(right, Term::Any(_)) {
            self.deref(right)
        } else {
            self.cell_of(right)
        };
        let before = self.state.registers.clone();
        let (cell, unbound) = self.split(left);
        let value = if let Term::Constant(constant) = right {
            self.emit.cell(constant)
        } else {
            value
        };
        let (is_same, mut done) = (self.emit.ins().icmp(IntCC::Equal, cell, value), Vec::new());
        let mut bindings = Vec::new();
        if is_atomic(right) {
            let failure = self.failure(walk);
            self.emit.leave_unless(is_same, failure);
            done.push(self.suspend());
        } else {
            done.push(self.fork());
            self.emit.leave_if(is_same, done[0].block);
            if matches!(right, Term::Any(_)) {
                let (is_bound, path) = (self.emit.lacks_tag(value, Tag::Reference), self.fork());
                self.emit.leave_unless(is_bound, path.block);
                bindings.push((path, value, cell));
            }
            done.extend(self.unify_bound(walk, [cell, value], deep));
        }

        if let Some(unbound) = unbound {
            self.resume(unbound);
            let (variable, value) = match right {
                Term::Any(_) => self.order_variables(cell, value, &mut done),
                Term::Constant(constant) => (cell, self.emit.cell(constant)),
                _ => (cell, value),
            };
            bindings.push((self.suspend(), variable, value));
        }
        for (path, variable, value) in bindings {
            self.resume(path);
            let exit = self.side_exit(walk);
            self.expect_plain(variable, exit);
            self.bind(variable, value, is_final);
            done.push(self.suspend());
        }
        done.iter_mut()
            .for_each(|path| path.state.registers.clone_from(&before));
        self.join(done);
    }

    /// Which to bind to which, given an unbound variable and a dereferenced term: of two variables, the younger.
    fn order_variables(
        &mut self,
        variable: Value,
        other: Value,
        done: &mut Vec<Path>,
    ) -> (Value, Value) {
        let (is_same, same) = (
            self.emit.ins().icmp(IntCC::Equal, variable, other),
            self.fork(),
        );
        self.emit.leave_if(is_same, same.block);
        done.push(same);
        let (younger, older) = (
            self.emit.ins().umax(variable, other),
            self.emit.ins().umin(variable, other),
        );
        let is_bound = self.emit.lacks_tag(other, Tag::Reference);
        (
            self.emit.ins().select(is_bound, variable, younger),
            self.emit.ins().select(is_bound, other, older),
        )
    }

    /// Two different cells, neither a variable. Returns the path on which they have unified.
    fn unify_bound(
        &mut self,
        walk: &mut Walk,
        [left, right]: [Value; 2],
        deep: Deep,
    ) -> Option<Path> {
        let failure = self.failure(walk);
        self.leave_if_immediate(left, failure);
        if deep == Deep::Exit {
            self.leave_if_immediate(right, failure);
            let exit = self.side_exit(walk);
            self.emit.jump(exit, &[]);
            return None;
        }
        let looped = (deep == Deep::Loop).then(|| self.unify_structures(walk, left, right));
        let trail_all = self.emit.constant(self.state.trails_everything().into());
        let unified = self.call_helper(runtime::unify as *const (), &[trail_all, left, right]);
        self.note_trailing();
        let failure = self.failure(walk);
        self.emit.leave_unless(unified, failure);
        // Repeating the step binds nothing more, and the interpreter then finds the woken goals.
        let exit = self.side_exit(walk);
        self.leave_if_woken(unified, exit);
        let helped = self.suspend();
        self.join(looped.into_iter().chain([helped]).collect());
        Some(self.suspend())
    }

    /// Unifies two structures in line, and returns the path on which that has succeeded. Emitting
    /// goes on in the block for all other terms, and for structures too wide to loop over.
    fn unify_structures(&mut self, walk: &mut Walk, left: Value, right: Value) -> Path {
        let others = self.fork();
        for cell in [left, right] {
            let is_other = self.emit.lacks_tag(cell, Tag::Structure);
            self.emit.leave_if(is_other, others.block);
        }
        let [functor, other] = [left, right].map(|cell| self.functor_of(cell));
        let (is_same, failure) = (
            self.emit.ins().icmp(IntCC::Equal, functor, other),
            self.failure(walk),
        );
        self.emit.leave_unless(is_same, failure);
        let arity = self
            .emit
            .ins()
            .ushr_imm_s(functor, i64::from(Cell::ARITY_SHIFT));
        // The helper keeps count of long work, for the time limit.
        let is_wide = self
            .emit
            .compare(IntCC::UnsignedGreaterThan, arity, MAX_LOOPED);
        self.emit.leave_if(is_wide, others.block);
        let bytes = self.emit.ins().ishl_imm_s(arity, i64::from(Cell::TAG_BITS));
        let (last, distance) = (
            self.emit.ins().iadd(left, bytes),
            self.emit.ins().isub(right, left),
        );

        let again = self.emit.block();
        self.emit.jump(again, &[left]);
        let before = self.emit.parameter(again, I64);
        self.emit.enter(again);
        self.note_trailing();
        let place = self.emit.add(before, WORD);
        let opposite = self.emit.ins().iadd(place, distance);
        // `place` and `opposite` point at arguments but keep the structure tag, so `functor_of`
        // loads those arguments.
        let arguments = [place, opposite].map(|place| Term::Any(self.functor_of(place)));
        self.unify_any(walk, arguments, Deep::Helper, false);
        let (is_more, done) = (
            self.emit.ins().icmp(IntCC::NotEqual, place, last),
            self.fork(),
        );
        self.emit
            .ins()
            .brif(is_more, again, &[place.into()], done.block, &[]);
        self.resume(others);
        done
    }

    /// Goes to `target` if the cell is a small integer, an atom or a variable. In all three cases
    /// the cell is the whole term.
    pub fn leave_if_immediate(&mut self, cell: Value, target: Block) {
        let tag = self.emit.lacks_tag(cell, Tag::Reference);
        let is_immediate = self
            .emit
            .compare(IntCC::UnsignedLessThanOrEqual, tag, Tag::Atom as i64);
        self.emit.leave_if(is_immediate, target);
    }

    pub fn bind(&mut self, variable: Value, value: Value, is_final: bool) {
        let address = self.on_heap(variable);
        self.emit.store(value, address, 0);
        self.note_trailing();
        if self.state.trails_everything() && !is_final {
            return self.emit.push_on_trail(&[variable]);
        }
        let boundary = self.emit.get(Field::BOUNDARY);
        let is_old = self
            .emit
            .ins()
            .icmp(IntCC::UnsignedLessThan, variable, boundary);
        self.emit
            .when(is_old, |emit| emit.push_on_trail(&[variable]));
    }
}

fn is_atomic(term: Term) -> bool {
    matches!(
        term,
        Term::Constant(_) | Term::Integer(_) | Term::NewestChoice
    )
}
