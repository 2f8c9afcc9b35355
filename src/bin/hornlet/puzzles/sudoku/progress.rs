//! The progress bar of a long batch.
//!
//! It is drawn on standard error, only on a terminal, and only once the batch has proved slow.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(500);

pub struct Progress {
    bar: ProgressBar,
    /// When to show the bar. `None` once it is showing, or if it never will.
    due: Option<Instant>,
    puzzles: u64,
}

impl Progress {
    /// A bar that measures bytes of `files`, or only counts puzzles if they come from a pipe.
    pub fn new(files: &[PathBuf]) -> Self {
        let length_of = |path: &PathBuf| {
            path.metadata()
                .ok()
                .filter(|file| file.is_file())
                .map(|file| file.len())
        };
        let length: Option<u64> = files.iter().map(length_of).sum();
        let template = match length {
            Some(_) => "{wide_bar} {percent:>3}%  {msg} puzzles, {eta} left",
            None => "{spinner} {msg} puzzles in {elapsed}",
        };
        let bar = ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden())
            .with_style(
                ProgressStyle::with_template(template).expect("the template is well formed"),
            )
            .with_finish(ProgressFinish::AndClear);
        let due = (!ProgressDrawTarget::stderr().is_hidden()).then(|| Instant::now() + PATIENCE);
        Self {
            bar,
            due,
            puzzles: 0,
        }
    }

    pub fn advance(&mut self, bytes: usize, is_puzzle: bool) {
        self.puzzles += u64::from(is_puzzle);
        self.bar.inc(bytes as u64);
        if self.puzzles > 1 && self.due.take_if(|due| *due <= Instant::now()).is_some() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        if !self.bar.is_hidden() {
            self.bar.set_message(HumanCount(self.puzzles).to_string());
        }
    }

    /// Runs `write`, with the bar out of the way if the text is going to the terminal.
    pub fn around<Result>(&self, to_terminal: bool, write: impl FnOnce() -> Result) -> Result {
        if to_terminal {
            self.bar.suspend(write)
        } else {
            write()
        }
    }
}
