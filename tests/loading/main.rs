//! Loading programs, as `docs/loading.md` describes it.

mod definitions;
mod dialects;
mod directives;
mod encodings;
mod expansion;
mod files;
mod manual;
mod modules;

use std::fs;
use std::path::PathBuf;

use hornlet::{Builder, Diagnostic, Engine, Error, Term};
use tempfile::TempDir;

/// An engine, and a folder for its files.
struct Project {
    engine: Engine,
    folder: TempDir,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        Self::with(Engine::builder(), files)
    }

    fn with(builder: Builder, files: &[(&str, &str)]) -> Self {
        let project = Self {
            engine: builder.capture_output().build().unwrap(),
            folder: tempfile::tempdir().unwrap(),
        };
        files
            .iter()
            .for_each(|(name, text)| project.write(name, text));
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Each diagnostic as `file:line kind`.
    #[track_caller]
    fn consult(&mut self, name: &str) -> Vec<String> {
        let path = self.path(name);
        let all = diagnostics(self.engine.consult_file(path));
        let brief = |it: &Diagnostic| {
            let file = it.source_name().rsplit(['/', '\\']).next().unwrap();
            format!("{file}:{} {}", it.line(), it.kind())
        };
        all.iter().map(brief).collect()
    }

    #[track_caller]
    fn consult_cleanly(&mut self, name: &str) {
        assert_eq!(self.consult(name), [""; 0]);
    }

    /// Every answer, then any error. In the query, `@name` is the path of that file.
    fn ask(&mut self, query: &str) -> String {
        let mut pieces = query.split('@');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_at(piece.find([')', ']', ',']).unwrap());
            text += &format!("{}{rest}", Term::from(self.path(name).to_str().unwrap()));
        }
        let shown = self.engine.query(&text).into_iter().map(|item| match item {
            Ok(answer) => answer.to_string(),
            Err(error) => error.to_string(),
        });
        Vec::from_iter(shown).join("; ")
    }
}

#[track_caller]
fn diagnostics(outcome: Result<Vec<Diagnostic>, Error>) -> Vec<Diagnostic> {
    let is_error = |it: &Diagnostic| it.severity() == hornlet::Severity::Error;
    match outcome {
        Ok(warnings) if !warnings.iter().any(is_error) => warnings,
        Err(Error::Load(all)) if all.iter().any(is_error) => all,
        other => panic!("{other:?}"),
    }
}
