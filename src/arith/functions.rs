//! The table of evaluable functors.

use std::f64::consts;

use self::Function::{Binary, Constant, Ternary, Unary, Varying};
use super::float::{apply, apply_between_poles, logarithm, to_integer};
use super::{bits, float, integer, mixed, sources, swi};
use crate::atom::{Atom, Atoms, Functor};
use crate::error::Result;
use crate::platform;
use crate::term::Cell;
use crate::term::Number::{self, Float, Integer};

/// What an evaluable functor computes.
#[derive(Clone, Copy)]
pub enum Function {
    Constant(fn() -> Number),
    /// It has no arguments, but its value changes, as that of `random` does.
    Varying(fn() -> Number),
    Unary(fn(Number) -> Result<Number>),
    Binary(fn(Number, Number) -> Result<Number>),
    Ternary(fn([Number; 3], bits::Poll) -> Result<Number>),
}

impl Function {
    const fn arity(self) -> usize {
        match self {
            Constant(_) | Varying(_) => 0,
            Unary(_) => 1,
            Binary(_) => 2,
            Ternary(_) => 3,
        }
    }
}

const fn common(name: &str, function: Function) -> (Functor, Function) {
    (Functor::new(Atom::known(name), function.arity()), function)
}

/// The functors that are looked up by number instead of by name, the most frequent first.
static COMMON: &[(Functor, Function)] = &[
    common("+", Binary(mixed::add)),
    common("-", Binary(mixed::subtract)),
    common("*", Binary(mixed::multiply)),
    common("/", Binary(float::divide)),
    common("//", Binary(integer::quotient)),
    common("mod", Binary(integer::modulo)),
    common("-", Unary(mixed::negate)),
    common("^", Binary(mixed::power)),
    common("**", Binary(float::power)),
    common("min", Binary(mixed::minimum)),
    common("max", Binary(mixed::maximum)),
    common("abs", Unary(mixed::absolute)),
    common("rem", Binary(integer::remainder)),
    common("div", Binary(integer::floor_quotient)),
    common("<<", Binary(bits::shift_left)),
    common(">>", Binary(bits::shift_right)),
    common("/\\", Binary(bits::and)),
    common("\\/", Binary(bits::or)),
    common("\\", Unary(bits::complement)),
    common("xor", Binary(bits::xor)),
    common("+", Unary(Ok)),
    common("sqrt", Unary(|x| apply(x, f64::sqrt))),
    common("float", Unary(|x| apply(x, |x| x))),
    common("integer", Unary(|x| to_integer(x, f64::round))),
    common("msb", Unary(bits::msb)),
    common("lsb", Unary(bits::lsb)),
    common("popcount", Unary(bits::popcount)),
];

#[rustfmt::skip]
static OTHERS: &[(&str, Function)] = &[
    ("truncate", Unary(|x| to_integer(x, f64::trunc))),
    ("trunc", Unary(|x| to_integer(x, f64::trunc))),
    ("round", Unary(|x| to_integer(x, f64::round))),
    ("floor", Unary(|x| to_integer(x, f64::floor))),
    ("ceiling", Unary(|x| to_integer(x, f64::ceil))),
    ("ceil", Unary(|x| to_integer(x, f64::ceil))),
    ("float_integer_part", Unary(|x| apply(x, f64::trunc))),
    ("float_fractional_part", Unary(|x| apply(x, f64::fract))),
    ("sign", Unary(mixed::sign)),
    ("copysign", Binary(float::copysign)),
    ("gcd", Binary(integer::gcd)),
    ("lcm", Binary(mixed::lcm)),
    ("succ", Unary(integer::successor)),
    ("plus", Binary(mixed::add)),
    ("inc", Unary(|x| mixed::add(x, Integer(1)))),
    ("dec", Unary(|x| mixed::subtract(x, Integer(1)))),
    ("getbit", Binary(bits::getbit)),
    ("powm", Ternary(bits::modular_power)),
    ("nexttoward", Binary(float::next_toward)),
    ("eval", Unary(Ok)),

    ("exp", Unary(|x| apply(x, f64::exp))),
    ("log", Unary(|x| logarithm(x, f64::ln))),
    ("log2", Unary(|x| logarithm(x, f64::log2))),
    ("log10", Unary(|x| logarithm(x, f64::log10))),
    ("log", Binary(float::logarithm_to_base)),
    ("erf", Unary(|x| apply(x, libm::erf))),
    ("erfc", Unary(|x| apply(x, libm::erfc))),
    ("lgamma", Unary(|x| apply(x, libm::lgamma))),

    ("sin", Unary(|x| apply(x, f64::sin))),
    ("cos", Unary(|x| apply(x, f64::cos))),
    ("tan", Unary(|x| apply(x, f64::tan))),
    ("cot", Unary(|x| apply_between_poles(x, |x| x.tan().recip()))),
    ("asin", Unary(|x| apply(x, f64::asin))),
    ("acos", Unary(|x| apply(x, f64::acos))),
    ("atan", Unary(|x| apply(x, f64::atan))),
    ("acot", Unary(|x| apply(x, |x| x.recip().atan()))),
    ("atan2", Binary(float::atan2)),
    ("atan", Binary(float::atan2)),
    ("sinh", Unary(|x| apply(x, f64::sinh))),
    ("cosh", Unary(|x| apply(x, f64::cosh))),
    ("tanh", Unary(|x| apply(x, f64::tanh))),
    ("asinh", Unary(|x| apply(x, f64::asinh))),
    ("acosh", Unary(|x| apply(x, f64::acosh))),
    ("atanh", Unary(|x| apply_between_poles(x, f64::atanh))),

    ("pi", Constant(|| Float(consts::PI))),
    ("e", Constant(|| Float(consts::E))),
    ("epsilon", Constant(|| Float(f64::EPSILON))),
    ("max_tagged_integer", Constant(|| Integer(Cell::MAX_INTEGER))),
    ("min_tagged_integer", Constant(|| Integer(Cell::MIN_INTEGER))),
    ("max_integer", Constant(|| Integer(i64::MAX))),
    ("min_integer", Constant(|| Integer(i64::MIN))),

    ("random", Unary(sources::random_below)),
    ("random_float", Varying(sources::random_float)),
    ("cputime", Varying(|| Float(platform::processor_time().as_secs_f64()))),
    ("realtime", Varying(|| Integer(platform::calendar_time().as_secs() as i64))),
];

/// In SWI-Prolog's dialect these are searched before [`COMMON`].
static SWI_COMMON: &[(Functor, Function)] = &[
    common("/", Binary(swi::divide)),
    common("^", Binary(swi::power)),
    common("**", Binary(swi::power)),
    common("min", Binary(swi::minimum)),
    common("max", Binary(swi::maximum)),
];

/// And these before [`OTHERS`].
static SWI_OTHERS: &[(&str, Function)] = &[
    ("inf", Constant(|| Float(f64::INFINITY))),
    ("infinite", Constant(|| Float(f64::INFINITY))),
    ("nan", Constant(|| Float(f64::NAN))),
    ("atan2", Binary(swi::atan2)),
    ("atan", Binary(swi::atan2)),
];

#[inline]
pub fn function(atoms: &Atoms, functor: Functor) -> Option<Function> {
    let among = |rows: &[(Functor, Function)]| Some(rows.iter().find(|row| row.0 == functor)?.1);
    let named = |rows| function_named(rows, atoms.text(functor.name), functor.arity());
    if atoms.is_swi() {
        (among(SWI_COMMON).or_else(|| among(COMMON)))
            .or_else(|| named(SWI_OTHERS).or_else(|| named(OTHERS)))
    } else {
        among(COMMON).or_else(|| named(OTHERS))
    }
}

fn function_named(rows: &[(&str, Function)], name: &str, arity: usize) -> Option<Function> {
    let matches = |row: &&(&str, Function)| row.1.arity() == arity && row.0 == name;
    rows.iter().find(matches).map(|row| row.1)
}

/// The name and arity of each evaluable functor.
pub fn evaluable_functors(atoms: &Atoms) -> impl Iterator<Item = (&str, usize)> {
    let common = COMMON.iter().map(|row| (atoms.text(row.0.name), row.1));
    let is_new = |row: &&(&str, Function)| {
        atoms.is_swi() && function_named(OTHERS, row.0, row.1.arity()).is_none()
    };
    let rows = common.chain(
        OTHERS
            .iter()
            .chain(SWI_OTHERS.iter().filter(is_new))
            .copied(),
    );
    rows.map(|(name, function)| (name, function.arity()))
}
