//! `call/N` in machine code, for a goal that is among the machine's [`Callees`]. Any other goal is
//! left to the builtin.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::emitter::{Emitter, Field, REGISTER_ARGUMENTS, WORD};
use super::stubs::call_exit;
use crate::machine::{Callee, Callees};
use crate::term::{Cell, Tag};

/// The entry of `call/N` with this many arguments after the goal.
pub fn entry(emit: &mut Emitter, parameters: &[Value], extra: usize) {
    let (state, in_registers) = parameters.split_at(2);
    let (start, unknown) = (emit.current(), emit.cold_block());
    emit.enter(unknown);
    call_exit(emit, parameters);
    emit.enter(start);

    let heap_base = emit.get(Field::HEAP_BASE);
    let (goal, functor) = goal_and_functor(emit, heap_base, in_registers[0], unknown);
    let whole = emit.add(functor, (extra as i64) << Cell::ARITY_SHIFT);
    let slot = look_up(emit, whole, unknown);

    let argument = |index| match in_registers.get(index) {
        Some(&cell) => cell,
        None => emit.get(Field::argument(index)),
    };
    let extras: Vec<Value> = (1..=extra).map(argument).collect();
    let arity = emit.ins().ushr_imm_s(functor, i64::from(Cell::ARITY_SHIFT));
    let bytes = emit.ins().imul_imm_s(arity, WORD);
    let (structure, arguments) = (
        emit.ins().iadd(heap_base, goal),
        emit.address_of(Field::argument(0)),
    );
    let first = emit.add(structure, WORD - Tag::Structure as i64);
    copy(emit, first, arguments, bytes);
    let rest = emit.ins().iadd(arguments, bytes);
    for (index, cell) in (0..).zip(extras) {
        emit.store(cell, rest, index * WORD);
    }

    emit.set(Field::CALLEE, slot);
    let (entries, offset) = (emit.get(Field::ENTRIES), emit.ins().imul_imm_s(slot, WORD));
    let entry = emit.ins().iadd(entries, offset);
    let code = emit.load(entry, 0);
    let cells = (0..REGISTER_ARGUMENTS).map(|index| emit.get(Field::argument(index)));
    let all: Vec<Value> = state.iter().copied().chain(cells).collect();
    emit.tail_call(code, &all);
}

/// Dereferences the goal. Goes to `otherwise` unless it is an atom or a structure.
fn goal_and_functor(
    emit: &mut Emitter,
    heap_base: Value,
    goal: Value,
    otherwise: Block,
) -> (Value, Value) {
    let [head, not_atom, not_structure, found] = [(); 4].map(|()| emit.block());
    emit.jump(head, &[goal]);
    let goal = emit.parameter(head, I64);
    emit.enter(head);
    let is_other = emit.lacks_tag(goal, Tag::Atom);
    emit.ins()
        .brif(is_other, not_atom, &[], found, &[goal.into()]);

    emit.enter(not_atom);
    let (address, is_other) = (
        emit.ins().iadd(heap_base, goal),
        emit.lacks_tag(goal, Tag::Structure),
    );
    emit.leave_if(is_other, not_structure);
    let functor = emit.load(address, -(Tag::Structure as i64));
    emit.jump(found, &[functor]);

    emit.enter(not_structure);
    let is_bound = emit.lacks_tag(goal, Tag::Reference);
    emit.leave_if(is_bound, otherwise);
    let target = emit.load(address, 0);
    let is_unbound = emit.ins().icmp(IntCC::Equal, target, goal);
    emit.ins()
        .brif(is_unbound, otherwise, &[], head, &[target.into()]);

    emit.enter(found);
    (goal, emit.parameter(found, I64))
}

/// The functor's slot.
fn look_up(emit: &mut Emitter, functor: Value, otherwise: Block) -> Value {
    let mixed = emit.ins().imul_imm_s(functor, Callees::MIXER as i64);
    let place = emit
        .ins()
        .ushr_imm_s(mixed, i64::from(u64::BITS - Callees::BITS));
    let (table, offset) = (
        emit.address_of(Field::CALLEES),
        emit.ins().imul_imm_s(place, size_of::<Callee>() as i64),
    );
    let callee = emit.ins().iadd(table, offset);
    let known = emit.load(callee, offset_of!(Callee, functor) as i64);
    let is_other = emit.ins().icmp(IntCC::NotEqual, known, functor);
    emit.leave_if(is_other, otherwise);
    emit.load(callee, offset_of!(Callee, slot) as i64)
}

fn copy(emit: &mut Emitter, from: Value, to: Value, bytes: Value) {
    let (again, done) = (emit.block(), emit.block());
    emit.ins().brif(bytes, again, &[bytes.into()], done, &[]);
    let left = emit.parameter(again, I64);
    emit.enter(again);
    let left = emit.add(left, -WORD);
    let (source, target) = (emit.ins().iadd(from, left), emit.ins().iadd(to, left));
    let cell = emit.load(source, 0);
    emit.store(cell, target, 0);
    emit.ins().brif(left, again, &[left.into()], done, &[]);
    emit.enter(done);
}
