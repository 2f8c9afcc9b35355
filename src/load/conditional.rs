//! Conditional compilation: `:- if(Goal).`, `:- elif(Goal).`, `:- else.` and `:- endif.`

use crate::analysis::Keyword;
use crate::diagnostic::Location;

/// The `if`s that are open at some point of a source, the innermost last.
#[derive(Clone, Default)]
pub struct Conditionals(Vec<Conditional>);

#[derive(Clone)]
struct Conditional {
    opened: Location,
    branch: Branch,
    has_else: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    /// No branch has been taken yet, and this one is skipped.
    Waiting,
    Taken,
    /// A branch has been taken already, or the whole conditional is inside a skipped one.
    Passed,
}

impl Conditionals {
    pub fn are_skipping(&self) -> bool {
        self.0
            .last()
            .is_some_and(|open| open.branch != Branch::Taken)
    }

    pub fn are_open(&self) -> bool {
        !self.0.is_empty()
    }

    /// Handles one of the four directives. Returns whether its condition must be run, or an error if it
    /// is out of place.
    pub fn pass(&mut self, keyword: Keyword, location: Location) -> Result<bool, &'static str> {
        if keyword == Keyword::If {
            let branch = if self.are_skipping() {
                Branch::Passed
            } else {
                Branch::Waiting
            };
            self.0.push(Conditional {
                opened: location,
                branch,
                has_else: false,
            });
            return Ok(branch == Branch::Waiting);
        }
        let open = self
            .0
            .last_mut()
            .ok_or("there is no `:- if` for this directive to belong to")?;
        if keyword == Keyword::Endif {
            self.0.pop();
            return Ok(false);
        }
        open.branch = match (open.branch, keyword) {
            (Branch::Waiting, Keyword::Else) => Branch::Taken,
            (Branch::Waiting, _) => Branch::Waiting,
            _ => Branch::Passed,
        };
        if open.has_else {
            return Err("only `:- endif` can come after `:- else`");
        }
        open.has_else = keyword == Keyword::Else;
        Ok(open.branch == Branch::Waiting)
    }

    /// Notes that the latest condition has succeeded.
    pub fn take_branch(&mut self) {
        if let Some(open) = self.0.last_mut() {
            open.branch = Branch::Taken;
        }
    }

    /// Closes them all, and says where each was opened.
    pub fn close(&mut self) -> Vec<Location> {
        self.0.drain(..).map(|open| open.opened).collect()
    }
}
