//! What an editor needs to know of a program: its mistakes, and where it names each predicate.

use std::path::Path;
use std::sync::Arc;

use super::{Engine, Error, Origin};
use crate::analysis::{Mention, Mentions};
use crate::builtins::predicate_entries;
use crate::diagnostic::{Diagnostic, Source};
use crate::load::Unsaved;
use crate::syntax::quoted_atom;

/// A program as an editor sees it. See [`Engine::survey`].
pub struct Survey {
    diagnostics: Vec<Diagnostic>,
    mentions: Mentions,
    sources: Vec<Arc<Source>>,
}

/// What the manual says of a builtin or library predicate. See [`Engine::reference`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReferenceEntry {
    /// The predicate's name, in quotes if it needs them.
    pub name: String,
    /// Its arity.
    pub arity: usize,
    /// A head with a mode for each argument, such as `msort(+List, ?Sorted)`.
    pub modes: &'static str,
    /// What it does, in a sentence or two.
    pub meaning: &'static str,
}

impl Engine {
    /// As [`Self::check_files`], and also finds each place that names a predicate.
    ///
    /// Each of `unsaved` is a path, and the bytes to take for that file. Such a file need not exist if
    /// it is among `paths`.
    ///
    /// # Errors
    /// As [`Self::check_files`].
    ///
    /// ```
    /// let text = "edge(a, b).\nstart(X) :- edge(X, _).";
    /// let survey = hornlet::Engine::new().survey(["new.pl"], [("new.pl", text)])?;
    /// let call = survey.mentions().last().unwrap();
    /// assert_eq!((&*call.name, call.range.start), ("edge", (2, 13)));
    /// assert_eq!(survey.definition(call).unwrap().range.start, (1, 1));
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn survey(
        &self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
        unsaved: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
    ) -> Result<Survey, Error> {
        let (paths, unsaved) = (Vec::from_iter(paths), Unsaved::new(unsaved));
        let origins = paths.iter().map(|it| Origin::Edited(it.as_ref(), &unsaved));
        self.check(origins, |checked| {
            let last = paths.last().map(|it| it.as_ref().to_string_lossy());
            let (m, program) = (checked.m, checked.program);
            let own = program
                .clauses()
                .filter(|it| Some(&*it.source.name) == last.as_deref());
            // The file's module is that of its first clause, since its header is read before that begins.
            let module = own
                .min_by_key(|it| (it.predicate.is_none(), it.span.start))
                .map(|it| it.module);
            Survey {
                mentions: Mentions::of(m, program, checked.meta, module.unwrap_or_default()),
                diagnostics: checked.found,
                sources: checked.sources,
            }
        })
    }

    /// The manual's entry for each builtin and library predicate.
    pub fn reference() -> impl Iterator<Item = ReferenceEntry> {
        predicate_entries().map(|(name, arity, modes, meaning)| ReferenceEntry {
            name: quoted_atom(name).into(),
            arity,
            modes,
            meaning,
        })
    }
}

impl Survey {
    /// The program's mistakes, as [`Engine::check_files`] gives them.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Each head, call and declaration, in the order of each source's text. Data is never among them.
    pub fn mentions(&self) -> &[Mention] {
        &self.mentions.all
    }

    /// The first head of the predicate that one of this survey's mentions names, or else its first
    /// declaration. A builtin, a library predicate or an undefined one has none.
    pub fn definition(&self, mention: &Mention) -> Option<&Mention> {
        self.definition_of(mention.predicate)
    }

    /// The [definitions](Self::definition) of the predicates that the last of the surveyed files can
    /// call without naming a module.
    pub fn visible(&self) -> impl Iterator<Item = &Mention> {
        self.mentions
            .visible
            .iter()
            .filter_map(|&it| self.definition_of(it))
    }

    /// The names of the sources that make up the program.
    pub fn source_names(&self) -> impl Iterator<Item = &str> {
        self.sources.iter().map(|source| &*source.name)
    }

    /// A line of one of those sources, counting from 1.
    pub fn line(&self, source_name: &str, number: usize) -> Option<&str> {
        let source = self.sources.iter().find(|it| it.name == source_name)?;
        source.line(number.try_into().ok()?)
    }

    fn definition_of(&self, predicate: usize) -> Option<&Mention> {
        self.mentions
            .all
            .get((*self.mentions.definitions.get(predicate)?)?)
    }
}
