//! The builtins whose usual case is short enough to be machine code. Any other case is a call to
//! the builtin itself, or a side exit.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::arithmetic::integer_condition;
use super::emitter::{Field, WORD};
use super::generator::Generator;
use super::generator::Walk;
use super::runtime;
use super::state::Term;
use crate::atom::{Atom, Functor};
use crate::code::{BuiltinId, Comparison, Pattern, Profile, TypeTest};
use crate::term::{Cell, Heap, STRING_BIT, Tag, Terms};

/// The most arguments of a term that `functor/3` makes in machine code.
pub const MAX_SKELETON: usize = 16;

impl Generator<'_, '_> {
    /// Emits the builtin in line, if it is one of those that this file knows. Returns whether it
    /// did.
    pub fn intrinsic(
        &mut self,
        walk: &mut Walk,
        builtin: BuiltinId,
        functor: Functor,
        arguments: &[Pattern],
    ) -> bool {
        const COMPARE: Functor = Functor::known("compare", 3);
        const ARG: Functor = Functor::known("arg", 3);
        const SETARG: Functor = Functor::known("setarg", 3);
        const FUNCTOR: Functor = Functor::known("functor", 3);
        let input = |index: usize| self.operand(arguments.get(index)?);
        match (functor, input(0), input(1), input(2)) {
            (_, Some(term), ..) if let Some(test) = TypeTest::of(functor) => {
                self.type_test(walk, test, term)
            }
            (_, Some(left), Some(right), _)
                if let Some(comparison) = Comparison::of_terms(functor) =>
            {
                self.compare_terms(walk, comparison, left, right)
            }
            (COMPARE, _, Some(left), Some(right)) if let Pattern::First(result) = arguments[0] => {
                let order = self.order(left, right);
                self.set_register(result, order);
            }
            (ARG, Some(index), Some(term), _) => {
                let place = self.argument_place(walk, index, term);
                let address = self.on_heap(place);
                let mut argument = Term::Any(self.emit.load(address, 0));
                // The builtin would bind a new variable, and binding dereferences.
                if matches!(arguments[2], Pattern::First(_)) {
                    argument = Term::Any(self.deref(argument));
                }
                self.match_pattern(walk, argument, &arguments[2], false);
            }
            (SETARG, Some(index), Some(term), _) => self.setarg(walk, index, term, &arguments[2]),
            (FUNCTOR, Some(term), ..) => self.functor(walk, builtin, term, arguments),
            (FUNCTOR, _, Some(name), Some(arity)) if let Pattern::First(result) = arguments[0] => {
                let unusual = self.fork();
                let structure = self.new_skeleton(name, arity, unusual.block);
                self.set_register(result, Term::Bound(structure));
                let made = self.suspend();
                self.emit.chill(unusual.block);
                self.resume(unusual);
                self.call_builtin(walk, builtin, arguments);
                let called = self.suspend();
                self.join(vec![made, called]);
            }
            _ => return false,
        }
        true
    }

    fn type_test(&mut self, walk: &mut Walk, test: TypeTest, term: Term) {
        let passes = |tag: Tag| test.tags & 1 << tag as u8 != 0;
        let (cell, unbound) = self.split(term);
        if passes(Tag::Reference) {
            let failure = self.failure(walk);
            self.emit.jump(failure, &[]);
            // Without an unbound path, what follows is emitted but never reached.
            let unbound = unbound.unwrap_or_else(|| self.fork());
            return self.resume(unbound);
        }
        if let Some(unbound) = unbound {
            let bound = self.suspend();
            self.resume(unbound);
            let failure = self.failure(walk);
            self.emit.jump(failure, &[]);
            self.resume(bound);
        }
        if test.tags.count_ones() < 6 && !(matches!(term, Term::Integer(_)) && passes(Tag::Integer))
        {
            let (tag, tags) = (
                self.emit.lacks_tag(cell, Tag::Reference),
                self.emit.constant(test.tags.into()),
            );
            let shifted = self.emit.ins().ushr(tags, tag);
            let (has_passed, failure) =
                (self.emit.ins().band_imm_s(shifted, 1), self.failure(walk));
            self.emit.leave_unless(has_passed, failure);
            if self.m.is_swi() {
                self.refuse_lookalikes(test, cell, failure);
            }
        }
    }

    /// Goes to `failure` for a term that has the right tag and yet is of another type.
    fn refuse_lookalikes(&mut self, test: TypeTest, cell: Value, failure: Block) {
        if test.refuses_nil() {
            let is_nil = self.emit.is(cell, Cell::NIL);
            self.emit.leave_if(is_nil, failure);
        } else if test.refuses_strings() {
            let (after, big) = (self.emit.block(), self.emit.cold_block());
            let is_other = self.emit.lacks_tag(cell, Tag::BigInteger);
            self.emit.branch(is_other, after, big);
            self.emit.enter(big);
            let address = self.on_heap(cell);
            let sign = self.emit.load(address, WORD - Tag::BigInteger as i64);
            let is_string = self.emit.ins().band_imm_s(sign, STRING_BIT as i64);
            self.emit.branch(is_string, failure, after);
            self.emit.enter(after);
        }
    }

    fn compare_terms(&mut self, walk: &mut Walk, comparison: Comparison, left: Term, right: Term) {
        let is_atomic = |term| matches!(term, Term::Constant(_) | Term::Integer(_));
        let cells = [left, right].map(|term| self.deref(term));
        let [left, right] = match comparison {
            Comparison::Equal | Comparison::NotEqual if is_atomic(left) || is_atomic(right) => {
                cells
            }
            Comparison::Equal | Comparison::NotEqual => self.stand_ins_for_identity(cells),
            _ => self.stand_ins_for_order(cells),
        };
        let (holds, failure) = (
            self.emit
                .ins()
                .icmp(integer_condition(comparison), left, right),
            self.failure(walk),
        );
        self.emit.leave_unless(holds, failure);
    }

    /// Two words that are equal just if the terms are identical.
    fn stand_ins_for_identity(&mut self, cells: [Value; 2]) -> [Value; 2] {
        let (as_they_are, after) = (self.emit.block(), self.emit.block());
        self.leave_if_immediate(cells[0], as_they_are);
        let (identical, yes) = (
            self.call_helper(runtime::identical as *const (), &cells),
            self.emit.constant(1),
        );
        self.emit.jump(after, &[identical, yes]);
        self.emit.enter(as_they_are);
        self.emit.jump(after, &cells);
        self.emit.enter(after);
        [(); 2].map(|()| self.emit.parameter(after, I64))
    }

    /// Two words that compare as the terms do.
    fn stand_ins_for_order(&mut self, cells: [Value; 2]) -> [Value; 2] {
        let (in_general, after) = (self.emit.block(), self.emit.block());
        for cell in cells {
            let is_other = self.emit.lacks_tag(cell, Tag::Integer);
            self.emit.leave_if(is_other, in_general);
        }
        self.emit.jump(after, &cells);
        self.emit.enter(in_general);
        let (order, zero) = (
            self.call_helper(runtime::compare as *const (), &cells),
            self.emit.constant(0),
        );
        self.emit.jump(after, &[order, zero]);
        self.emit.enter(after);
        [(); 2].map(|()| self.emit.parameter(after, I64))
    }

    fn order(&mut self, left: Term, right: Term) -> Term {
        let cells = [left, right].map(|term| self.deref(term));
        let [left, right] = self.stand_ins_for_order(cells);
        let [less, equal, greater] =
            [Atom::LESS, Atom::EQUAL, Atom::GREATER].map(|atom| self.emit.cell(atom.into()));
        let (is_less, is_equal) = (
            self.emit.ins().icmp(IntCC::SignedLessThan, left, right),
            self.emit.ins().icmp(IntCC::Equal, left, right),
        );
        let unequal = self.emit.ins().select(is_less, less, greater);
        Term::Bound(self.emit.ins().select(is_equal, equal, unequal))
    }

    /// A reference to an argument of a structure. Fails if the index is zero or too large.
    fn argument_place(&mut self, walk: &mut Walk, index: Term, term: Term) -> Value {
        let exit = self.side_exit(walk);
        let index = self.expect_integer(index, exit);
        let (structure, functor) = if walk.step().profile.has(Profile::EXITED) {
            self.as_structure(term, exit)
        } else {
            let structure = self.expect_tag(term, Tag::Structure, exit);
            (structure, self.functor_of(structure))
        };
        let (arity, number) = (
            self.emit
                .ins()
                .ushr_imm_s(functor, i64::from(Cell::ARITY_SHIFT)),
            self.emit.ins().sshr_imm_s(index, i64::from(Cell::TAG_BITS)),
        );
        let from_zero = self.emit.add(number, -1);
        let (is_outside, outside) = (
            self.emit
                .ins()
                .icmp(IntCC::UnsignedGreaterThanOrEqual, from_zero, arity),
            self.emit.cold_block(),
        );
        self.emit.leave_if(is_outside, outside);
        let inside = self.emit.current();

        let failure = self.failure(walk);
        self.emit.enter(outside);
        let is_negative = self.emit.compare(IntCC::SignedLessThan, index, 0);
        self.emit.branch(is_negative, exit, failure);

        // An integer's cell is already its value times the size of a word, plus a tag.
        self.emit.enter(inside);
        let sum = self.emit.ins().iadd(structure, index);
        self.emit
            .add(sum, -(Tag::Structure as i64) - Tag::Integer as i64)
    }

    /// A compound term and its functor. A list cell passes for a structure that begins a word earlier.
    fn as_structure(&mut self, term: Term, otherwise: Block) -> (Value, Value) {
        let cell = self.expect_bound(term, otherwise);
        let (not_structure, after) = (self.emit.block(), self.emit.block());
        let is_other = self.emit.lacks_tag(cell, Tag::Structure);
        self.emit.leave_if(is_other, not_structure);
        let functor = self.functor_of(cell);
        self.emit.jump(after, &[cell, functor]);

        self.emit.enter(not_structure);
        let is_other = self.emit.lacks_tag(cell, Tag::List);
        self.emit.leave_if(is_other, otherwise);
        let earlier = self
            .emit
            .add(cell, Tag::Structure as i64 - Tag::List as i64 - WORD);
        let functor = self.emit.cell(Terms::LIST_KEY);
        self.emit.jump(after, &[earlier, functor]);
        self.emit.enter(after);
        [(); 2].map(|()| self.emit.parameter(after, I64)).into()
    }

    fn setarg(&mut self, walk: &mut Walk, index: Term, term: Term, value: &Pattern) {
        let (place, exit) = (self.argument_place(walk, index, term), self.side_exit(walk));
        let trail_top = self.emit.get(Field::TRAIL_TOP);
        self.leave_if_above(trail_top, Field::TRAIL_LIMIT, exit);
        let value = self.build(value);
        let (value, address) = (self.deref(value), self.on_heap(place));
        let old = self.emit.load(address, 0);
        self.emit.store(value, address, 0);
        self.forget_dereferences();
        self.note_trailing();
        let entry = self.emit.add(place, Heap::ASSIGNMENT as i64);
        if self.state.trails_everything() {
            return self.emit.push_on_trail(&[old, entry]);
        }
        let boundary = self.emit.get(Field::BOUNDARY);
        let is_old = self
            .emit
            .ins()
            .icmp(IntCC::UnsignedLessThan, place, boundary);
        self.emit
            .when(is_old, |emit| emit.push_on_trail(&[old, entry]));
    }

    fn functor(&mut self, walk: &mut Walk, builtin: BuiltinId, term: Term, arguments: &[Pattern]) {
        let before = self.state.registers.clone();
        let (cell, unbound) = self.split(term);
        let (not_structure, after) = (self.emit.block(), self.emit.block());
        let is_other = self.emit.lacks_tag(cell, Tag::Structure);
        self.emit.leave_if(is_other, not_structure);
        let functor = self.functor_of(cell);
        let name = self
            .emit
            .ins()
            .band_imm_s(functor, (1i64 << Cell::ARITY_SHIFT) - 1);
        let arity = self
            .emit
            .ins()
            .ushr_imm_s(functor, i64::from(Cell::ARITY_SHIFT));
        let arity = self.tag(arity);
        self.emit.jump(after, &[name, arity]);

        self.emit.enter(not_structure);
        let [dot, none, two] =
            [Atom::DOT.into(), Cell::count(0), Cell::count(2)].map(|cell| self.emit.cell(cell));
        let is_atomic = self.emit.lacks_tag(cell, Tag::List);
        let (name, arity) = (
            self.emit.ins().select(is_atomic, cell, dot),
            self.emit.ins().select(is_atomic, none, two),
        );
        self.emit.jump(after, &[name, arity]);

        self.emit.enter(after);
        let [name, arity] = [(); 2].map(|()| self.emit.parameter(after, I64));
        self.match_pattern(walk, Term::Bound(name), &arguments[1], false);
        self.match_pattern(walk, Term::Integer(arity), &arguments[2], false);
        if let Some(unbound) = unbound {
            let taken_apart = self.suspend();
            self.resume(unbound);
            let exit = if walk.step().profile.has(Profile::EXITED) {
                None
            } else {
                Some(self.side_exit(walk))
            };
            let (unusual, mut paths) = (self.fork(), vec![taken_apart]);
            if let (Some(name), Some(arity)) =
                (self.operand(&arguments[1]), self.operand(&arguments[2]))
            {
                self.expect_plain(cell, unusual.block);
                let structure = self.new_skeleton(name, arity, unusual.block);
                self.bind(cell, structure, false);
                paths.push(self.suspend());
            } else {
                self.emit.jump(unusual.block, &[]);
            }
            self.emit.chill(unusual.block);
            self.resume(unusual);
            match exit {
                Some(exit) => self.emit.jump(exit, &[]),
                None => {
                    self.call_builtin(walk, builtin, arguments);
                    paths.push(self.suspend());
                }
            }
            self.join_after(paths, &before);
        }
    }

    /// Goes to `exit` for anything but a small structure.
    fn new_skeleton(&mut self, name: Term, arity: Term, exit: Block) -> Value {
        let (name, arity) = (
            self.expect_tag(name, Tag::Atom, exit),
            self.expect_integer(arity, exit),
        );
        // An integer's cell is already its value times the size of a word, plus a tag.
        let bytes = self.emit.add(arity, -(Tag::Integer as i64));
        let all_but_one = self.emit.add(bytes, -WORD);
        let is_unusual = self.emit.compare(
            IntCC::UnsignedGreaterThanOrEqual,
            all_but_one,
            MAX_SKELETON as i64 * WORD,
        );
        self.emit.leave_if(is_unusual, exit);
        let is_list = self.emit.is(name, Atom::DOT.into());
        self.emit.leave_if(is_list, exit);

        let header = self.claim(1);
        let shifted = self
            .emit
            .ins()
            .ishl_imm_s(bytes, i64::from(Cell::ARITY_SHIFT - Cell::TAG_BITS));
        let functor = self.emit.ins().bor(name, shifted);
        self.store_on_top(functor, header);
        let (structure, first) = (self.pointer_to(header, Tag::Structure), self.heap_top());
        let (end, again, done) = (
            self.emit.ins().iadd(first, bytes),
            self.emit.block(),
            self.emit.block(),
        );
        self.emit.jump(again, &[first]);
        let argument = self.emit.parameter(again, I64);
        self.emit.enter(again);
        let address = self.on_heap(argument);
        self.emit.store(argument, address, 0);
        let next = self.emit.add(argument, WORD);
        let is_more = self.emit.ins().icmp(IntCC::NotEqual, next, end);
        self.emit
            .ins()
            .brif(is_more, again, &[next.into()], done, &[]);

        self.emit.enter(done);
        (self.state.heap_top, self.state.claimed) = (end, 0);
        self.state.heap_used += MAX_SKELETON;
        structure
    }

    /// An argument that needs no building.
    fn operand(&self, pattern: &Pattern) -> Option<Term> {
        match pattern {
            Pattern::Again(register, _) => self.state.term(*register),
            Pattern::Constant(cell, _) => Some(Term::Constant(*cell)),
            _ => None,
        }
    }
}
