//! Building, matching and unifying. Only two compound terms, or two boxed numbers, need Rust.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::clause::Walk;
use super::emitter::{Field, WORD};
use super::function::Generator;
use super::runtime;
use super::state::{Path, Term};
use crate::atom::Functor;
use crate::code::Pattern;
use crate::term::{Cell, Tag, Terms};

impl Generator<'_, '_> {
    /// Dereferences a term, and goes on where it is bound. Returns its cell, and the path on which
    /// that is an unbound variable.
    pub fn split(&mut self, term: Term) -> (Value, Option<Path>) {
        let Term::Any(start) = term else {
            return (self.cell_of(term), None);
        };
        let (head, chase, bound) = (self.emit.block(), self.emit.block(), self.emit.block());
        self.emit.jump(head, &[start]);
        let cell = self.emit.parameter(head, I64);
        self.emit.enter(head);
        let is_bound = self.emit.lacks_tag(cell, Tag::Reference);
        self.emit.branch(is_bound, bound, chase);

        self.emit.enter(chase);
        self.learn(term, Term::Any(cell));
        let (address, unbound) = (self.on_heap(cell), self.fork());
        let target = self.emit.load(address, 0);
        let is_unbound = self.emit.ins().icmp(IntCC::Equal, target, cell);
        self.emit
            .ins()
            .brif(is_unbound, unbound.block, &[], head, &[target.into()]);

        self.emit.enter(bound);
        self.learn(Term::Any(cell), Term::Bound(cell));
        (cell, Some(unbound))
    }

    /// The term's cell, dereferenced, whether it is bound or not.
    pub fn deref(&mut self, term: Term) -> Value {
        let (cell, unbound) = self.split(term);
        if let Some(unbound) = unbound {
            let (bound, after) = (self.emit.current(), self.emit.block());
            for block in [bound, unbound.block] {
                self.emit.enter(block);
                self.emit.jump(after, &[]);
            }
            self.resume(Path {
                block: after,
                state: unbound.state,
            });
        }
        cell
    }

    /// The term's dereferenced cell. Goes to `otherwise` unless it has this tag.
    pub fn expect_tag(&mut self, term: Term, tag: Tag, otherwise: Block) -> Value {
        let Term::Any(start) = term else {
            let cell = self.cell_of(term);
            let is_other = self.emit.lacks_tag(cell, tag);
            self.emit.leave_if(is_other, otherwise);
            return cell;
        };
        // The tag is tried first, since most such terms need no dereferencing.
        let (head, chase) = (self.emit.block(), self.emit.cold_block());
        self.emit.jump(head, &[start]);
        let cell = self.emit.parameter(head, I64);
        self.emit.enter(head);
        let is_other = self.emit.lacks_tag(cell, tag);
        self.emit.leave_if(is_other, chase);
        let found = self.emit.current();

        self.emit.enter(chase);
        let is_bound = self.emit.lacks_tag(cell, Tag::Reference);
        self.emit.leave_if(is_bound, otherwise);
        let address = self.on_heap(cell);
        let target = self.emit.load(address, 0);
        let is_unbound = self.emit.ins().icmp(IntCC::Equal, target, cell);
        self.emit
            .ins()
            .brif(is_unbound, otherwise, &[], head, &[target.into()]);

        self.emit.enter(found);
        self.learn(term, Term::Bound(cell));
        cell
    }

    pub fn expect_integer(&mut self, term: Term, otherwise: Block) -> Value {
        match term {
            Term::Integer(cell) => cell,
            Term::Constant(cell) if cell.tag() == Tag::Integer => self.emit.cell(cell),
            _ => {
                let cell = self.expect_tag(term, Tag::Integer, otherwise);
                self.learn(Term::Bound(cell), Term::Integer(cell));
                cell
            }
        }
    }

    /// The dereferenced cell of a compound term. Goes to `otherwise` unless it has this key.
    pub fn expect_key(&mut self, term: Term, key: Cell, otherwise: Block) -> Value {
        if let Term::Compound(cell, known) = term
            && known == key
        {
            return cell;
        }
        let cell = self.expect_tag(term, tag_of(key), otherwise);
        if key != Terms::LIST_KEY {
            let functor = self.functor_of(cell);
            let is_same = self.emit.is(functor, key);
            self.emit.leave_unless(is_same, otherwise);
        }
        self.learn(Term::Bound(cell), Term::Compound(cell, key));
        cell
    }

    pub fn functor_of(&mut self, structure: Value) -> Value {
        let address = self.on_heap(structure);
        self.emit.load(address, -(Tag::Structure as i64))
    }

    pub fn argument_of(&mut self, compound: Value, key: Cell, index: usize) -> Value {
        let address = self.on_heap(compound);
        self.emit.load(
            address,
            (index + usize::from(key != Terms::LIST_KEY)) as i64 * WORD - tag_of(key) as i64,
        )
    }

    pub fn build(&mut self, pattern: &Pattern) -> Term {
        match *pattern {
            Pattern::Again(register) => self.register(register),
            Pattern::Constant(cell) => Term::Constant(cell),
            Pattern::Float(value) => Term::Float(self.emit.ins().f64const(value), None),
            Pattern::First(_) => {
                let offset = self.claim(1);
                self.build_at(pattern, offset)
            }
            Pattern::Compound(functor, ref arguments) => {
                let key = Cell::functor(functor);
                let header = usize::from(functor != Functor::LIST);
                let start = self.claim(header + arguments.len());
                if header > 0 {
                    self.build_at(&Pattern::Constant(key), start);
                }
                for (index, argument) in (header..).zip(arguments) {
                    self.build_at(argument, start + index as i64 * WORD);
                }
                Term::Compound(self.pointer_to(start, tag_of(key)), key)
            }
        }
    }

    /// Fills a new cell. A variable that first occurs there lives there.
    fn build_at(&mut self, pattern: &Pattern, offset: i64) -> Term {
        let term = match *pattern {
            Pattern::First(register) => {
                let variable = Term::Any(self.pointer_to(offset, Tag::Reference));
                self.set_register(register, variable);
                variable
            }
            _ => self.build(pattern),
        };
        let cell = self.cell_of(term);
        self.store_on_top(cell, offset);
        term
    }

    /// `is_final` says that if this succeeds, a lazy clause is sure to cut before it can fail.
    pub fn match_pattern(
        &mut self,
        walk: &mut Walk,
        term: Term,
        pattern: &Pattern,
        is_final: bool,
    ) {
        let Pattern::Compound(functor, arguments) = pattern else {
            return match *pattern {
                Pattern::First(register) => self.set_register(register, term),
                _ => {
                    let other = self.build(pattern);
                    self.unify(walk, term, other, is_final);
                }
            };
        };
        let key = Cell::functor(*functor);
        let before = self.state.registers.clone();
        let (cell, unbound) = self.split(term);
        let cell = match term {
            Term::Compound(_, known) if known == key => cell,
            _ => {
                let failure = self.failure(walk);
                self.expect_key(Term::Bound(cell), key, failure)
            }
        };
        for (index, argument) in arguments.iter().enumerate() {
            if !matches!(argument, Pattern::First(register) if walk.is_unused(*register)) {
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
        let built = self.build(pattern);
        let built = self.cell_of(built);
        self.bind(cell, built, is_final);
        self.join_after(read, &before);
    }

    /// Joins the current path with another. What only one has found out about older registers is
    /// forgotten, which costs less than merging it.
    pub fn join_after(&mut self, other: Path, before: &std::collections::BTreeMap<usize, Term>) {
        let mut paths = vec![other, self.suspend()];
        paths
            .iter_mut()
            .for_each(|path| path.state.registers.extend(before));
        self.join(paths);
    }

    pub fn unify(&mut self, walk: &mut Walk, left: Term, right: Term, is_final: bool) {
        let is_atomic = |term| {
            matches!(
                term,
                Term::Constant(_) | Term::Integer(_) | Term::NewestChoice
            )
        };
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
        } else {
            done.push(self.fork());
            self.emit.leave_if(is_same, done[0].block);
            if matches!(right, Term::Any(_)) {
                let (is_bound, path) = (self.emit.lacks_tag(value, Tag::Reference), self.fork());
                self.emit.leave_unless(is_bound, path.block);
                bindings.push((path, value, cell));
            }
            self.unify_bound(walk, cell, value);
        }
        done.push(self.suspend());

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

    /// Two different cells, neither a variable.
    fn unify_bound(&mut self, walk: &mut Walk, left: Value, right: Value) {
        let failure = self.failure(walk);
        self.leave_if_immediate(left, failure);
        let trail_all = self.emit.constant(self.state.trails_everything().into());
        let unified = self.call_helper(runtime::unify as *const (), &[trail_all, left, right]);
        self.note_trailing();
        let failure = self.failure(walk);
        self.emit.leave_unless(unified, failure);
    }

    /// Also if it is a variable: in all three cases the cell is the whole term.
    pub fn leave_if_immediate(&mut self, cell: Value, target: Block) {
        let tag = self.emit.lacks_tag(cell, Tag::Reference);
        let is_immediate = self
            .emit
            .compare(IntCC::UnsignedLessThanOrEqual, tag, Tag::Atom as i64);
        self.emit.leave_if(is_immediate, target);
    }

    fn bind(&mut self, variable: Value, value: Value, is_final: bool) {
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

fn tag_of(key: Cell) -> Tag {
    if key == Terms::LIST_KEY {
        Tag::List
    } else {
        Tag::Structure
    }
}
