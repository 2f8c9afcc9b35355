//! What the loader remembers: the sources that it has loaded, and the loads in progress.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashMap;

use super::conditional::Conditionals;
use super::file::File;
use crate::analysis::Passage;
use crate::code::{PredicateId, SourceId};
use crate::collections::IndexMap;
use crate::diagnostic::{Location, Reporter, Source};
use crate::lint::Layout;
use crate::machine::Machine;
use crate::program::{Name, Space};
use crate::syntax::{Bookmark, DoubleQuotes};
use crate::term::Stored;

/// What an engine has loaded, and is loading.
#[derive(Clone, Default)]
pub struct Loader {
    pub records: IndexMap<SourceId, Record>,
    /// Each was begun by a directive of the one before it.
    pub open: Vec<Load>,
    /// Whether it is a student's work that is being loaded, for a grader.
    pub is_submission: bool,
    /// In a dry run, all that has been read.
    pub transcript: Option<Vec<Passage>>,
}

#[derive(Clone)]
pub struct Record {
    pub file: Option<File>,
    /// The source that included this one, or else itself.
    pub owner: SourceId,
    /// The module that asked for it. A source without a header is loaded into that module.
    pub importer: Space,
    /// The module that its header declares.
    pub module: Option<Space>,
}

/// A load in progress.
#[derive(Clone)]
pub struct Load {
    pub id: SourceId,
    /// The source itself, then whatever is being included, the innermost last.
    pub texts: Vec<Text>,
    /// What expansion has made, which comes before the rest of the text.
    pub generated: VecDeque<Generated>,
    /// Whether the hooks have had their chance at `begin_of_file`.
    pub has_begun: bool,
    pub conditionals: Conditionals,
    /// The places of the goals that have been handed out.
    pub goals: Vec<Location>,
    /// The first clause of each predicate, or `None` once it has been reported as separated.
    pub first_clauses: HashMap<Name, Option<Location>>,
    pub latest: Option<Name>,
    /// The clause that was read last, unless something else has been since.
    pub previous: Option<Layout>,
    pub is_dry_run: bool,
    pub is_submission: bool,
    /// The predicates in which this load's clauses must take their old place among the host's.
    pub kept: Vec<(PredicateId, usize)>,
    /// The unit of tests that has begun and not ended.
    pub test_unit: Option<String>,
    /// The kinds of warning that the source has switched off.
    pub muted: Vec<&'static str>,
    /// How things stood before the load.
    pub double_quotes: DoubleQuotes,
    pub outer_module: Space,
    pub errors: usize,
}

impl Generated {
    /// The innermost load has none left. Stops holding their atoms, unless an outer one has some.
    pub fn release_all(m: &mut Machine) {
        let mut outer = m.state::<Loader>().open.iter();
        if outer.all(|load| load.generated.is_empty()) {
            m.program.release_held();
        }
    }
}

#[derive(Clone)]
pub struct Text {
    pub id: SourceId,
    pub source: Arc<Source>,
    pub at: Bookmark,
    /// Where the term begins that the hooks are looking at.
    pub expanding: Option<Bookmark>,
    /// Whether the next term is one that the hooks have seen, and left alone.
    pub is_kept: bool,
}

#[derive(Clone)]
pub struct Generated {
    pub term: Stored,
    pub source: SourceId,
    /// That of the term that it was made from.
    pub place: Location,
}

impl Load {
    pub fn new(m: &mut Machine, id: SourceId, source: Arc<Source>) -> Self {
        let mut load = Self {
            id,
            texts: Vec::new(),
            generated: VecDeque::new(),
            has_begun: false,
            conditionals: Conditionals::default(),
            goals: Vec::new(),
            first_clauses: HashMap::default(),
            latest: None,
            previous: None,
            is_dry_run: m.state::<Loader>().transcript.is_some(),
            kept: Vec::new(),
            is_submission: m.state::<Loader>().is_submission,
            test_unit: None,
            muted: Vec::new(),
            double_quotes: m.dialect.double_quotes,
            outer_module: m.source_module(),
            errors: m.state::<Reporter>().errors,
        };
        load.include(id, source);
        load
    }

    /// Reads this text before going on with the current one.
    pub fn include(&mut self, id: SourceId, source: Arc<Source>) {
        self.texts.push(Text {
            id,
            source,
            at: Bookmark::default(),
            expanding: None,
            is_kept: false,
        });
    }

    /// The sources that are being read, the innermost last.
    pub fn sources(&self) -> impl DoubleEndedIterator<Item = SourceId> {
        std::iter::once(self.id).chain(self.texts.iter().map(|text| text.id))
    }

    /// Says whether the load was free of errors.
    pub fn end(self, m: &mut Machine) -> bool {
        m.dialect.double_quotes = self.double_quotes;
        m.set_source_module(self.outer_module);
        Generated::release_all(m);
        m.state::<Reporter>().errors == self.errors
    }
}
