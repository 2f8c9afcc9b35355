//! Dereferencing terms, looking inside them, and building them.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::emitter::WORD;
use super::generator::Generator;
use super::state::{Held, Path, Term};
use crate::atom::Functor;
use crate::code::Pattern;
use crate::term::{Cell, Tag, Terms};

impl Generator<'_, '_> {
    /// Dereferences a term, and goes on emitting on the path where it is bound. Returns its cell,
    /// and the other path, where it is an unbound variable, perhaps with attributes. Unlike this
    /// function, `expect_tag` and `expect_unbound` treat an attributed variable as a mismatch.
    pub fn split(&mut self, term: Term) -> (Value, Option<Path>) {
        self.split_expecting(term, false)
    }

    /// If the term `is_usually_bound`, following references is laid out of the way.
    pub fn split_expecting(&mut self, term: Term, is_usually_bound: bool) -> (Value, Option<Path>) {
        let Term::Any(start) = term else {
            return (self.cell_of(term), None);
        };
        let (head, chase, bound) = (self.emit.block(), self.emit.block(), self.emit.block());
        if is_usually_bound {
            self.emit.chill(chase);
        }
        self.emit.jump(head, &[start]);
        let cell = self.emit.parameter(head, I64);
        self.emit.enter(head);
        let is_bound = self.emit.lacks_tag(cell, Tag::Reference);
        self.emit.branch(is_bound, bound, chase);

        self.emit.enter(chase);
        self.learn(term, Term::Any(cell));
        let (address, unbound) = (self.on_heap(cell), self.fork());
        let target = self.emit.load(address, 0);
        let is_plain = self.emit.ins().icmp(IntCC::Equal, target, cell);
        self.emit.leave_if(is_plain, unbound.block);
        let is_bound = self.emit.lacks_tag(target, Tag::Attributed);
        self.emit.leave_unless(is_bound, unbound.block);
        self.emit.jump(head, &[target]);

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
        // A branch straight to `head` would get a block for its argument, laid out among the warm ones.
        self.emit.leave_if(is_unbound, otherwise);
        self.emit.jump(head, &[target]);

        self.emit.enter(found);
        self.learn(term, Term::Bound(cell));
        cell
    }

    /// The term's dereferenced cell. Goes to `otherwise` if it is unbound.
    pub fn expect_bound(&mut self, term: Term, otherwise: Block) -> Value {
        let (cell, unbound) = self.split_expecting(term, true);
        if let Some(unbound) = unbound {
            let bound = self.emit.current();
            self.emit.chill(unbound.block);
            self.emit.enter(unbound.block);
            self.emit.jump(otherwise, &[]);
            self.emit.enter(bound);
        }
        cell
    }

    /// The variable that the term is. Goes to `otherwise` if it is bound.
    pub fn expect_unbound(&mut self, term: Term, otherwise: Block) -> Value {
        let (start, head) = (self.cell_of(term), self.emit.block());
        self.emit.jump(head, &[start]);
        let cell = self.emit.parameter(head, I64);
        self.emit.enter(head);
        let is_bound = self.emit.lacks_tag(cell, Tag::Reference);
        self.emit.leave_if(is_bound, otherwise);
        let address = self.on_heap(cell);
        let (target, further) = (self.emit.load(address, 0), self.emit.cold_block());
        let is_chain = self.emit.ins().icmp(IntCC::NotEqual, target, cell);
        self.emit.leave_if(is_chain, further);
        let found = self.emit.current();

        self.emit.enter(further);
        self.emit.jump(head, &[target]);
        self.emit.enter(found);
        self.learn(term, Term::Any(cell));
        cell
    }

    /// Goes to `otherwise` if an unbound variable has attributes.
    pub fn expect_plain(&mut self, variable: Value, otherwise: Block) {
        let address = self.on_heap(variable);
        let content = self.emit.load(address, 0);
        let is_attributed = self.emit.ins().icmp(IntCC::NotEqual, content, variable);
        self.emit.leave_if(is_attributed, otherwise);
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
            Pattern::Again(register, _) => self.register(register),
            Pattern::Constant(cell, _) => Term::Constant(cell),
            Pattern::Float(value) => Term::Float(self.emit.ins().f64const(value), None),
            Pattern::First(_) => {
                let offset = self.claim(1);
                Term::Any(self.build_at(pattern, offset))
            }
            Pattern::Compound(functor, ref arguments, _) => {
                let key = Cell::functor(functor);
                let header = usize::from(functor != Functor::LIST);
                let start = self.claim(header + arguments.len());
                if header > 0 {
                    self.build_at(&Pattern::constant(key), start);
                }
                for (index, argument) in (header..).zip(arguments) {
                    self.build_at(argument, start + index as i64 * WORD);
                }
                Term::Compound(self.pointer_to(start, tag_of(key)), key)
            }
        }
    }

    /// The word to store or to pass for a pattern.
    pub fn build_word(&mut self, pattern: &Pattern) -> Value {
        let held = self.build_held(pattern);
        self.word_of(held)
    }

    pub fn build_held(&mut self, pattern: &Pattern) -> Held {
        match pattern {
            Pattern::Again(register, _) => self.state.registers[register],
            _ => self.build(pattern).into(),
        }
    }

    /// Fills a new cell. A variable that first occurs there lives there.
    fn build_at(&mut self, pattern: &Pattern, offset: i64) -> Value {
        let word = match *pattern {
            Pattern::First(register) => {
                let variable = self.pointer_to(offset, Tag::Reference);
                self.set_register(register, Term::Any(variable));
                variable
            }
            _ => self.build_word(pattern),
        };
        self.store_on_top(word, offset);
        word
    }
}

fn tag_of(key: Cell) -> Tag {
    if key == Terms::LIST_KEY {
        Tag::List
    } else {
        Tag::Structure
    }
}
