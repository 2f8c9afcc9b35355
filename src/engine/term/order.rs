//! Equality, order and hashing of a host's terms, as `==/2` and `compare/3` have them.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use dashu_int::IBig;

use super::{Node, Term};

impl Node {
    /// The place of its kind in the standard order.
    fn rank(&self) -> u8 {
        match self {
            Self::Variable(_) => 0,
            Self::Float(_) => 1,
            Self::Integer(_) | Self::BigInteger(_) => 2,
            Self::String(_) => 3,
            Self::Atom(_) => 4,
            Self::Compound(_) => 5,
        }
    }

    /// Looks no further than a compound term's name and arity.
    fn compare_outermost(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Variable(left), Self::Variable(right)) => {
                Arc::as_ptr(left).cmp(&Arc::as_ptr(right))
            }
            (Self::Float(left), Self::Float(right)) => left.total_cmp(right),
            (Self::Integer(left), Self::Integer(right)) => left.cmp(right),
            (Self::Integer(left), Self::BigInteger(right)) => IBig::from(*left).cmp(right),
            (Self::BigInteger(left), Self::Integer(right)) => (**left).cmp(&IBig::from(*right)),
            (Self::BigInteger(left), Self::BigInteger(right)) => left.cmp(right),
            (Self::String(left), Self::String(right)) | (Self::Atom(left), Self::Atom(right)) => {
                left.cmp(right)
            }
            (Self::Compound(left), Self::Compound(right)) => {
                (left.arguments.len(), &left.name).cmp(&(right.arguments.len(), &right.name))
            }
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

/// ISO's standard order: variables, floats, integers, strings, atoms, and then compound terms by
/// arity, name and arguments. The order of two variables is arbitrary, but never changes.
impl Ord for Term {
    fn cmp(&self, other: &Self) -> Ordering {
        let mut pending = Vec::new();
        let mut next = Some((self, other));
        while let Some((left, right)) = next {
            let order = left.0.compare_outermost(&right.0);
            if order.is_ne() {
                return order;
            }
            if let (Node::Compound(left), Node::Compound(right)) = (&left.0, &right.0)
                && !Arc::ptr_eq(left, right)
            {
                pending.extend(left.arguments.iter().zip(&right.arguments).rev());
            }
            next = pending.pop();
        }
        Ordering::Equal
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let mut pending = Vec::new();
        let mut next = Some(self);
        while let Some(Self(node)) = next {
            node.rank().hash(state);
            match node {
                Node::Variable(variable) => Arc::as_ptr(variable).hash(state),
                Node::Float(value) => value.to_bits().hash(state),
                Node::Integer(value) => value.hash(state),
                Node::BigInteger(value) => value.hash(state),
                Node::String(text) | Node::Atom(text) => text.hash(state),
                Node::Compound(compound) => {
                    (&compound.name, compound.arguments.len()).hash(state);
                    pending.extend(&compound.arguments);
                }
            }
            next = pending.pop();
        }
    }
}
