//! One clause, as a predicate keeps it.

use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use crate::code::{Code, SourceId};
use crate::term::{Cell, Heap, Stored, Tag, Terms};

#[derive(Clone)]
pub struct Clause {
    /// `Head :- Body` for a rule, and just `Head` for a fact.
    pub term: Stored,
    /// A fact has no code, since calling it only unifies the head. An asserted rule has none until it
    /// has been called.
    pub code: Option<Arc<Code>>,
    pub source: SourceId,
    /// The line where the clause starts, or 0 if that is not known.
    pub line: u32,
    /// Where the head's arguments begin and end in `term`.
    arguments: (u16, u16),
    is_rule: bool,
    is_tree: bool,
    /// Whether it is a fact whose arguments are all atoms and small integers, as most are.
    is_flat: bool,
    calls: CallCount,
}

/// Clones may lose each other's counts, which does no harm.
#[derive(Default)]
struct CallCount(AtomicU8);

impl Clone for CallCount {
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}

impl Clause {
    /// The memory that a clause takes beyond its cells: its entry, its allocation's header, and its
    /// share of the indexes.
    const OVERHEAD: usize = size_of::<Self>() + 96;

    /// A rule if there is code, and a fact if not.
    pub fn new(term: Stored, code: Option<Arc<Code>>, source: SourceId, line: u32) -> Self {
        let is_rule = code.is_some();
        Self {
            code,
            line,
            ..Self::without_code(term, is_rule, source)
        }
    }

    pub fn without_code(term: Stored, is_rule: bool, source: SourceId) -> Self {
        let (terms, root) = (term.terms(), term.root());
        let head = if is_rule {
            terms.arguments(root)[0]
        } else {
            root
        };
        // An image is laid out breadth first, so the head comes early.
        let start = match head.tag() {
            Tag::Structure => head.position() + 1,
            Tag::List => head.position(),
            _ => 0,
        };
        let arguments = terms.arguments(head);
        let is_flat = !is_rule && arguments.iter().all(|argument| argument.is_immediate());
        Self {
            arguments: (start as u16, (start + arguments.len()) as u16),
            is_tree: is_flat || term.is_tree(),
            is_flat,
            term,
            code: None,
            source,
            line: 0,
            is_rule,
            calls: CallCount::default(),
        }
    }

    #[inline]
    pub fn is_rule(&self) -> bool {
        self.is_rule
    }

    /// The head's arguments, which point into `self.term`.
    #[inline]
    pub fn arguments(&self) -> &[Cell] {
        &self.term.cells()[self.arguments.0.into()..self.arguments.1.into()]
    }

    /// The body, which points into `self.term`.
    #[inline]
    pub fn body(&self) -> Cell {
        match self.is_rule {
            true => self.term.terms().arguments(self.term.root())[1],
            false => Cell::TRUE,
        }
    }

    /// Counts a call to a rule that has no code, and returns how many there were before.
    pub fn count_call(&self) -> u8 {
        let calls = self.calls.0.load(Relaxed);
        self.calls.0.store(calls.saturating_add(1), Relaxed);
        calls
    }

    /// A copy of the head and of the body.
    #[inline]
    pub fn load(&self, heap: &mut Heap) -> (Cell, Cell) {
        let term = heap.load(&self.term);
        match *heap.arguments(term) {
            [head, body] if self.is_rule => (head, body),
            _ => (term, Cell::TRUE),
        }
    }

    /// Unifies a copy of the clause with a head's arguments, and only then with a body.
    #[inline(always)]
    pub fn unify(&self, heap: &mut Heap, arguments: &[Cell], body: Cell) -> bool {
        if !self.is_flat {
            return self.unify_parts(heap, arguments, body);
        }
        for (&mine, &theirs) in self.arguments().iter().zip(arguments) {
            if mine != theirs && !heap.unify_constant(theirs, mine) {
                return false;
            }
        }
        body == Cell::TRUE || heap.unify_constant(body, Cell::TRUE)
    }

    #[inline(never)]
    fn unify_parts(&self, heap: &mut Heap, arguments: &[Cell], body: Cell) -> bool {
        if self.is_tree {
            let head = (self.arguments().iter().copied()).zip(arguments.iter().copied());
            return heap.unify_parts(&self.term, head.chain([(self.body(), body)]));
        }
        let (head, own_body) = self.load(heap);
        let mut head = heap.places(head).zip(arguments);
        head.all(|(mine, &theirs)| heap.unify(mine, theirs)) && heap.unify(own_body, body)
    }

    pub fn bytes(&self) -> usize {
        Self::OVERHEAD + self.term.bytes() + self.code.as_ref().map_or(0, Code::bytes)
    }

    /// Whether a search may skip this clause. The test looks at least as deep as any index does, so the
    /// choice points that a call leaves do not depend on the indexes. The arguments have been
    /// dereferenced.
    #[inline(always)]
    pub(super) fn clashes(&self, terms: Terms, arguments: &[Cell]) -> bool {
        if !self.is_flat {
            return self.clashes_within(terms, arguments);
        }
        let mut pairs = self.arguments().iter().zip(arguments);
        pairs.any(|(&mine, &theirs)| mine != theirs && !theirs.is_variable())
    }

    #[inline(never)]
    fn clashes_within(&self, terms: Terms, arguments: &[Cell]) -> bool {
        let own = self.term.terms();
        let mut pairs = self.arguments().iter().zip(arguments);
        pairs.any(|(&mine, &theirs)| own.clashes(mine, terms, theirs))
    }

    /// Whether [`Self::clashes`] can tell more about this argument than its key does.
    pub(super) fn is_detailed(&self, argument: usize) -> bool {
        let argument = self.arguments()[argument];
        let parts = self.term.terms().arguments(argument);
        matches!(argument.tag(), Tag::Float | Tag::BigInteger)
            || parts.iter().any(|part| !part.is_variable())
    }
}
