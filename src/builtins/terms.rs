//! Making terms and taking them apart (ISO 8.5).

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use foldhash::quality::FixedState;

use super::types::is_atomic;
use crate::atom::{Atom, Functor};
use crate::error::{Result, Throw};
use crate::machine::{Access::Pure, Builtin, Det, Machine};
use crate::syntax::WriteOptions;
use crate::term::{Cell, ListEnd};

pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("functor", Pure, &Det(functor)).is("iso"),
    Builtin::public("arg", Pure, &Det(arg)).is("iso"),
    Builtin::public("=..", Pure, &Det(univ)).is("iso"),
    Builtin::public("copy_term", Pure, &Det(copy_term)).is("iso"),
    Builtin::public("term_variables", Pure, &Det(term_variables)).is("iso"),
    Builtin::public("numbervars", Pure, &Det(numbervars)),
    Builtin::public("term_hash", Pure, &Det(term_hash)),
    Builtin::public("variant_sha1", Pure, &Det(variant_sha1)),
    Builtin::internal("same_cell", Pure, &Det(same_cell)),
    Builtin::internal("stored_size", Pure, &Det(stored_size)),
    Builtin::internal("skip_list", Pure, &Det(skip_list)),
    Builtin::internal("fresh_list", Pure, &Det(fresh_list)),
];

/// `variant_sha1(@Term, -Hash)`. Programs use it as a key that never collides, which 160 bits of SipHash
/// give as well as SHA-1 does. Variables are named by their order, so variants have the same text.
fn variant_sha1(m: &mut Machine, [term, hash]: [Cell; 2]) -> Result<bool> {
    let variables = m.heap.variables(term).into_iter().zip(0..);
    let options = WriteOptions {
        variable_names: variables
            .map(|(it, number)| (it, format!("V{number}")))
            .collect(),
        ..WriteOptions::canonical()
    };
    let text = m.term_text(term, options)?;
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let [a, b, c] = [0, 1, 2].map(|salt: u8| hasher.hash_one((salt, &text)));
    m.unify_atom(hash, &format!("{a:016x}{b:016x}{:08x}", c as u32))
}

/// `functor(?Term, ?Name, ?Arity)`. ISO 8.5.1.
fn functor(m: &mut Machine, [term, name, arity]: [Cell; 3]) -> Result<bool> {
    if !term.is_variable() {
        let (own_name, own_arity) = name_and_arity(m, term);
        return Ok(m.unify(name, own_name)? && m.unify_count(arity, own_arity)?);
    }
    if name.is_variable() || arity.is_variable() {
        return Err(Throw::instantiation_error());
    }
    if !is_atomic(name) {
        return Err(Throw::type_error("atomic", name));
    }
    let skeleton = match m.expect_natural(arity)? {
        0 => name,
        arity => {
            let functor = compound_functor(m, name, arity)?;
            m.heap.new_skeleton(functor)
        }
    };
    m.unify(term, skeleton)
}

/// A number is its own name.
fn name_and_arity(m: &Machine, term: Cell) -> (Cell, usize) {
    let functor = m.heap.functor(term);
    functor.map_or((term, 0), |functor| (functor.name.into(), functor.arity()))
}

/// Checks that such a term can be made.
fn compound_functor(m: &mut Machine, name: Cell, arity: usize) -> Result<Functor> {
    let name = m.expect_atom(name)?;
    if arity > Functor::MAX_ARITY {
        return Err(Throw::representation_error("max_arity"));
    }
    m.reserve_cells(arity)?;
    Ok(Functor::new(name, arity))
}

/// `arg(+Position, +Term, ?Argument)`. ISO 8.5.2.
fn arg(m: &mut Machine, [position, term, argument]: [Cell; 3]) -> Result<bool> {
    m.expect_integer(position)?;
    if !term.is_compound() {
        return Err(m.wrong_type("compound", term));
    }
    let index = m.expect_natural(position)?.wrapping_sub(1);
    match m.heap.arguments(term).get(index) {
        Some(&found) => m.unify(argument, found),
        None => Ok(false),
    }
}

/// `?Term =.. ?List`. ISO 8.5.3.
fn univ(m: &mut Machine, [term, list]: [Cell; 2]) -> Result<bool> {
    if !term.is_variable() {
        m.expect_partial_list(list)?;
        let (name, arity) = name_and_arity(m, term);
        m.reserve_cells(2 * arity)?;
        let arguments = m.heap.argument_list(term);
        let parts = m.heap.new_compound(Atom::DOT, &[name, arguments]);
        return m.unify(list, parts);
    }
    let made = match m.heap.measure_list(list) {
        (_, ListEnd::Variable(_)) => return Err(Throw::instantiation_error()),
        (_, ListEnd::Other) => return Err(Throw::type_error("list", list)),
        (length, ListEnd::Nil) => compose(m, list, length)?,
    };
    m.unify(term, made)
}

/// The term that a list of a name and arguments stands for.
fn compose(m: &mut Machine, list: Cell, length: usize) -> Result<Cell> {
    let parts = m.heap.split_list(list);
    let (name, rest) = parts.ok_or_else(|| Throw::domain_error("non_empty_list", list))?;
    let name = m.heap.deref(name);
    match length {
        1 if is_atomic(name) => return Ok(name),
        1 => return Err(m.wrong_type("atomic", name)),
        _ => {}
    }
    let functor = compound_functor(m, name, length - 1)?;
    Ok(m.heap.new_compound_of_list(functor, rest))
}

/// `copy_term(@Term, ?Copy)`. ISO 8.5.4.
fn copy_term(m: &mut Machine, [term, copy]: [Cell; 2]) -> Result<bool> {
    let made = if is_atomic(term) {
        term
    } else {
        m.heap.copy(term)
    };
    m.unify(copy, made)
}

/// `term_variables(@Term, ?Variables)`. ISO 8.5.5.
fn term_variables(m: &mut Machine, [term, variables]: [Cell; 2]) -> Result<bool> {
    m.expect_partial_list(variables)?;
    m.unify_list(variables, m.heap.variables(term))
}

/// `numbervars(?Term, +Start, -End)`.
fn numbervars(m: &mut Machine, [term, start, end]: [Cell; 3]) -> Result<bool> {
    const NAME: Atom = Atom::known("$VAR");
    m.expect_integer(start)?;
    let mut next = start
        .as_small()
        .ok_or_else(|| Throw::representation_error("max_integer"))?;
    for variable in m.heap.variables(term) {
        let number = m.heap.new_integer(next);
        let name = m.heap.new_compound(NAME, &[number]);
        m.heap.bind(variable, name);
        next += 1;
    }
    let next = m.heap.new_integer(next);
    m.unify(end, next)
}

/// `term_hash(@Term, -Hash)`: hashes the text, since an atom's number may change while it is unused.
fn term_hash(m: &mut Machine, [term, hash]: [Cell; 2]) -> Result<bool> {
    if !m.heap.is_ground(term) {
        return Ok(true);
    }
    let text = m.term_text(term, WriteOptions::canonical())?;
    m.unify_count(hash, FixedState::default().hash_one(text) as u32 as usize)
}

/// `same_cell(@Left, @Right)`: the same variable, the same compound term in memory, or equal constants.
fn same_cell(m: &mut Machine, [left, right]: [Cell; 2]) -> Result<bool> {
    Ok(left == right || is_atomic(left) && m.heap.identical(left, right))
}

/// `stored_size(@Term, -Cells)`, without the cell that points to it.
fn stored_size(m: &mut Machine, [term, size]: [Cell; 2]) -> Result<bool> {
    let cells = m.heap.store(term).cells().len();
    m.unify_count(size, cells.saturating_sub(1))
}

/// `skip_list(@List, -Length, -Tail)`: `Tail` is `[]`, the variable that ends a partial list, or
/// else the atom `fail`.
fn skip_list(m: &mut Machine, [list, length, tail]: [Cell; 3]) -> Result<bool> {
    let (count, end) = m.heap.measure_list(list);
    let end = match end {
        ListEnd::Nil => Cell::NIL,
        ListEnd::Variable(variable) => variable,
        ListEnd::Other => Atom::FAIL.into(),
    };
    Ok(m.unify_count(length, count)? && m.unify(tail, end)?)
}

/// `fresh_list(+Length, -List)`: a list of new variables.
fn fresh_list(m: &mut Machine, [length, list]: [Cell; 2]) -> Result<bool> {
    // Each element is the variable that lives in its own list cell.
    let start = m.heap.top();
    let indexes = 0..m.expect_natural(length)?;
    let made = m.new_list(indexes.map(|index| Cell::reference(start + 2 * index)))?;
    m.unify(list, made)
}
