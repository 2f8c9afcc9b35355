//! Laws that the functions must keep on each side of a machine word, and hard shapes of expression.

use dashu_int::IBig;
use proptest::prelude::*;

use super::*;
use crate::atom::Atoms;
use crate::error::Stop;
use crate::term::{Cell, Heap, Number};

fn call(name: &str, arguments: &[&Number]) -> Option<Number> {
    let (mut heap, mut atoms) = (Heap::default(), Atoms::default());
    let arguments: Vec<Cell> = arguments.iter().map(|n| heap.new_number(n)).collect();
    let term = heap.new_compound(atoms.intern(name), &arguments);
    evaluate(&heap, &atoms, term, &|| Ok(())).ok()
}

fn wide(value: i128) -> Number {
    IBig::from(value).into()
}

/// Integers of every length up to 126 bits, and those next to a power of two.
fn integers() -> impl Strategy<Value = i128> {
    prop_oneof![
        (any::<i128>(), 2..128).prop_map(|(bits, shift)| bits >> shift),
        (0..126, -2..=2i128, any::<bool>())
            .prop_map(|(log, near, minus)| near + (if minus { -1i128 } else { 1 } << log)),
    ]
}

proptest! {
    #[test]
    fn integer_functions_agree_with_wide_words(a in integers(), b in integers(), places in 0..200u32) {
        let binary = |name| call(name, &[&wide(a), &wide(b)]);
        let modulo = a.checked_rem(b).map(|remainder| (remainder + b) % b);
        prop_assert_eq!(binary("+"), Some(wide(a + b)));
        prop_assert_eq!(binary("-"), Some(wide(a - b)));
        prop_assert_eq!(binary("//"), a.checked_div(b).map(wide));
        prop_assert_eq!(binary("rem"), a.checked_rem(b).map(wide));
        prop_assert_eq!(binary("mod"), modulo.map(wide));
        prop_assert_eq!(binary("div"), modulo.map(|modulo| wide((a - modulo) / b)));
        prop_assert_eq!(binary("/\\"), Some(wide(a & b)));
        prop_assert_eq!(binary("\\/"), Some(wide(a | b)));
        prop_assert_eq!(binary("xor"), Some(wide(a ^ b)));
        prop_assert_eq!(compare(&wide(a), &wide(b)), a.cmp(&b));
        prop_assert_eq!(call("float", &[&wide(a)]), Some(Number::Float(a as f64)));

        let distance = wide(places.into());
        prop_assert_eq!(call(">>", &[&wide(a), &distance]), Some(wide(a >> places.min(127))));
        let shifted = call("<<", &[&wide(a), &distance]).unwrap();
        prop_assert_eq!(call(">>", &[&shifted, &distance]), Some(wide(a)));
    }

    #[test]
    fn a_common_factor_does_not_change_a_quotient(a: i32, b in 1..i32::MAX) {
        let scaled = |value: i32| Number::from(IBig::from(value) * IBig::from(7).pow(500));
        let quotient = Number::Float(f64::from(a) / f64::from(b));
        prop_assert_eq!(call("/", &[&scaled(a), &scaled(b)]), Some(quotient));
    }
}

#[test]
fn the_limit_on_size_is_exact() {
    for (name, base) in [("^", 2), ("<<", 1)] {
        let fits = |bits: usize| call(name, &[&wide(base), &wide(bits as i128 - 1)]).is_some();
        assert!(fits(Number::MAX_BITS) && !fits(Number::MAX_BITS + 1));
    }
}

#[test]
fn shared_subterms_are_not_evaluated_exponentially_often() {
    let (mut heap, mut atoms) = (Heap::default(), Atoms::default());
    let plus = atoms.intern("+");
    let sum = (0..100).fold(Cell::count(1), |sum, _| {
        heap.new_compound(plus, &[sum, sum])
    });
    assert_eq!(
        evaluate(&heap, &atoms, sum, &|| Ok(())).ok(),
        Some(wide(1 << 100))
    );
}

#[test]
fn a_cycle_of_any_length_is_an_error() {
    let (mut heap, mut atoms) = (Heap::default(), Atoms::default());
    let plus = atoms.intern("+");
    for length in [1, 2, 3, 1000] {
        let hole = heap.new_variable();
        let sum = (0..length).fold(hole, |sum, _| {
            heap.new_compound(plus, &[Cell::count(1), sum])
        });
        heap.bind(hole, sum);
        assert!(evaluate(&heap, &atoms, sum, &|| Ok(())).is_err());
    }
}

#[test]
fn work_on_big_integers_can_be_stopped() {
    let (mut heap, mut atoms) = (Heap::default(), Atoms::default());
    let power = heap.new_compound(atoms.intern("^"), &[Cell::count(7), Cell::count(100)]);
    assert!(evaluate(&heap, &atoms, power, &|| Err(Stop::Interrupted.into())).is_err());
}
