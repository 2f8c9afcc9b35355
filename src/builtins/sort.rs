//! Sorting in the standard order (ISO 8.4.3 and 8.4.4). Every sort is stable.
//!
//! Comparing terms means following pointers, so each key is first summarised in one word, its *rank*,
//! and the ranks are sorted as integers. Only keys of equal rank are then compared as terms.

use std::cmp::Ordering;

use crate::error::{Result, Throw};
use crate::machine::{Access::Pure, Builtin, Det, Machine};
use crate::term::{Cell, Number, View};

pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("sort", Pure, &Det(|m, lists| sort_list(m, lists, true))).is("iso"),
    Builtin::public("msort", Pure, &Det(|m, lists| sort_list(m, lists, false))),
    Builtin::public("keysort", Pure, &Det(keysort)).is("iso"),
    Builtin::public("sort", Pure, &Det(sort_on_key)),
];

/// How many levels of first arguments a rank may skip. See [`common_depth`].
const RANK_DEPTH: usize = 4;

/// Up to this many terms are compared without ranking them.
const FEW: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    rank: u64,
    pub(super) key: Cell,
    pub(super) item: Cell,
}

impl Entry {
    fn new(key: Cell, item: Cell) -> Self {
        Self { rank: 0, key, item }
    }
}

/// `sort(+List, ?Sorted)` and `msort/2`.
fn sort_list(m: &mut Machine, [list, sorted]: [Cell; 2], unique: bool) -> Result<bool> {
    let entries = entries(m, list, |_, item| Ok(item))?;
    m.expect_partial_list(sorted)?;
    unify_sorted(m, entries, sorted, unique, false)
}

/// `keysort(+Pairs, ?Sorted)`.
fn keysort(m: &mut Machine, [pairs, sorted]: [Cell; 2]) -> Result<bool> {
    let entries = entries(m, pairs, |m, pair| Ok(m.expect_pair(pair)?[0]))?;
    m.expect_partial_list(sorted)?;
    for pair in m.heap.list_elements(sorted).0 {
        m.optional(pair, Machine::expect_pair)?;
    }
    unify_sorted(m, entries, sorted, false, false)
}

/// `sort(+Position, +Order, +List, ?Sorted)`.
fn sort_on_key(m: &mut Machine, [position, order, list, sorted]: [Cell; 4]) -> Result<bool> {
    let steps = match m.heap.split_list(position) {
        Some(_) => m.expect_list(position)?,
        None => vec![position],
    };
    let mut path = Vec::new();
    for step in steps {
        path.extend(m.expect_natural(step)?.checked_sub(1));
    }
    let (unique, descending) = match m.text(m.expect_atom(order)?) {
        "@<" | "<" => (true, false),
        "@=<" | "=<" => (false, false),
        "@>" | ">" => (true, true),
        "@>=" | ">=" => (false, true),
        _ => return Err(Throw::domain_error("order", order)),
    };
    let entries = entries(m, list, |m, item| {
        m.heap.spend(path.len());
        m.poll_after_effort()?;
        path.iter().try_fold(item, |term, &index| {
            if !m.heap.deref(term).is_compound() {
                return Err(m.wrong_type("compound", term));
            }
            let argument = m.heap.arguments(term).get(index).copied();
            argument.ok_or_else(|| Throw::existence_error("argument", term))
        })
    })?;
    m.expect_partial_list(sorted)?;
    unify_sorted(m, entries, sorted, unique, descending)
}

pub(super) fn entries(
    m: &mut Machine,
    list: Cell,
    key: impl Fn(&Machine, Cell) -> Result<Cell>,
) -> Result<Vec<Entry>> {
    let items = m.expect_list(list)?;
    // The entries, and as many again for sorting them.
    m.reserve_cells(2 * items.len() * size_of::<Entry>() / size_of::<Cell>())?;
    let mut entries = Vec::with_capacity(items.len());
    for item in items {
        entries.push(Entry::new(m.heap.deref(key(m, item)?), item));
    }
    Ok(entries)
}

fn unify_sorted(
    m: &mut Machine,
    mut entries: Vec<Entry>,
    sorted: Cell,
    unique: bool,
    descending: bool,
) -> Result<bool> {
    // Reversing before and after leaves equal keys in their first order.
    if descending {
        entries.reverse();
    }
    sort(m, &mut entries)?;
    if descending {
        entries.reverse();
    }
    if unique {
        let mut kept = entries.len().min(1);
        for index in 1..entries.len() {
            if !same_key(m, entries[kept - 1], entries[index])? {
                entries[kept] = entries[index];
                kept += 1;
            }
        }
        entries.truncate(kept);
    }
    let list = m.new_list(entries.iter().map(|entry| entry.item))?;
    m.unify(sorted, list)
}

/// Whether two entries of the same sort have identical keys.
#[inline]
pub(super) fn same_key(m: &mut Machine, left: Entry, right: Entry) -> Result<bool> {
    Ok(left.rank == right.rank && compare(m, left, right)?.is_eq())
}

pub(super) fn sort(m: &mut Machine, entries: &mut [Entry]) -> Result<()> {
    if entries.len() > FEW {
        let depth = common_depth(m, entries);
        for entry in entries.iter_mut() {
            entry.rank = rank(m, first_argument(m, entry.key, depth));
            m.poll_after_effort()?;
        }
        sort_by_rank(entries);
    }
    let mut spare = Vec::new();
    (entries.chunk_by_mut(|left, right| left.rank == right.rank))
        .try_for_each(|ties| merge_sort(m, ties, &mut spare))
}

/// Ranks that lie close together, as small integers often do, are sorted by counting them.
fn sort_by_rank(entries: &mut [Entry]) {
    let ranks = entries.iter().map(|entry| entry.rank);
    let (least, greatest) = ranks.fold((u64::MAX, 0), |(least, greatest), rank| {
        (least.min(rank), greatest.max(rank))
    });
    if greatest - least > entries.len() as u64 {
        return entries.sort_by_key(|entry| entry.rank);
    }
    let bucket = |entry: &Entry| (entry.rank - least) as usize;
    let mut starts = vec![0; (greatest - least) as usize + 1];
    entries.iter().for_each(|entry| starts[bucket(entry)] += 1);
    let mut total = 0;
    for start in &mut starts {
        total += std::mem::replace(start, total);
    }
    let unsorted = entries.to_vec();
    for entry in &unsorted {
        let next = &mut starts[bucket(entry)];
        entries[*next] = *entry;
        *next += 1;
    }
}

/// Keys that all have the same functor, as pairs do, are ordered first by their first arguments. This
/// counts the levels for which that holds, so that ranks can be taken from below them.
fn common_depth(m: &Machine, entries: &[Entry]) -> usize {
    let functor = |entry: &Entry, depth| m.heap.functor(first_argument(m, entry.key, depth));
    let is_common = |&depth: &usize| {
        let first = functor(&entries[0], depth);
        first.is_some_and(|first| first.arity() > 0)
            && entries.iter().all(|entry| functor(entry, depth) == first)
    };
    (0..RANK_DEPTH).take_while(is_common).count()
}

#[inline]
fn first_argument(m: &Machine, term: Cell, depth: usize) -> Cell {
    (0..depth).fold(term, |term, _| m.heap.arguments(term)[0])
}

/// A word for the term's kind and the first 61 bits of its value. If two ranks differ, their order is
/// the standard order of the terms.
#[inline]
fn rank(m: &Machine, term: Cell) -> u64 {
    const SIGN: u64 = 1 << 63;
    let integer =
        |value: i64| (value.clamp(Cell::MIN_INTEGER, Cell::MAX_INTEGER) << 3) as u64 ^ SIGN;
    let (kind, value) = match m.heap.view(term) {
        View::Variable(variable) => (0, variable.bits()),
        // Floats lie among the integers, and NaN comes first.
        View::Number(Number::Float(value)) if m.is_swi() => (
            2,
            if value.is_nan() {
                0
            } else {
                integer(value.floor() as i64)
            },
        ),
        View::Number(Number::Float(value)) if value.is_sign_negative() => (1, !value.to_bits()),
        View::Number(Number::Float(value)) => (1, value.to_bits() ^ SIGN),
        View::Number(Number::Integer(value)) => (2, integer(value)),
        View::Number(Number::Big(value)) => (2, if value < 0.into() { 0 } else { u64::MAX }),
        View::String => {
            let mut bytes = m.heap.string(term).unwrap_or_default().bytes();
            (
                3,
                u64::from_be_bytes(std::array::from_fn(|_| bytes.next().unwrap_or(0))),
            )
        }
        View::Atom(atom) => (4, m.atoms.leading_bytes(atom)),
        View::Compound(_) => (5, 0),
    };
    kind << 61 | value >> 3
}

#[inline]
fn compare(m: &mut Machine, left: Entry, right: Entry) -> Result<Ordering> {
    if left.key == right.key {
        return Ok(Ordering::Equal);
    }
    m.tick()?;
    Ok(m.heap.compare(&m.atoms, left.key, right.key))
}

/// The standard library's sort cannot be interrupted, and may panic on cyclic terms, whose order is
/// not transitive. This one recurses only on the logarithm of the length.
fn merge_sort(m: &mut Machine, entries: &mut [Entry], spare: &mut Vec<Entry>) -> Result<()> {
    if entries.len() < 2 {
        return Ok(());
    }
    let middle = entries.len() / 2;
    merge_sort(m, &mut entries[..middle], spare)?;
    merge_sort(m, &mut entries[middle..], spare)?;
    if compare(m, entries[middle - 1], entries[middle])?.is_le() {
        return Ok(());
    }
    spare.clear();
    spare.extend_from_slice(&entries[..middle]);
    let (mut right, mut merged) = (middle, 0);
    for &left in spare.iter() {
        while right < entries.len() && compare(m, left, entries[right])?.is_gt() {
            entries[merged] = entries[right];
            (right, merged) = (right + 1, merged + 1);
        }
        entries[merged] = left;
        merged += 1;
    }
    Ok(())
}
