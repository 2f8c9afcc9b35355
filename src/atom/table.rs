//! The table that gives each text its one [`Atom`].

use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::mem::take;
use std::sync::{Arc, LazyLock};

use foldhash::fast::RandomState;

use super::{Atom, known};
use crate::collections::{Chunked, Table};

/// What an atom costs beyond its text: its entry, its bucket and the allocation's header.
const OVERHEAD: usize = 80;

#[derive(Clone)]
struct Entry {
    text: Arc<str>,
    characters: usize,
    /// See [`Atoms::leading_bytes`].
    leading_bytes: u64,
}

impl Entry {
    fn new(text: &str) -> Self {
        let mut bytes = text.bytes();
        Self {
            text: text.into(),
            characters: text.chars().count(),
            leading_bytes: u64::from_be_bytes(std::array::from_fn(|_| bytes.next().unwrap_or(0))),
        }
    }
}

/// An engine's atoms.
#[derive(Clone)]
pub struct Atoms {
    /// The first `frozen_count` atoms, if clones share those.
    frozen: Option<Arc<Frozen>>,
    frozen_count: usize,
    /// The rest.
    entries: Chunked<Option<Entry>>,
    by_text: Table<Atom>,
    /// The atom for each ASCII character. Like the known ones, these are never freed.
    ascii: [Atom; 128],
    /// How many atoms every engine starts with.
    permanent: usize,
    /// Numbers that the collector has freed.
    vacant: Vec<Atom>,
    hasher: RandomState,
    bytes: usize,
    is_swi: bool,
}

/// The fields of the same names, as they were when the table was frozen.
#[derive(Clone)]
struct Frozen {
    entries: Chunked<Option<Entry>>,
    by_text: Table<Atom>,
    vacant: Vec<Atom>,
}

impl Default for Atoms {
    fn default() -> Self {
        static KNOWN: LazyLock<Atoms> = LazyLock::new(|| {
            let mut atoms = Atoms {
                frozen: None,
                frozen_count: 0,
                entries: Chunked::default(),
                by_text: Table::default(),
                ascii: [Atom::NIL; _],
                permanent: 0,
                vacant: Vec::new(),
                hasher: RandomState::default(),
                bytes: 0,
                is_swi: false,
            };
            // A name that is listed twice must still take up both positions.
            for name in known::NAMES {
                atoms.add(name);
            }
            atoms.reindex();
            let character = |code| char::from(code as u8).to_string();
            atoms.ascii = std::array::from_fn(|code| atoms.find_or_add(&character(code)));
            atoms.permanent = atoms.count();
            atoms
        });
        KNOWN.clone()
    }
}

impl Atoms {
    /// Whether the engine is in SWI-Prolog's dialect. That changes what names mean, so it is kept
    /// here, where every layer can see it.
    #[inline]
    pub fn is_swi(&self) -> bool {
        self.is_swi
    }

    /// Names a list cell `'[|]'`, and makes the empty list a constant that no text stands for, which
    /// sorts before the atoms. Terms keep their cells, so what has been compiled stays right.
    pub fn adopt_swi(&mut self) {
        self.is_swi = true;
        self.entries[Atom::DOT.0 as usize] = Some(Entry::new("[|]"));
        self.entries[Atom::NIL.0 as usize] = Some(Entry {
            leading_bytes: 0,
            ..Entry::new("[]")
        });
        self.reindex();
        self.ascii[usize::from(b'.')] = self.find_or_add(".");
    }

    /// The atom for a name that comes from outside the engine, where lists have ISO's names.
    pub fn intern_iso(&mut self, text: &str, arity: usize) -> Atom {
        match (text, arity) {
            ("[]", _) => Atom::NIL,
            (".", 2) => Atom::DOT,
            _ => self.intern(text),
        }
    }

    /// The atom for an ASCII character.
    #[inline]
    pub fn ascii(&self, code: u8) -> Atom {
        self.ascii[usize::from(code)]
    }

    #[inline]
    pub fn intern(&mut self, text: &str) -> Atom {
        match *text.as_bytes() {
            [code @ ..128] => self.ascii(code),
            _ => self.find_or_add(text),
        }
    }

    fn find_or_add(&mut self, text: &str) -> Atom {
        let hash = self.hasher.hash_one(text);
        self.find_hashed(hash, text).unwrap_or_else(|| {
            let atom = self.add(text);
            self.by_text.insert(hash, atom);
            atom
        })
    }

    /// The atom with this text, if there is one already.
    pub fn find(&self, text: &str) -> Option<Atom> {
        self.find_hashed(self.hasher.hash_one(text), text)
    }

    #[inline]
    pub fn text(&self, atom: Atom) -> &str {
        &self.entry(atom).text
    }

    /// The text, without borrowing the table.
    pub fn shared_text(&self, atom: Atom) -> Arc<str> {
        self.entry(atom).text.clone()
    }

    /// The text's first eight bytes, padded with zeros. Two atoms that differ here can be ordered
    /// without reading their texts.
    #[inline]
    pub fn leading_bytes(&self, atom: Atom) -> u64 {
        self.entry(atom).leading_bytes
    }

    /// The order of the texts. UTF-8 sorts by bytes as it does by characters. If their first
    /// bytes do not settle it, `note_work` is told how many may be read.
    #[inline]
    pub fn compare(&self, left: Atom, right: Atom, note_work: impl FnOnce(usize)) -> Ordering {
        let (left, right) = (self.entry(left), self.entry(right));
        let order = left.leading_bytes.cmp(&right.leading_bytes);
        order.then_with(|| {
            note_work(left.text.len().min(right.text.len()));
            left.text.cmp(&right.text)
        })
    }

    /// The character, if the text has just one.
    #[inline]
    pub fn character(&self, atom: Atom) -> Option<char> {
        let entry = self.entry(atom);
        match (entry.characters, entry.text.len()) {
            (1, 1) => Some(entry.leading_bytes.to_be_bytes()[0].into()),
            (1, _) => entry.text.chars().next(),
            _ => None,
        }
    }

    /// The length in characters, in constant time.
    #[inline]
    pub fn length(&self, atom: Atom) -> usize {
        self.entry(atom).characters
    }

    /// One more than the highest number in use.
    pub fn count(&self) -> usize {
        self.frozen_count + self.entries.len()
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Makes the table quick to clone, however large it is. Later atoms are kept apart.
    pub fn freeze(&mut self) {
        self.thaw();
        self.frozen_count = self.entries.len();
        self.frozen = Some(Arc::new(Frozen {
            entries: take(&mut self.entries),
            by_text: take(&mut self.by_text),
            vacant: take(&mut self.vacant),
        }));
    }

    fn thaw(&mut self) {
        let Some(frozen) = self.frozen.take() else {
            return;
        };
        let mut all = Arc::unwrap_or_clone(frozen);
        for entry in self.entries.iter().flatten() {
            let atom = Atom(all.entries.len() as u32);
            all.by_text.insert(self.hasher.hash_one(&*entry.text), atom);
            all.entries.push(Some(entry.clone()));
        }
        (self.entries, self.by_text, self.vacant) = (all.entries, all.by_text, all.vacant);
        self.frozen_count = 0;
    }

    /// Frees every atom that is neither permanent nor `in_use`.
    pub fn retain(&mut self, in_use: impl Fn(Atom) -> bool) {
        self.thaw();
        for number in self.permanent..self.entries.len() {
            let atom = Atom(number as u32);
            if !in_use(atom)
                && let Some(entry) = self.entries[number].take()
            {
                self.bytes -= entry.text.len() + OVERHEAD;
                self.vacant.push(atom);
            }
        }
        self.reindex();
    }

    #[inline(always)]
    fn entry(&self, atom: Atom) -> &Entry {
        let number = atom.0 as usize;
        let entry = match &self.frozen {
            Some(frozen) if number < self.frozen_count => &frozen.entries[number],
            _ => &self.entries[number - self.frozen_count],
        };
        entry.as_ref().expect("an atom in use is never freed")
    }

    fn find_hashed(&self, hash: u64, text: &str) -> Option<Atom> {
        let find = |table: &Table<Atom>| table.find(hash, |&atom| self.text(atom) == text).copied();
        let frozen = self
            .frozen
            .as_ref()
            .and_then(|frozen| find(&frozen.by_text));
        frozen.or_else(|| find(&self.by_text))
    }

    fn add(&mut self, text: &str) -> Atom {
        self.bytes += text.len() + OVERHEAD;
        let entry = Some(Entry::new(text));
        if let Some(atom) = self.vacant.pop() {
            self.entries[atom.0 as usize] = entry;
            return atom;
        }
        self.entries.push(entry);
        Atom(self.count() as u32 - 1)
    }

    fn reindex(&mut self) {
        self.by_text = Table::default();
        for (number, entry) in self.entries.iter().enumerate() {
            let Some(Entry { text, .. }) = entry else {
                continue;
            };
            let hash = self.hasher.hash_one(&**text);
            let is_nameless = self.is_swi && Atom(number as u32) == Atom::NIL;
            if !is_nameless && self.find_hashed(hash, text).is_none() {
                self.by_text.insert(hash, Atom(number as u32));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_atoms_have_their_numbers() {
        let mut atoms = Atoms::default();
        for name in known::NAMES {
            assert_eq!(atoms.intern(name), Atom::known(name));
        }
    }

    #[test]
    fn atoms_keep_their_numbers_when_the_table_is_frozen_and_thawed() {
        let mut atoms = Atoms::default();
        let early = atoms.intern("early");
        atoms.freeze();
        let mut clone = atoms.clone();
        let (late, unused) = (clone.intern("late"), clone.intern("unused"));
        assert_eq!((clone.intern("early"), atoms.find("late")), (early, None));
        clone.freeze();
        clone.retain(|atom| atom != unused);
        let found = ["early", "late", "unused"].map(|text| clone.find(text));
        assert_eq!(found, [Some(early), Some(late), None]);
    }

    #[test]
    fn a_freed_number_is_used_again() {
        let mut atoms = Atoms::default();
        let (kept, dropped) = (atoms.intern("kept"), atoms.intern("dropped"));
        atoms.retain(|atom| atom == kept);
        assert_eq!(
            (atoms.find("kept"), atoms.find("dropped")),
            (Some(kept), None)
        );
        assert_eq!(atoms.intern("new"), dropped);
    }
}
