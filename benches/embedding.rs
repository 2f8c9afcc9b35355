//! What a host pays for an engine: `cargo bench --bench embedding [-- NAME...]`.
//!
//! Each line gives a figure beside its target. Memory is read from Linux's `/proc`.

use std::hint::black_box;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use hornlet::{Engine, Error, Native, Snapshot};

type Benchmark = fn() -> Result<(), Error>;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("snapshot", fresh_engines),
    ("serving", two_servers),
    ("facts", many_facts),
    ("requests", many_requests),
    ("idle", idle_engines),
    ("new", new_engine),
    ("query", small_query),
    ("host", host_predicates),
    ("clone", clone_and_change),
    ("threads", two_threads),
    ("loop", stopping_a_loop),
    ("builtin", stopping_a_builtin),
    ("leak", leaks),
];

const POLICY: &str = "
    :- table(includes/2).
    includes(Role, Lower) :- includes(Role, Middle), inherits(Middle, Lower).
    includes(Role, Role).
    inherits(admin, editor). inherits(editor, reader).
    grants(reader, read). grants(editor, write). grants(admin, delete).
    allow(Action, Document) :-
        caller(User), role(Document, User, Role), includes(Role, Lower), grants(Lower, Action).";

const FAMILY: &str = "
    parent(ann, bob). parent(ann, cy). parent(bob, di). parent(cy, ed).
    grandparent(Old, Young) :- parent(Old, Middle), parent(Middle, Young).";

const LOOPS: &str = "
    count(N, N) :- !.
    count(I, N) :- J is I + 1, count(J, N).
    spin :- spin.
    join([], List, List).
    join([X|Xs], List, [X|Rest]) :- join(Xs, List, Rest).
    flip([], []).
    flip([X|Xs], Flipped) :- flip(Xs, Rest), join(Rest, [X], Flipped).
    work(Rounds) :- numlist(1, 100, List), ( between(1, Rounds, _), flip(List, _), fail ; true ).";

fn main() -> Result<(), Error> {
    let wanted = Vec::from_iter(env::args().skip(1).filter(|word| !word.starts_with('-')));
    let is_wanted = |name| wanted.is_empty() || wanted.iter().any(|word| word == name);
    let mut chosen = BENCHMARKS.iter().filter(|(name, _)| is_wanted(*name));
    chosen.try_for_each(|(_, benchmark)| benchmark())
}

struct Session {
    user: String,
}

/// A sealed policy, with a fact for each of this many documents.
fn policy(documents: usize) -> Result<Snapshot, Error> {
    let mut engine = Engine::builder().sandbox().build()?;
    engine.consult_str("policy", POLICY)?;
    engine.assert_all(
        "role",
        (0..documents).map(|n| (n, format!("user{n}"), "editor")),
    )?;
    engine.define_with("caller", |session: &Session, [_]| {
        Ok(Some([session.user.as_str().into()]))
    })?;
    engine.seal();
    assert!(engine.query("includes(editor, _)").holds()?);
    Ok(engine.snapshot())
}

/// Asks whether the document's editor may read it.
fn decide(engine: &mut Engine, document: usize) -> Result<(), Error> {
    let session = Session {
        user: format!("user{document}"),
    };
    assert!(
        engine
            .call("allow", ("read", document))
            .context(session)
            .holds()?
    );
    Ok(())
}

fn fresh_engines() -> Result<(), Error> {
    for (label, documents) in [("100", 100), ("1,000,000", 1_000_000)] {
        let policy = policy(documents)?;
        let mut requests = (0..documents).step_by(documents / 100).cycle();
        let mut next = || requests.next().expect("a cycle has no end");
        let mut engine = policy.engine();
        let warm = median(1000, || decide(&mut engine, next()))?;
        let fresh = median(1000, || decide(&mut policy.engine(), next()))?;
        report(
            &format!("a warm decision, among {label} facts"),
            time(warm),
            "",
        );
        let figure = format!(
            "{} ({:.1} times)",
            time(fresh),
            fresh.div_duration_f64(warm)
        );
        report(
            "the same on a fresh engine from a snapshot",
            figure,
            "5 times",
        );
    }
    Ok(())
}

fn two_servers() -> Result<(), Error> {
    let policy = policy(100)?;
    let speedup = speedup(|| (0..30_000).try_for_each(|n| decide(&mut policy.engine(), n % 100)));
    report(
        "two threads on one snapshot, against one",
        format!("{speedup:.2} times"),
        "1.7 times",
    );
    Ok(())
}

fn many_facts() -> Result<(), Error> {
    let rows = || (0..1_000_000).map(|n| (n, format!("user{}", n % 10_000), "editor"));
    let facts = rows().map(|(document, user, role)| format!("role({document}, {user}, {role}).\n"));
    let text = format!(":- dynamic(role/3).\n{}", String::from_iter(facts));
    let best_of_three = |add: &dyn Fn(&mut Engine) -> Result<(), Error>| {
        (0..3).try_fold(Duration::MAX, |best, _| {
            let (mut engine, start) = (Engine::new(), Instant::now());
            add(&mut engine)?;
            let best = best.min(start.elapsed());
            assert!(engine.query("role(999999, user9999, editor)").holds()?);
            Ok::<_, Error>(best)
        })
    };
    let consulted = best_of_three(&|engine| engine.consult_str("facts", &text).map(drop))?;
    let asserted = best_of_three(&|engine| engine.assert_all("role", rows()))?;
    report("consulting 1,000,000 facts", time(consulted), "");
    let figure = format!(
        "{} (1/{:.1})",
        time(asserted),
        consulted.div_duration_f64(asserted)
    );
    report("the same with assert_all", figure, "1/2");
    Ok(())
}

fn many_requests() -> Result<(), Error> {
    let policy = policy(100)?;
    let serve = |requests: std::ops::Range<usize>| {
        for request in requests {
            // Each brings an atom that no other has had.
            let session = Session {
                user: format!("user{}", request % 100),
            };
            let action = format!("action{request}");
            let mut engine = policy.engine();
            assert!(
                !engine
                    .call("allow", (action, request % 100))
                    .context(session)
                    .holds()?
            );
        }
        kibibytes("VmRSS")
    };
    let (before, after) = (serve(0..100_000)?, serve(100_000..10_100_000)?);
    report(
        "10,000,000 requests: resident",
        format!("{:+} KiB", after - before),
        "no growth",
    );
    Ok(())
}

fn idle_engines() -> Result<(), Error> {
    let mut engines = Vec::new();
    let mut add = |label, make: &dyn Fn() -> Result<Engine, Error>| {
        let before = kibibytes("VmRSS")?;
        for _ in 0..1000 {
            engines.push(make()?);
        }
        let mebibytes = (kibibytes("VmRSS")? - before) as f64 / 1024.0;
        report(label, format!("{mebibytes:.1} MiB"), "100 MiB");
        Ok::<_, Error>(())
    };
    let used = |query| {
        let mut engine = loaded(FAMILY)?;
        assert!(engine.query(query).holds()?);
        Ok(engine)
    };
    add("1,000 idle engines: new", &|| Ok(Engine::new()))?;
    add("after a consult and a query", &|| {
        used("grandparent(ann, di)")
    })?;
    add("after a query that uses the library", &|| {
        used("parent(ann, C), member(C, [cy])")
    })?;
    Ok(())
}

fn new_engine() -> Result<(), Error> {
    let bare = median(1000, || Ok(Engine::new()))?;
    report("Engine::new(), and dropping it", time(bare), "200 µs");
    let used = median(100, || loaded(FAMILY)?.query("parent(ann, _)").holds())?;
    report("the same, with 5 clauses and a query", time(used), "");
    Ok(())
}

fn small_query() -> Result<(), Error> {
    let mut engine = loaded(FAMILY)?;
    let holds = median(10_000, || {
        engine.query("parent(P, C)").bind("P", "ann").holds()
    })?;
    report("a query with one parameter: holds", time(holds), "5 µs");
    let first = median(10_000, || {
        let answer = engine.query("parent(P, C)").bind("P", "ann").first()?;
        answer.expect("Ann has a child").get::<String>("C")
    })?;
    report("the same: first, and get", time(first), "5 µs");
    Ok(())
}

fn host_predicates() -> Result<(), Error> {
    const CALLS: u32 = 10_000;
    let mut engine = loaded("calls(N) :- between(1, N, I), twice(I, _), fail.")?;
    engine.define("twice", |[number, _]| {
        let twice = 2 * number.get::<i64>()?;
        Ok(Some([number, twice.into()]))
    })?;
    engine.define_iter("row", |[_]| Ok((0..CALLS).map(|n| Ok([n.into()]))))?;
    let calls = median(1, || engine.query("calls(N)").bind("N", CALLS).holds())?;
    report("a call to a host predicate", time(calls / CALLS), "");
    let rows = median(1, || engine.query("row(_), fail").holds())?;
    report("a row from a host's iterator", time(rows / CALLS), "");
    Ok(())
}

fn clone_and_change() -> Result<(), Error> {
    let facts = (0..100_000).map(|n| format!("item({n}, name{n}, {}).\n", n % 97));
    let program = format!(":- dynamic(item/3).\n{}", String::from_iter(facts));
    let start = Instant::now();
    let engine = loaded(&program)?;
    let loading = start.elapsed();
    report("loading 100,000 dynamic clauses", time(loading), "");
    let changing = median(5, || {
        let change = "assertz(item(-1, fresh, 0)), retract(item(54321, _, _))";
        assert!(engine.clone().query(change).holds()?);
        Ok(())
    })?;
    let ratio = loading.div_duration_f64(changing);
    let figure = format!("{} (1/{ratio:.0})", time(changing));
    report("a clone, an assert and a retract", figure, "1/100");
    Ok(())
}

fn two_threads() -> Result<(), Error> {
    let engine = loaded(&format!("{FAMILY}{LOOPS}"))?;
    let engine = Mutex::new(engine);
    let copy = || engine.lock().expect("no holder panics").clone();
    let compute = || {
        copy()
            .query("work(5000)")
            .holds()
            .map(|holds| assert!(holds))
    };
    let ask = || {
        let mut engine = copy();
        (0..30_000).try_for_each(|_| {
            let query = engine.query("grandparent(Old, Young)").bind("Old", "ann");
            query.first().map(|answer| assert!(answer.is_some()))
        })
    };
    for (label, speedup) in [
        ("two threads against one: computing", speedup(compute)),
        ("two threads against one: queries", speedup(ask)),
    ] {
        report(label, format!("{speedup:.2} times"), "nearly 2");
    }
    Ok(())
}

/// How much more work gets done on two threads than on one, each at its best of nine tries.
fn speedup(job: impl Fn() -> Result<(), Error> + Sync) -> f64 {
    let best = |threads| {
        let once = |_| {
            let start = Instant::now();
            thread::scope(|scope| {
                for _ in 0..threads {
                    scope.spawn(|| job().expect("the job has no limits"));
                }
            });
            start.elapsed()
        };
        (0..9).map(once).fold(Duration::MAX, Duration::min)
    };
    2.0 * best(1).div_duration_f64(best(2))
}

fn stopping_a_loop() -> Result<(), Error> {
    const GOALS: [&str; 4] = ["spin", "count(0, -1)", "work(1000000000)", "repeat, fail"];
    const RUNNING: Duration = Duration::from_millis(50);
    let mut engine = loaded(LOOPS)?;
    let (mut by_deadline, mut by_interrupt) = (Duration::ZERO, Duration::ZERO);
    for goal in GOALS.repeat(5) {
        by_deadline = by_deadline.max(overrun(&mut engine, goal, RUNNING));
        let stop = engine.interrupt_handle();
        let stopper = thread::spawn(move || {
            thread::sleep(RUNNING);
            let asked = Instant::now();
            stop.interrupt();
            asked
        });
        let outcome = engine.query(goal).holds();
        let stopped = Instant::now();
        assert!(matches!(outcome, Err(Error::Interrupted)), "{outcome:?}");
        by_interrupt = by_interrupt.max(stopped - stopper.join().expect("it cannot panic"));
    }
    report(
        "a deadline stops a loop, at worst",
        time(by_deadline),
        "50 ms",
    );
    report(
        "an interrupt stops it, at worst",
        time(by_interrupt),
        "50 ms",
    );
    Ok(())
}

/// Repeats the slowest builtins on the largest arguments that the default memory limit allows.
fn stopping_a_builtin() -> Result<(), Error> {
    const LIST: &str = "findall(X, (between(1, 4000000, _), X is random(1 << 40)), L)";
    const NUMBER: &str = "N is 7 ^ 1400000, M is 11 ^ 1200000";
    const TEXT: &str = "format(atom(A), '~*c', [30000000, 0'a])";
    const CASES: &[(&str, &str)] = &[
        (LIST, "msort(L, _)"),
        (LIST, "copy_term(L, _)"),
        (LIST, "term_to_atom(L, _)"),
        (LIST, "assertz(big(L)), retract(big(_))"),
        (NUMBER, "_ is N * M"),
        ("N is 7 ^ 550000, M is 11 ^ 450000", "_ is gcd(N, M)"),
        (NUMBER, "number_codes(N, _)"),
        (TEXT, "atom_codes(A, _)"),
        (TEXT, "sub_atom(A, _, _, _, b)"),
    ];
    for (setup, goal) in CASES {
        let mut engine = Engine::new();
        let start = Instant::now();
        assert!(engine.query(setup).holds()?);
        let ready = start.elapsed();
        let endless = format!("{setup}, repeat, {goal}, fail");
        let late = overrun(
            &mut engine,
            &endless,
            ready + ready / 2 + Duration::from_millis(50),
        );
        report(&format!("stopping {goal}"), time(late), "about 1 s");
    }
    Ok(())
}

fn leaks() -> Result<(), Error> {
    let churn = |engines| {
        for _ in 0..engines {
            let mut engine = Engine::builder().native(Native::Always).build()?;
            engine.consult_str("next", "next(N, M) :- M is N + 1.")?;
            assert!(engine.query("next(1, 2)").holds()?);
        }
        Ok::<_, Error>([kibibytes("VmRSS")?, kibibytes("VmSize")?])
    };
    let (before, after) = (churn(100)?, churn(100_000)?);
    let [resident, mapped] = [0, 1].map(|which| format!("{:+} KiB", after[which] - before[which]));
    report(
        "100,000 engines that compile: resident",
        resident,
        "no growth",
    );
    report("the same: address space", mapped, "no growth");
    Ok(())
}

fn loaded(program: &str) -> Result<Engine, Error> {
    let mut engine = Engine::new();
    engine.consult_str("program", program)?;
    Ok(engine)
}

/// How long an endless goal goes on past a deadline.
fn overrun(engine: &mut Engine, goal: &str, allowed: Duration) -> Duration {
    let due = Instant::now() + allowed;
    let outcome = engine.query(goal).deadline(due).holds();
    assert!(
        matches!(outcome, Err(Error::TimeLimit)),
        "{goal}: {outcome:?}"
    );
    due.elapsed()
}

/// The time of one run, in the middle one of 21 batches.
fn median<T>(batch: u32, mut run: impl FnMut() -> Result<T, Error>) -> Result<Duration, Error> {
    let mut times = [Duration::ZERO; 21];
    for time in &mut times {
        let start = Instant::now();
        for _ in 0..batch {
            black_box(run()?);
        }
        *time = start.elapsed() / batch;
    }
    times.sort();
    Ok(times[times.len() / 2])
}

fn kibibytes(field: &str) -> Result<i64, Error> {
    let status = fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find(|line| line.starts_with(field));
    let number = line.and_then(|line| line.split_whitespace().nth(1)?.parse().ok());
    Ok(number.expect("Linux reports this field"))
}

fn time(duration: Duration) -> String {
    format!("{duration:.1?}")
}

fn report(label: &str, figure: String, target: &str) {
    println!("{label:<44}{figure:>20}{target:>12}");
}
