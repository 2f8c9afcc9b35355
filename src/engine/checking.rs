//! Looking for mistakes in a program without running it.

use std::path::Path;

use super::{Engine, Error, Origin};
use crate::diagnostic::Diagnostic;
use crate::error::Thrown;
use crate::lint::{Checked, check};
use crate::load;
use crate::platform::Instant;

impl Engine {
    /// The mistakes in the program that these files make together, in the order of their text.
    ///
    /// Of the directives, only declarations and those that load other files are obeyed. The engine
    /// is not changed, but its predicates, operators and [rules](super::Builder::rules) count.
    ///
    /// # Errors
    /// [`Error::Io`] if one of the files cannot be read, or a limit. The time limit is for the
    /// whole check.
    ///
    /// ```
    /// assert!(hornlet::Engine::new().check_files(["prolog/sudoku.pl"])?.is_empty());
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn check_files(
        &self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<Vec<Diagnostic>, Error> {
        let paths = Vec::from_iter(paths);
        self.check(paths.iter().map(|path| Origin::File(path.as_ref())), |it| {
            it.found
        })
    }

    /// As [`Self::check_files`], for a text that messages call `name`.
    ///
    /// # Errors
    /// A limit, if the check reaches it.
    ///
    /// ```
    /// let found = hornlet::Engine::new().check_str("sizes", "size(List, N) :- lenght(List, N).")?;
    /// assert_eq!(found[0].help(), Some("did you mean `length/2`?"));
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn check_str(&self, name: &str, text: &str) -> Result<Vec<Diagnostic>, Error> {
        self.check([Origin::Text { name, text }], |it| it.found)
    }

    pub(super) fn check<'a, T>(
        &self,
        sources: impl IntoIterator<Item = Origin<'a>>,
        finish: impl FnOnce(Checked) -> T,
    ) -> Result<T, Error> {
        let deadline = self
            .limits
            .time
            .and_then(|time| Instant::now().checked_add(time));
        let (mut copy, mut found) = (self.clone(), Vec::new());
        load::begin_dry_run(&mut copy.machine);
        // The checker applies the rules itself, once it has seen every file.
        let rules = copy.machine.policy.rules.take();
        for source in sources {
            match copy.consult(source, deadline) {
                Ok(said) | Err(Error::Load(said)) => found.extend(said),
                Err(error) => return Err(error),
            }
        }
        copy.machine.policy.rules = rules;
        let transcript = load::take_transcript(&mut copy.machine);
        copy.machine.meter.set_deadline(deadline);
        match check(&mut copy.machine, transcript, found, finish).map_err(|throw| *throw.0) {
            Ok(result) => Ok(result),
            Err(Thrown::Stop(stop)) => Err(stop.into()),
            Err(_) => Err(Error::MemoryLimit),
        }
    }
}
