//! The open documents, and what the engine last found in each.

use std::collections::BTreeSet;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use hornlet::{Engine, Survey};
use lsp_types::Uri;

use super::places::{Ruler, canonical, path_of, uri_of};

pub struct Workspace {
    engine: Engine,
    /// The one that changed last comes first.
    documents: Vec<Document>,
    /// The documents whose diagnostics are still to be cleared.
    closed: Vec<Uri>,
    /// Where to look for references.
    pub folders: Vec<PathBuf>,
}

struct Document {
    uri: Uri,
    path: PathBuf,
    version: i32,
    text: String,
    /// Of the program that starts at this document, unless that has changed since.
    survey: Option<Result<Rc<Surveyed>, String>>,
    is_published: bool,
}

/// A survey, and the name in it of the file that it was made for.
pub struct Surveyed {
    pub survey: Survey,
    pub source: String,
}

impl Surveyed {
    pub fn ruler(&self) -> Ruler<'_> {
        Ruler {
            survey: &self.survey,
            source: &self.source,
        }
    }
}

impl Workspace {
    pub fn new(engine: Engine) -> Self {
        Self {
            engine,
            documents: Vec::new(),
            closed: Vec::new(),
            folders: Vec::new(),
        }
    }

    pub fn set_text(&mut self, uri: Uri, version: i32, text: String) {
        self.remove(&uri);
        self.closed.retain(|it| *it != uri);
        let path = canonical(path_of(&uri));
        self.documents.insert(
            0,
            Document {
                uri,
                path,
                version,
                text,
                survey: None,
                is_published: false,
            },
        );
    }

    pub fn close(&mut self, uri: Uri) {
        self.remove(&uri);
        self.closed.push(uri);
    }

    /// Forgets a document, and the surveys that have read it.
    fn remove(&mut self, uri: &Uri) {
        self.documents.retain(|it| it.uri != *uri);
        let path = canonical(path_of(uri));
        for document in &mut self.documents {
            let has_read =
                |it: &Surveyed| it.survey.source_names().any(|name| canonical(name) == path);
            if matches!(&document.survey, Some(Ok(surveyed)) if has_read(surveyed)) {
                (document.survey, document.is_published) = (None, false);
            }
        }
    }

    /// For when files may have changed on the disk.
    pub fn forget_surveys(&mut self) {
        for document in &mut self.documents {
            (document.survey, document.is_published) = (None, false);
        }
    }

    /// A document whose diagnostics are out of date in the editor, with its version if it is open.
    pub fn next_unpublished(&mut self) -> Option<(Uri, Option<i32>)> {
        if let Some(uri) = self.closed.pop() {
            return Some((uri, None));
        }
        let document = self.documents.iter_mut().find(|it| !it.is_published)?;
        document.is_published = true;
        Some((document.uri.clone(), Some(document.version)))
    }

    /// The survey of an open document, or why there is none.
    pub fn surveyed(&mut self, uri: &Uri) -> Result<Rc<Surveyed>, String> {
        let index = self.documents.iter().position(|it| it.uri == *uri);
        let index = index.ok_or("it is not open")?;
        let survey = self.documents[index]
            .survey
            .take()
            .unwrap_or_else(|| self.survey_file(&self.documents[index].path).map(Rc::new));
        self.documents[index].survey.insert(survey).clone()
    }

    /// Surveys the program that starts at a file. `NAME.plt` tests `NAME.pl`, so that comes before it.
    pub fn survey_file(&self, path: &Path) -> Result<Surveyed, String> {
        let is_test = path.extension().is_some_and(|it| it == "plt");
        let tested = Some(path.with_extension("pl")).filter(|it| is_test && it.is_file());
        let unsaved = self.documents.iter().map(|it| (&it.path, &it.text));
        let paths = tested.iter().map(PathBuf::as_path).chain([path]);
        // A survey works on a copy of the engine, so even a bug in it need not end the session.
        let survey = catch_unwind(AssertUnwindSafe(|| self.engine.survey(paths, unsaved)))
            .map_err(|_| "hornlet has a bug; the server's log has the details")?
            .map_err(|error| error.to_string())?;
        Ok(Surveyed {
            survey,
            source: path.to_string_lossy().into(),
        })
    }

    /// The editor's own URI for an open file, since it may not recognise another spelling.
    pub fn uri(&self, source: &str) -> Option<Uri> {
        let path = canonical(source);
        let open = self.documents.iter().find(|it| it.path == path);
        open.map(|it| it.uri.clone()).or_else(|| uri_of(&path))
    }

    /// The open documents and the folders' Prolog files whose text has this word.
    pub fn files_with(&self, word: &str) -> BTreeSet<PathBuf> {
        /// These bound the time of a search, in a workspace that is a whole home folder.
        const MAX_ENTRIES: usize = 20_000;
        const MAX_BYTES: u64 = 4 << 20;
        let is_visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let entries = self.folders.iter().flat_map(|it| {
            walkdir::WalkDir::new(it)
                .into_iter()
                .filter_entry(is_visible)
        });
        let has_word = |entry: &walkdir::DirEntry| {
            entry
                .path()
                .extension()
                .is_some_and(|it| it == "pl" || it == "plt" || it == "pro")
                && entry
                    .metadata()
                    .is_ok_and(|it| it.is_file() && it.len() <= MAX_BYTES)
                && fs::read(entry.path())
                    .is_ok_and(|it| String::from_utf8_lossy(&it).contains(word))
        };
        let saved = entries.take(MAX_ENTRIES).flatten().filter(has_word);
        let open = self.documents.iter().filter(|it| it.text.contains(word));
        saved
            .map(|it| canonical(it.path()))
            .chain(open.map(|it| it.path.clone()))
            .collect()
    }
}
