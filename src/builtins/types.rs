//! Type tests (ISO 8.3), and `must_be/2`, which turns a failed one into an error.

use crate::atom::Atom;
use crate::error::{Result, Throw};
use crate::machine::{Access::Pure, Builtin, Det, Machine};
use crate::term::{Cell, ListEnd, Tag};

#[rustfmt::skip]
pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("var", Pure, &Det(|_, [term]| Ok(term.is_variable()))).is("iso"),
    Builtin::public("nonvar", Pure, &Det(|_, [term]| Ok(!term.is_variable()))).is("iso"),
    Builtin::public("atom", Pure, &Det(|m, [term]| Ok(is_atom(m, term)))).is("iso"),
    Builtin::public("number", Pure, &Det(|m, [term]| Ok(is_number(m, term)))).is("iso"),
    Builtin::public("integer", Pure, &Det(|m, [term]| Ok(m.heap.is_integer(term)))).is("iso"),
    Builtin::public("float", Pure, &Det(|_, [term]| Ok(term.tag() == Tag::Float))).is("iso"),
    Builtin::public("atomic", Pure, &Det(|_, [term]| Ok(is_atomic(term)))).is("iso"),
    Builtin::public("compound", Pure, &Det(|_, [term]| Ok(term.is_compound()))).is("iso"),
    Builtin::public("callable", Pure, &Det(|m, [term]| Ok(is_callable(m, term)))).is("iso"),
    Builtin::internal("is_string", Pure, &Det(|m, [term]| Ok(m.heap.is_string(term)))),
    Builtin::public("ground", Pure, &Det(|m, [term]| Ok(m.heap.is_ground(term)))).is("iso"),
    Builtin::public("acyclic_term", Pure, &Det(|m, [term]| Ok(m.heap.is_acyclic(term)))).is("iso"),
    Builtin::public("cyclic_term", Pure, &Det(|m, [term]| Ok(!m.heap.is_acyclic(term)))),
    Builtin::public("is_list", Pure, &Det(is_list)),
    Builtin::public("is_of_type", Pure, &Det(is_of_type)),
    Builtin::public("must_be", Pure, &Det(must_be)),
    // The same check, but its errors name the library predicate that asked for it.
    Builtin::internal("require", Pure, &Det(must_be)),
];

/// SWI-Prolog's `[]` is atomic, but is neither an atom nor callable.
fn is_reserved(m: &Machine, term: Cell) -> bool {
    term == Cell::NIL && m.is_swi()
}

fn is_atom(m: &Machine, term: Cell) -> bool {
    term.tag() == Tag::Atom && !is_reserved(m, term)
}

fn is_callable(m: &Machine, term: Cell) -> bool {
    term.is_compound() || is_atom(m, term)
}

fn is_number(m: &Machine, term: Cell) -> bool {
    m.heap.is_integer(term) || term.tag() == Tag::Float
}

pub(super) fn is_atomic(term: Cell) -> bool {
    !term.is_variable() && !term.is_compound()
}

fn is_list(m: &mut Machine, [term]: [Cell; 1]) -> Result<bool> {
    Ok(m.heap.measure_list(term).1 == ListEnd::Nil)
}

/// `is_of_type(+Type, @Term)`.
fn is_of_type(m: &mut Machine, [kind, term]: [Cell; 2]) -> Result<bool> {
    Ok(check(m, kind, term)?.is_ok())
}

/// `must_be(+Type, @Term)`.
fn must_be(m: &mut Machine, [kind, term]: [Cell; 2]) -> Result<bool> {
    check(m, kind, term)?.map(|()| true)
}

/// Checks `term` against the type `kind`. The outer error means that `kind` is not a type, and the
/// inner one that `term` does not belong to it.
fn check(m: &mut Machine, kind: Cell, term: Cell) -> Result<Result<()>> {
    let mut pending = Vec::new();
    let mut next = Some((kind, term));
    while let Some((kind, term)) = next {
        let (kind, term) = (m.heap.deref(kind), m.heap.deref(term));
        let name = m.text(m.expect_callable(kind)?.name);
        let verdict = match (name, m.heap.arguments(kind)) {
            (_, []) => check_named(m, name, term).ok_or_else(|| unknown_type(kind))?,
            ("list" | "list_of", &[inner]) => m.expect_list(term).map(|elements| {
                pending.extend(elements.iter().rev().map(|&element| (inner, element)));
            }),
            ("oneof", &[choices]) => {
                let mut found = false;
                for choice in m.expect_list(choices)? {
                    found = found || m.heap.identical(choice, term);
                    m.poll_after_effort()?;
                }
                check_domain(m, found, kind, term)
            }
            ("between", &[low, high]) => check_range(m, kind, [low, high], term),
            _ => return Err(unknown_type(kind)),
        };
        if verdict.is_err() {
            return Ok(verdict);
        }
        next = pending.pop();
        if next.is_some() {
            m.reserve(size_of_val(&pending[..]))?;
            m.tick()?;
        }
    }
    Ok(Ok(()))
}

fn unknown_type(kind: Cell) -> Throw {
    Throw::existence_error("type", kind)
}

/// Returns `None` if there is no type of that name.
fn check_named(m: &Machine, name: &str, term: Cell) -> Option<Result<()>> {
    let test = |passed: bool, expected| {
        passed
            .then_some(())
            .ok_or_else(|| m.wrong_type(expected, term))
    };
    let at_least = |least, expected| match m.expect_integer(term) {
        Err(_) if m.is_swi() => test(false, expected),
        value => test(value? >= least, expected),
    };
    let each = |expect: fn(&Machine, Cell) -> Result<char>| {
        (m.expect_list(term)?.into_iter()).try_for_each(|element| expect(m, element).map(drop))
    };
    Some(match name {
        "integer" => test(m.heap.is_integer(term), "integer"),
        "atom" | "symbol" => test(is_atom(m, term), "atom"),
        "list" | "proper_list" => match m.heap.measure_list(term).1 {
            ListEnd::Variable(_) => Err(Throw::instantiation_error()),
            end => test(end == ListEnd::Nil, "list"),
        },
        "list_or_partial_list" => m.expect_partial_list(term),
        "callable" => m.expect_callable(term).map(drop),
        "not_less_than_zero" => m.expect_natural(term).map(drop),
        "nonneg" => at_least(0, "nonneg"),
        "positive_integer" => at_least(1, "positive_integer"),
        "negative_integer" => m
            .expect_integer(term)
            .and_then(|value| test(value < 0, "negative_integer")),
        "number" => test(is_number(m, term), "number"),
        "rational" => test(m.heap.is_integer(term), "rational"),
        "stream" => m.expect_stream(term).map(drop),
        "cyclic" if m.heap.is_acyclic(term) => Err(Throw::domain_error("cyclic_term", term)),
        "float" => test(term.tag() == Tag::Float, "float"),
        "atomic" | "constant" => test(is_atomic(term), "atomic"),
        "compound" => test(term.is_compound(), "compound"),
        "boolean" | "bool" => test(
            matches!(term.as_atom(), Some(Atom::TRUE | Atom::FALSE)),
            if m.is_swi() { "boolean" } else { "bool" },
        ),
        "pair" => m.expect_pair(term).map(drop),
        "char" | "character" => m.expect_character(term).map(drop),
        "code" => m.expect_code(term).map(drop),
        "chars" => each(Machine::expect_character),
        "string" if m.is_swi() => test(m.heap.is_string(term), "string"),
        "codes" | "string" => each(Machine::expect_code),
        "text" if is_number(m, term) => test(false, "text"),
        "text" => m.expect_text(term).map(drop),
        "var" if !term.is_variable() => Err(Throw::uninstantiation_error(term)),
        "nonvar" if term.is_variable() => Err(Throw::instantiation_error()),
        "ground" if !m.heap.is_ground(term) => Err(Throw::instantiation_error()),
        "acyclic" if !m.heap.is_acyclic(term) => Err(Throw::representation_error("acyclic_term")),
        "any" | "var" | "nonvar" | "ground" | "acyclic" | "cyclic" => Ok(()),
        _ => return None,
    })
}

/// `between(Low, High)` asks for an integer if `Low` is one. The bounds may be `-inf` and `inf`.
fn check_range(m: &mut Machine, kind: Cell, [low, high]: [Cell; 2], term: Cell) -> Result<()> {
    if m.heap.is_integer(m.heap.deref(low)) {
        m.expect_integer(term)?;
    }
    let value = m.expect_number(term)?;
    let order = |bound| {
        m.expect_number(bound)
            .map(|bound| crate::arith::compare(&value, &bound))
    };
    let is_infinite =
        |bound| (m.heap.atom(bound)).is_some_and(|atom| matches!(m.text(atom), "inf" | "infinite"));
    let is_bottomless = (m.heap.unpack(low, Atom::MINUS)).is_some_and(|[bound]| is_infinite(bound));
    let inside =
        (is_bottomless || order(low)?.is_ge()) && (is_infinite(high) || order(high)?.is_le());
    check_domain(m, inside, kind, term)
}

fn check_domain(m: &mut Machine, inside: bool, domain: Cell, term: Cell) -> Result<()> {
    if inside {
        return Ok(());
    }
    if term.is_variable() {
        return Err(Throw::instantiation_error());
    }
    let class = if m.is_swi() {
        "type_error"
    } else {
        "domain_error"
    };
    let formal = m.heap.new_compound(m.atoms.intern(class), &[domain, term]);
    let context = m.heap.new_variable();
    Err(Throw::ball(
        m.heap.new_compound(Atom::ERROR, &[formal, context]),
    ))
}
