//! Running a program in one mode, and writing down all that can be observed of it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use hornlet::{Builder, Diagnostic, Dialect, Engine, Error, Native, Report};

use crate::draft::fair_copy;
use crate::program::Program;

pub const COMMON: &str = include_str!("common.pl");
pub const DRIVER: &str = include_str!("driver.pl");

/// Everything but what the loops' payloads use to break the rules.
pub static RULES: LazyLock<String> = LazyLock::new(|| {
    let mut names = Vec::from_iter(Engine::new().atoms().map(String::from));
    names.sort();
    names.dedup();
    let entries = names
        .iter()
        .flat_map(|name| (0..=8).map(move |arity| format!("{name}/{arity}")));
    let exists = |entry: &String| Engine::builder().allow_only([entry]).build().is_ok();
    let is_allowed = |entry: &String| !["false/0", "atom_length/2"].contains(&entry.as_str());
    Vec::from_iter(entries.filter(exists).filter(is_allowed)).join("\n")
});

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Mode {
    /// The interpreter with a low inference limit, to find the goals that run away.
    Pilot,
    /// What the others must agree with.
    Interpreted,
    Default,
    Stressed,
    Compiled,
    CompiledAndCollecting,
    Collecting,
}

impl Mode {
    fn builder(self) -> Builder {
        let builder = Engine::builder().inference_limit(100_000);
        // The tiers need different amounts of memory. So the interpreter gets far less, and a goal that
        // it cannot finish is not compared.
        let frugal = builder.clone().native(Native::Off).memory_limit(8 << 20);
        let ample = builder.memory_limit(256 << 20);
        match self {
            Self::Pilot => frugal
                .inference_limit(3000)
                .memory_limit(3 << 20)
                .time_limit(Duration::from_secs(60)),
            Self::Interpreted => frugal,
            Self::Default => ample,
            Self::Stressed => ample.stress(),
            Self::Compiled => ample.native(Native::Always),
            Self::CompiledAndCollecting => ample.native(Native::Always).collect_constantly(),
            Self::Collecting => ample.native(Native::Off).collect_constantly(),
        }
    }
}

/// What one goal did.
pub struct Transcript {
    /// Its output, how it ended, the reports, and the state that it left.
    pub text: String,
    pub inferences: usize,
    pub ran_away: bool,
    /// Whether it used up the time or the memory, which no two modes do at the same moment.
    pub is_inconclusive: bool,
}

/// An engine for each mode with the driver loaded. Clones share machine code, so the loader and the
/// driver are compiled only once.
pub struct Engines {
    prepared: HashMap<(Mode, bool, bool), Engine>,
    reports: Arc<Mutex<String>>,
    /// Where a program writes the clauses that it consults.
    scratch: PathBuf,
}

/// A program, loaded.
#[derive(Clone)]
pub struct Subject {
    engine: Engine,
    reports: Arc<Mutex<String>>,
}

impl Engines {
    pub fn new(folder: &Path) -> Self {
        Self {
            prepared: HashMap::new(),
            reports: Arc::default(),
            scratch: folder.join("revision.pl"),
        }
    }

    pub fn load(&mut self, mode: Mode, program: &Program) -> Subject {
        let key = (mode, program.has_rules, program.is_swi);
        if !self.prepared.contains_key(&key) {
            self.prepared.insert(key, self.prepare(mode, program));
        }
        let mut engine = self.prepared[&key].clone();
        let text = format!(":- style_check(-singleton). {}", fair_copy(&program.draft));
        // A clause that breaks the rules is loaded all the same.
        match engine.consult_str("program", &text) {
            Err(Error::Load(all)) if !all.iter().any(|it| it.kind() == "syntax_error") => {}
            Err(error) => panic!("{error}\n{text}"),
            Ok(_) => {}
        }
        self.reports.lock().unwrap().clear();
        Subject {
            engine,
            reports: self.reports.clone(),
        }
    }

    fn prepare(&self, mode: Mode, program: &Program) -> Engine {
        let reports = self.reports.clone();
        let builder = mode.builder().capture_output().on_report(move |report| {
            if let Report::Diagnostic(diagnostic) = report {
                *reports.lock().unwrap() += &in_full(diagnostic);
            }
        });
        let builder = builder.arguments([self.scratch.to_string_lossy()]);
        let builder = builder.dialect(if program.is_swi {
            Dialect::Swi
        } else {
            Dialect::Iso
        });
        let builder = if program.has_rules {
            builder.rules("rules", &*RULES)
        } else {
            builder
        };
        let mut engine = builder.build().unwrap();
        engine
            .consult_str("driver", &[COMMON, DRIVER].concat())
            .unwrap();
        assert!(engine.query("warm_up").holds().unwrap());
        engine.take_output();
        engine
    }
}

impl Subject {
    pub fn run(&mut self, goal: &str) -> Transcript {
        let result = self.engine.query(goal).holds();
        let mut text = self.engine.take_output();
        text += &match &result {
            Ok(verdict) => format!("{verdict}\n"),
            Err(error) => without_addresses(&format!("{error}\n")),
        };
        text.extend(self.engine.diagnosis().map(in_full));
        text += &std::mem::take(&mut *self.reports.lock().unwrap());

        let after = self.engine.query("aftermath(Inferences)").first();
        let inferences = after
            .ok()
            .flatten()
            .and_then(|it| it.get("Inferences").ok());
        text += &format!("{}{inferences:?} inferences\n", self.engine.take_output());
        Transcript {
            inferences: inferences.unwrap_or(0),
            ran_away: matches!(result, Err(Error::InferenceLimit)),
            is_inconclusive: matches!(result, Err(Error::MemoryLimit | Error::TimeLimit))
                || inferences.is_none()
                || text.contains("resource_error"),
            text,
        }
    }

    /// What the goal writes, if it succeeds within the limits.
    pub fn output_of(mut self, goal: &str) -> Option<String> {
        let result = self.engine.query(goal).holds();
        let text = self.engine.take_output();
        match result {
            Ok(true) => Some(text).filter(|text| !text.contains("resource_error")),
            Err(Error::InferenceLimit | Error::MemoryLimit | Error::TimeLimit) => None,
            other => panic!("{goal} gave {other:?}"),
        }
    }
}

/// With its help and its callers.
fn in_full(diagnostic: &Diagnostic) -> String {
    let (help, predicate) = (diagnostic.help(), diagnostic.predicate());
    let own = without_addresses(&format!("{diagnostic} {help:?} {predicate:?}\n"));
    own + &String::from_iter(diagnostic.notes().iter().map(in_full))
}

/// An unbound variable is written with its place on the heap, which is no part of the contract.
fn without_addresses(text: &str) -> String {
    let pieces = text.split('_').map(|piece| {
        let number = piece.strip_prefix('G').unwrap_or(piece);
        number.trim_start_matches(|it: char| it.is_ascii_digit())
    });
    Vec::from_iter(pieces).join("_")
}
