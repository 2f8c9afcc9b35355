//! A panic in the host's own code unwinds to the host, and ends that query only.

use std::io::{self, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use hornlet::{Engine, Report, Term};

use crate::{ask, assert_usable, each_tier, loaded};

/// Panics whatever is done with it, without the noise of the panic hook.
struct Trap;

fn spring() -> ! {
    resume_unwind(Box::new("the host's own"))
}

impl Write for Trap {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        spring()
    }

    fn flush(&mut self) -> io::Result<()> {
        spring()
    }
}

impl Read for Trap {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        spring()
    }
}

#[track_caller]
fn assert_unwinds<T>(engine: &mut Engine, action: impl FnOnce(&mut Engine) -> T) {
    let payload = catch_unwind(AssertUnwindSafe(|| action(engine))).err();
    assert_eq!(
        payload.expect("no panic").downcast_ref(),
        Some(&"the host's own")
    );
    assert_usable(engine);
}

#[test]
fn in_a_closure_or_an_iterator() {
    each_tier(|builder| {
        let program = "deep(0, G) :- !, G. deep(N, G) :- M is N - 1, deep(M, G), nonvar(G).";
        let mut engine = loaded(builder, program);
        engine.define("now", |[]| spring()).unwrap();
        let rows = |[]: [Term; 0]| Ok((0..).map(|row| if row < 2 { Ok([]) } else { spring() }));
        engine.define_iter("later", rows).unwrap();
        for query in [
            "deep(3000, now)",
            "catch(now, _, true)",
            "findall(_, later, _)",
            "later, with_output_to(atom(_), now)",
            "setup_call_cleanup(true, now, now)",
            "setup_call_cleanup(true, later, now)",
        ] {
            assert_unwinds(&mut engine, |engine| engine.query(query).holds());
        }
        assert_unwinds(&mut engine, |engine| {
            engine.query("later").into_iter().count()
        });
        assert_unwinds(&mut engine, |engine| {
            engine.consult_str("early", "kept. :- now. lost.")
        });
        assert_eq!(
            ask(
                &mut engine,
                "kept, \\+ current_predicate(lost/0), write(done)"
            ),
            "true"
        );
        assert_eq!(engine.take_output(), "done");
    });
}

#[test]
fn in_dropping_an_iterator() {
    struct Mine;
    impl Drop for Mine {
        fn drop(&mut self) {
            spring()
        }
    }
    each_tier(|builder| {
        let mut engine = loaded(builder, "first :- rows, !.");
        let rows = |[]: [Term; 0]| Ok(std::iter::repeat(()).scan(Mine, |_, ()| Some(Ok([]))));
        engine.define_iter("rows", rows).unwrap();
        for query in ["first", "rows", "rows, throw(up)", "rows, halt"] {
            assert_unwinds(&mut engine, |engine| engine.query(query).holds());
        }
    });
}

#[test]
fn in_a_stream() {
    each_tier(|builder| {
        let builder = builder.input(Trap).output(Trap).error_output(Trap);
        let mut engine = loaded(builder, "flood :- write(drip), flood. ask(X) :- read(X).");
        for query in [
            "write(a)",
            "flood",
            "nl(user_error)",
            "ask(_)",
            "write(a), ask(_)",
        ] {
            assert_unwinds(&mut engine, |engine| engine.query(query).holds());
        }
    });
}

#[test]
fn in_a_closure_while_output_waits_for_a_stream_that_would_panic_too() {
    each_tier(|builder| {
        let mut engine = builder.output(Trap).build().unwrap();
        engine.define("now", |[]| spring()).unwrap();
        let outcome = catch_unwind(AssertUnwindSafe(|| engine.query("write(a), now").holds()));
        assert!(outcome.is_err());
        assert_usable(&mut engine);
    });
}

#[test]
fn in_the_report_hook() {
    each_tier(|builder| {
        let hook = |report: Report| {
            if let Report::Diagnostic(_) = report {
                spring()
            }
        };
        let mut engine = builder.on_report(hook).build().unwrap();
        for fault in ["p(Lonely).", "p(.", ":- fail."] {
            let text = format!(":- set_prolog_flag(double_quotes, atom). {fault}");
            assert_unwinds(&mut engine, |engine| engine.consult_str("faulty", &text));
            assert_eq!(ask(&mut engine, "X = \"a\""), "X = [97]");
        }
        assert!(engine.consult_str("faulty", "p(1).").unwrap().is_empty());
    });
}

#[test]
fn in_the_pause_hook() {
    each_tier(|builder| {
        let mut engine = loaded(builder.on_pause(|_| spring()), "spin :- spin. still.");
        let stop = engine.interrupt_handle();
        let interrupt = move |[]: [Term; 0]| {
            stop.interrupt();
            Ok(Some([]))
        };
        engine.define("interrupt", interrupt).unwrap();
        assert_unwinds(&mut engine, |engine| {
            engine.query("interrupt, spin").holds()
        });
        assert_unwinds(&mut engine, |engine| {
            engine.query("spy(still/0), still").holds()
        });
    });
}
