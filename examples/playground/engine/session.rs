//! One engine, and the query that it has open.

use std::io::{self, Write};
use std::time::Duration;

use hornlet::{Answers, Builder, Dialect, Engine, Error, Report};
use self_cell::{MutBorrow, self_cell};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::events;

/// What messages call the editor's text.
const PROGRAM: &str = "program";
const MAX_MEMORY: usize = 256 << 20;
/// For each query. A page that had to show more would be slow.
const MAX_OUTPUT: usize = 100_000;

type Send = fn(Value);

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Request {
    Check { program: Program },
    Query { program: Program, query: String },
    Next,
    Close,
}

#[derive(Deserialize, PartialEq)]
struct Program {
    text: String,
    dialect: String,
    /// The time limit.
    seconds: Option<f64>,
}

self_cell!(
    /// Answers borrow their engine, and here they must outlive the request that began them.
    struct OpenQuery {
        owner: MutBorrow<Engine>,
        #[not_covariant]
        dependent: Answers,
    }
);

/// Serves the page's requests. What queries assert stays until the program is changed.
pub struct Session {
    send: Send,
    /// What the engine was loaded from.
    program: Option<Program>,
    /// At most one of these has the engine.
    idle: Option<Engine>,
    open: Option<OpenQuery>,
}

impl Session {
    /// A session that passes each event to `send`.
    pub fn new(send: Send) -> Self {
        Self {
            send,
            program: None,
            idle: None,
            open: None,
        }
    }

    /// Carries out a request. Whatever goes wrong becomes an event.
    pub fn serve(&mut self, request: &[u8]) {
        let outcome = match serde_json::from_slice(request) {
            Ok(Request::Check { program }) => self.check(&program),
            Ok(Request::Query { program, query }) => self.start(program, &query),
            Ok(Request::Next) => self.next(),
            Ok(Request::Close) => {
                self.close();
                Ok(())
            }
            Err(error) => Err(Error::Usage(format!("a bad request: {error}"))),
        };
        if let Err(error) = outcome {
            let diagnosis = self.idle.as_ref().and_then(Engine::diagnosis);
            (self.send)(events::error(&error, diagnosis));
            self.idle.iter_mut().for_each(Engine::reset_streams);
        }
    }

    fn check(&self, program: &Program) -> Result<(), Error> {
        let found = builder(program)
            .build()?
            .check_str(PROGRAM, &program.text)?;
        found.iter().map(events::diagnostic).for_each(self.send);
        Ok(())
    }

    fn start(&mut self, program: Program, query: &str) -> Result<(), Error> {
        self.close();
        let is_loaded = self.program.as_ref() == Some(&program);
        let mut engine = match self.idle.take().filter(|_| is_loaded) {
            Some(engine) => engine,
            None => self.load(program)?,
        };
        if let Some(goal) = goal_to_explain(&mut engine, query) {
            let proof = self.idle.insert(engine).query(&goal).explain()?;
            (self.send)(proof.as_ref().map_or_else(events::no, events::proof));
            return Ok(());
        }
        self.open = Some(OpenQuery::new(MutBorrow::new(engine), |engine| {
            engine.borrow_mut().query(query).into_iter()
        }));
        self.next()
    }

    /// There is no need for the sandbox: the module can reach nothing but the page.
    fn load(&mut self, program: Program) -> Result<Engine, Error> {
        let send = self.send;
        let report = move |report: Report| {
            if let Report::Diagnostic(diagnostic) = report {
                send(events::diagnostic(diagnostic));
            }
        };
        let mut engine = builder(&program)
            .input(io::empty())
            .output(Output(send))
            .error_output(Output(send))
            .unbuffered_output()
            .on_report(report)
            .build()?;
        // As at the top level, a query runs with as much of the program as could be loaded.
        match engine.consult_str(PROGRAM, &program.text) {
            Ok(_) | Err(Error::Load(_)) => {}
            Err(error) => send(events::error(&error, engine.diagnosis())),
        }
        self.program = Some(program);
        Ok(engine)
    }

    fn next(&mut self) -> Result<(), Error> {
        let (answer, may_have_more) = match &mut self.open {
            Some(open) => open.with_dependent_mut(|_, it| (it.next(), it.may_have_more())),
            None => (None, false),
        };
        if !may_have_more {
            self.close();
        }
        (self.send)(match answer.transpose()? {
            Some(answer) => events::answer(&answer, may_have_more),
            None => events::no(),
        });
        Ok(())
    }

    fn close(&mut self) {
        if let Some(open) = self.open.take() {
            self.idle = Some(open.into_owner().into_inner());
        }
    }
}

fn builder(program: &Program) -> Builder {
    let dialect = match program.dialect.as_str() {
        "swi" => Dialect::Swi,
        _ => Dialect::Iso,
    };
    let builder = Engine::builder().dialect(dialect);
    let builder = builder.memory_limit(MAX_MEMORY).output_limit(MAX_OUTPUT);
    match program.seconds.map(Duration::try_from_secs_f64) {
        Some(Ok(time)) => builder.time_limit(time),
        _ => builder,
    }
}

/// For a query that is just `why(Goal)`, the text of the goal. The page draws that proof itself.
fn goal_to_explain(engine: &mut Engine, query: &str) -> Option<String> {
    let goal = query.strip_prefix("why").filter(|it| it.starts_with('('))?;
    let test = "term_to_atom(Term, Text), Term = why(_), \\+ current_predicate(why/1)";
    let is_whole_query = engine.query(test).bind("Text", query).holds().ok()?;
    // The spaces keep the columns of a message right.
    is_whole_query.then(|| format!("   {goal}"))
}

struct Output(Send);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0(json!({ "type": "output", "text": String::from_utf8_lossy(bytes) }));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
