//! `call/N` in machine code, for a goal that is among the machine's [`Callees`]. Any other goal is
//! left to the builtin.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::emitter::{Emitter, Field, REGISTER_ARGUMENTS, WORD};
use super::status;
use crate::atom::Functor;
use crate::machine::{Callee, Callees, QualifiedCallee};
use crate::term::{Cell, Tag};

/// Leaves machine code, for the run loop to make the call that has these parameters.
pub fn call_exit(emit: &mut Emitter, parameters: &[Value]) {
    parameters[2..]
        .iter()
        .enumerate()
        .for_each(|(index, &argument)| emit.set(Field::argument(index), argument));
    let status = emit.constant(status::CALL as i64);
    emit.exit(parameters[0], parameters[1], status);
}

/// The entry of `call/N` with this many arguments after the goal.
pub fn entry(emit: &mut Emitter, parameters: &[Value], extra: usize) {
    let (state, in_registers) = parameters.split_at(2);
    let (start, unknown) = (emit.current(), emit.cold_block());
    emit.enter(unknown);
    call_exit(emit, parameters);
    emit.enter(start);

    let heap_base = emit.get(Field::HEAP_BASE);
    let (goal, functor) = goal_and_functor(emit, heap_base, in_registers[0], unknown);
    let (not_plain, found) = (emit.block(), emit.block());
    let slot = look_up(emit, functor, extra, None, not_plain);
    emit.jump(found, &[goal, functor, slot]);

    emit.enter(not_plain);
    let (module, goal, functor) = strip_module(emit, heap_base, goal, functor, unknown);
    let slot = look_up(emit, functor, extra, Some(module), unknown);
    emit.jump(found, &[goal, functor, slot]);

    let [goal, functor, slot] = [(); 3].map(|()| emit.parameter(found, I64));
    emit.enter(found);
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

/// The innermost module of a qualified goal, with the goal inside and its functor. Goes to `otherwise`
/// if the goal is not qualified. It also gives up after a few qualifiers, since there may be a cycle.
fn strip_module(
    emit: &mut Emitter,
    heap_base: Value,
    goal: Value,
    functor: Value,
    otherwise: Block,
) -> (Value, Value, Value) {
    const MAX_QUALIFIERS: i64 = 4;
    let qualified = Cell::functor(Functor::QUALIFIED).bits() as i64;
    let is_plain = emit.ins().icmp_imm_s(IntCC::NotEqual, functor, qualified);
    emit.leave_if(is_plain, otherwise);
    let (again, deeper, done) = (emit.block(), emit.block(), emit.block());
    let allowed = emit.constant(MAX_QUALIFIERS);
    emit.jump(again, &[goal, allowed]);
    let [outer, allowed] = [(); 2].map(|()| emit.parameter(again, I64));
    emit.enter(again);
    let address = emit.ins().iadd(heap_base, outer);
    let [module, goal] =
        [1, 2].map(|index| emit.load(address, index * WORD - Tag::Structure as i64));
    let (module, _) = goal_and_functor(emit, heap_base, module, otherwise);
    let is_compound = emit.lacks_tag(module, Tag::Atom);
    emit.leave_if(is_compound, otherwise);
    let (goal, functor) = goal_and_functor(emit, heap_base, goal, otherwise);
    let is_plain = emit.ins().icmp_imm_s(IntCC::NotEqual, functor, qualified);
    emit.ins().brif(is_plain, done, &[], deeper, &[]);

    emit.enter(deeper);
    let allowed = emit.add(allowed, -1);
    emit.leave_unless(allowed, otherwise);
    emit.jump(again, &[goal, allowed]);

    emit.enter(done);
    (module, goal, functor)
}

/// The slot for the functor with `extra` more arguments, in the module if there is one.
fn look_up(
    emit: &mut Emitter,
    functor: Value,
    extra: usize,
    module: Option<Value>,
    otherwise: Block,
) -> Value {
    let functor = emit.add(functor, (extra as i64) << Cell::ARITY_SHIFT);
    let (key, table, size) = match module {
        None => (functor, offset_of!(Callees, plain), size_of::<Callee>()),
        Some(module) => {
            let shifted = emit
                .ins()
                .ishl_imm_s(module, i64::from(Callees::MODULE_SHIFT));
            let key = emit.ins().iadd(functor, shifted);
            (
                key,
                offset_of!(Callees, qualified),
                size_of::<QualifiedCallee>(),
            )
        }
    };
    let mixed = emit.ins().imul_imm_s(key, Callees::MIXER as i64);
    let place = emit
        .ins()
        .ushr_imm_s(mixed, i64::from(u64::BITS - Callees::BITS));
    let (tables, offset) = (
        emit.get(Field::CALLEES),
        emit.ins().imul_imm_s(place, size as i64),
    );
    let entry = emit.ins().iadd(tables, offset);
    let module = module.map(|module| (offset_of!(QualifiedCallee, module), module));
    for (field, expected) in [(offset_of!(Callee, functor), functor)]
        .into_iter()
        .chain(module)
    {
        let known = emit.load(entry, (table + field) as i64);
        let is_other = emit.ins().icmp(IntCC::NotEqual, known, expected);
        emit.leave_if(is_other, otherwise);
    }
    emit.load(entry, (table + offset_of!(Callee, slot)) as i64)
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
