//! Comparing the modes on one program after another, and reporting the first disagreement.

use std::fs;
use std::io::Write;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;

use crate::author::Dialect;
use crate::draft::{fair_copy, shrink, thin_out};
use crate::program::Program;
use crate::transcript::{COMMON, DRIVER, Engines, Mode, RULES};

/// How long a program's loops go on, and in which modes.
pub struct Course {
    /// Of the first loop. A second runs a sixth as long, on predicates that are already hot.
    pub rounds: usize,
    /// A loop is cut short if it would take more inferences.
    pub inferences: usize,
    pub modes: &'static [Mode],
}

/// What the pilot has found out about a goal.
#[derive(Clone)]
enum Step {
    /// The cost is that of one round, in inferences.
    Loop {
        number: usize,
        cost: usize,
    },
    Query(usize),
}

struct Trials {
    engines: Engines,
    folder: PathBuf,
}

/// Panics at the first program on which the modes disagree.
pub fn compare_modes(name: &str, seeds: Range<u64>, courses: &[Course]) {
    // Each thread compiles the driver anew, which only a long run repays.
    let (count, cores) = (seeds.clone().count(), thread::available_parallelism());
    let threads = cores.map_or(1, usize::from).min(count.div_ceil(500));
    let (agreed, has_failed) = (AtomicUsize::new(0), AtomicBool::new(false));
    // The test harness holds back what `eprintln!` writes, and a crash would lose it.
    #[expect(clippy::explicit_write)]
    let say = |line: String| writeln!(std::io::stderr(), "{name}: {line}").unwrap();
    let work = |first: u64| {
        let mut trials = Trials::new(&format!("{name}-{first}"));
        let saved = trials.folder.join("program.pl");
        say(format!("after a crash, see {}", saved.display()));
        for seed in (first..seeds.end).step_by(threads) {
            let attempt = AssertUnwindSafe(|| trials.try_seed(seed, courses));
            if has_failed.load(Relaxed) || catch_unwind(attempt).is_err() {
                return has_failed.store(true, Relaxed);
            }
            let agreed = agreed.fetch_add(1, Relaxed) + 1;
            if agreed % 1000 == 0 || agreed == count {
                say(format!("{agreed} programs agreed"));
            }
        }
    };
    thread::scope(|scope| {
        for first in seeds.clone().take(threads) {
            scope.spawn(move || work(first));
        }
    });
    assert_eq!(agreed.into_inner(), count, "too few programs agreed");
}

impl Trials {
    fn new(name: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("program.rules"), &*RULES).unwrap();
        Self {
            engines: Engines::new(&folder),
            folder,
        }
    }

    fn try_seed(&mut self, seed: u64, courses: &[Course]) {
        let program = Program::new(seed, Dialect::Full);
        self.save(seed, &program, Mode::Pilot, &[]);
        let steps = self.plan(&program);
        for course in courses {
            let goals = Vec::from_iter(steps.iter().map(|step| step.goal(course, &program)));
            if let Some((mode, difference)) = self.compare(seed, &program, course.modes, &goals) {
                self.report(seed, program, mode, goals, difference);
            }
        }
    }

    /// The loops and queries that end soon enough. The queries come last, when the code is hot.
    fn plan(&mut self, program: &Program) -> Vec<Step> {
        const ROUNDS: usize = 8;
        let pilot = self.engines.load(Mode::Pilot, program);
        let start = pilot.clone().run("true").inferences;
        // Writing takes time too.
        let cost = |goal: String| {
            let trial = pilot.clone().run(&goal);
            let is_tame = !trial.ran_away && !trial.is_inconclusive && trial.text.len() < 20_000;
            is_tame.then(|| trial.inferences - start + trial.text.len() / 8)
        };
        let loops = (0..program.loops).filter_map(|number| {
            let cost = cost(spin(number, ROUNDS))?.div_ceil(ROUNDS);
            Some(Step::Loop { number, cost })
        });
        let queries = (0..program.queries).filter(|&number| cost(ask(number)).is_some());
        loops.chain(queries.map(Step::Query)).collect()
    }

    /// The first of the modes that differs from the interpreter, and how.
    fn compare(
        &mut self,
        seed: u64,
        program: &Program,
        modes: &[Mode],
        goals: &[String],
    ) -> Option<(Mode, String)> {
        self.save(seed, program, Mode::Interpreted, goals);
        let mut interpreter = self.engines.load(Mode::Interpreted, program);
        let expected = goals.iter().map(|goal| interpreter.run(goal));
        let expected = Vec::from_iter(expected.take_while(|it| !it.is_inconclusive));
        modes.iter().find_map(|&mode| {
            self.save(seed, program, mode, goals);
            let mut subject = self.engines.load(mode, program);
            goals.iter().zip(&expected).find_map(|(goal, expected)| {
                let difference = difference(&expected.text, &subject.run(goal).text)?;
                Some((mode, format!("{goal}: {difference}")))
            })
        })
    }

    fn report(
        &mut self,
        seed: u64,
        mut program: Program,
        mode: Mode,
        mut goals: Vec<String>,
        mut difference: String,
    ) -> ! {
        let mut fails = |program: &Program, goals: &[String]| {
            let found = self.compare(seed, program, &[mode], goals);
            found.map(|(_, latest)| difference = latest).is_some()
        };
        thin_out(&mut goals, |goals| fails(&program, goals));
        program.draft = shrink(&program.draft, |draft| {
            let draft = draft.into();
            fails(&Program { draft, ..program }, &goals)
        });
        let listing = self.save(seed, &program, mode, &goals);
        panic!("{mode:?} differs from Interpreted\n{listing}\n{difference}");
    }

    /// Leaves a file that the command line can run, and gives all of it but the driver.
    fn save(&self, seed: u64, program: &Program, mode: Mode, goals: &[String]) -> String {
        let rules = if program.has_rules {
            ", under program.rules"
        } else {
            ""
        };
        let (goals, text) = (goals.join(", "), fair_copy(&program.draft));
        let listing = format!("% Seed {seed}, mode {mode:?}{rules}: {goals}\n{text}");
        let whole = [":- style_check(-singleton). ", &listing, COMMON, DRIVER].join("");
        fs::write(self.folder.join("program.pl"), whole).unwrap();
        listing
    }
}

impl Step {
    fn goal(&self, course: &Course, program: &Program) -> String {
        match *self {
            Self::Loop { number, cost } => {
                let rounds = course.rounds.min(course.inferences / cost).max(8);
                // The late clauses of a table begin to warm up only when its entry has been compiled.
                let rounds = if program.has_table {
                    2 * rounds
                } else {
                    rounds
                };
                spin(number, if number == 0 { rounds } else { rounds / 6 })
            }
            Self::Query(number) => ask(number),
        }
    }
}

/// The turn leaves enough rounds for code that has been surprised to be compiled again.
fn spin(number: usize, rounds: usize) -> String {
    format!("spin(loop{number}, {rounds}, {})", rounds / 7 + 2)
}

fn ask(number: usize) -> String {
    format!("ask({number})")
}

/// Both texts, from the first line where they part.
fn difference(expected: &str, found: &str) -> Option<String> {
    (expected != found).then(|| {
        let pairs = expected.lines().zip(found.lines());
        let alike = pairs.take_while(|(left, right)| left == right).count();
        let [expected, found] = [expected, found]
            .map(|text| Vec::from_iter(text.lines().skip(alike).take(5)).join("\n"));
        format!("after {alike} lines, expected\n{expected}\nbut found\n{found}\n")
    })
}
