//! Typing at `hornlet`. Every key waits for the output that invites it, so no test depends on time.

use rexpect::session::{PtySession, spawn_command};

use crate::sandpit::{Sandpit, assert_fits};

const PROMPT: &str = "| ?- ";
/// Reached only by a test that fails.
const PATIENCE_MILLISECONDS: u64 = 120_000;

pub struct Terminal(PtySession);

impl Terminal {
    /// One with line editing, at its first prompt.
    pub fn new(sandpit: &Sandpit, arguments: &[&str]) -> Self {
        Self::of_kind("xterm", sandpit, arguments).prompted()
    }

    /// One without, whose output is therefore exact. It does not echo lines.
    pub fn plain(sandpit: &Sandpit, arguments: &[&str]) -> Self {
        Self::of_kind("dumb", sandpit, arguments).prompted()
    }

    pub fn of_kind(kind: &str, sandpit: &Sandpit, arguments: &[&str]) -> Self {
        let mut command = sandpit.hornlet(arguments);
        command.env("TERM", kind);
        Self(spawn_command(command, Some(PATIENCE_MILLISECONDS)).unwrap())
    }

    fn prompted(mut self) -> Self {
        self.until(PROMPT);
        self
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
        self
    }

    /// Waits for the text, and gives all the output up to its end.
    #[track_caller]
    pub fn until(&mut self, text: &str) -> String {
        let before = self.0.exp_string(&text.replace('\n', "\r\n")).unwrap();
        before.replace('\r', "") + text
    }

    /// Waits for the text, and then for the prompt.
    #[track_caller]
    pub fn answers(&mut self, text: &str) {
        self.until(text);
        self.until(PROMPT);
    }

    /// Checks a session as a person would see it, from a prompt to just before another. It types the
    /// rest of each line that has a prompt, and the key or the Enter that follows a ` ? `.
    #[track_caller]
    pub fn play(&mut self, transcript: &str) {
        let mut expected = String::new();
        for (index, line) in transcript.lines().enumerate() {
            if let Some(query) = line.strip_prefix(PROMPT) {
                if index > 0 {
                    assert_fits(
                        &self.until(PROMPT),
                        &(std::mem::take(&mut expected) + PROMPT),
                    );
                }
                self.press(&format!("{query}\n"));
            } else if let Some((question, key)) = line.rsplit_once(" ? ") {
                assert_fits(&self.until(" ? "), &format!("{expected}{question} ? "));
                self.press(if key.is_empty() { "\r" } else { key });
                expected = format!("{key}\n");
            } else {
                expected += &format!("{line}\n");
            }
        }
        assert_fits(&self.until(PROMPT), &(expected + PROMPT));
    }

    /// Waits for the process to end, and gives its status.
    pub fn status(&mut self) -> i32 {
        self.0.exp_eof().unwrap();
        match self.0.process().wait().unwrap() {
            rexpect::process::WaitStatus::Exited(_, status) => status,
            other => panic!("{other:?}"),
        }
    }
}
