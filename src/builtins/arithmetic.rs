//! Evaluation (ISO 8.6), comparison of values (ISO 8.7), and the reversible `succ/2` and `plus/3`.

use crate::arith::{add, evaluable_functors, subtract};
use crate::atom::Functor;
use crate::code::Comparison::{self, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
use crate::error::{Result, Throw};
use crate::machine::{Access::Pure, Builtin, Det, Machine};
use crate::term::{Cell, Number};

pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("is", Pure, &Det(is)).is("iso, meta(?, expr)"),
    Builtin::public("=:=", Pure, &Det(|m, sides| compare(m, sides, Equal)))
        .is("iso, meta(expr, expr)"),
    Builtin::public("=\\=", Pure, &Det(|m, sides| compare(m, sides, NotEqual)))
        .is("iso, meta(expr, expr)"),
    Builtin::public("<", Pure, &Det(|m, sides| compare(m, sides, Less)))
        .is("iso, meta(expr, expr)"),
    Builtin::public(">", Pure, &Det(|m, sides| compare(m, sides, Greater)))
        .is("iso, meta(expr, expr)"),
    Builtin::public("=<", Pure, &Det(|m, sides| compare(m, sides, LessOrEqual)))
        .is("iso, meta(expr, expr)"),
    Builtin::public(
        ">=",
        Pure,
        &Det(|m, sides| compare(m, sides, GreaterOrEqual)),
    )
    .is("iso, meta(expr, expr)"),
    Builtin::public("succ", Pure, &Det(succ)),
    Builtin::public("plus", Pure, &Det(plus)),
    Builtin::internal("evaluable_indicators", Pure, &Det(evaluable_indicators)),
];

/// `?Value is +Expression`. ISO 8.6.1.
fn is(m: &mut Machine, [result, expression]: [Cell; 2]) -> Result<bool> {
    let value = m.value_of(expression)?;
    m.unify_number(result, &value)
}

fn compare(m: &Machine, [left, right]: [Cell; 2], comparison: Comparison) -> Result<bool> {
    let left = m.value_of(left)?;
    Ok(comparison.holds(&left, &m.value_of(right)?))
}

/// `evaluable_indicators(-List)`: `Name/Arity` for each evaluable functor.
fn evaluable_indicators(m: &mut Machine, [list]: [Cell; 1]) -> Result<bool> {
    let named =
        Vec::from_iter(evaluable_functors(&m.atoms).map(|(name, arity)| (name.to_owned(), arity)));
    let indicator = |(name, arity): (String, usize)| {
        m.heap
            .new_indicator(Functor::new(m.atoms.intern(&name), arity))
    };
    let indicators = named.into_iter().map(indicator).collect();
    m.unify_list(list, indicators)
}

/// `succ(?Natural, ?Next)`.
fn succ(m: &mut Machine, [natural, next]: [Cell; 2]) -> Result<bool> {
    const ONE: Number = Number::Integer(1);
    let given = m.optional(natural, Machine::expect_natural)?;
    match (given, m.optional(next, Machine::expect_natural)?) {
        (Some(_), _) => m.unify_number(next, &add(m.expect_number(natural)?, ONE)?),
        (None, Some(0)) => Ok(false),
        (None, _) => m.unify_number(natural, &subtract(m.expect_number(next)?, ONE)?),
    }
}

/// `plus(?Left, ?Right, ?Sum)`.
fn plus(m: &mut Machine, [left, right, sum]: [Cell; 3]) -> Result<bool> {
    let value = |term| m.optional(term, Machine::expect_number);
    match (value(left)?, value(right)?, value(sum)?) {
        (Some(left), Some(right), _) => m.unify_number(sum, &add(left, right)?),
        (Some(left), None, Some(sum)) => m.unify_number(right, &subtract(sum, left)?),
        (None, Some(right), Some(sum)) => m.unify_number(left, &subtract(sum, right)?),
        _ => Err(Throw::instantiation_error()),
    }
}
