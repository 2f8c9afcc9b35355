//! Rules inside a service: the host's facts, snapshots, and what each query brings with it.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, thread};

use allocation_counter::measure;
use hornlet::{Dialect, Engine, Error, Proof, Snapshot, Term};

use crate::{Log, ask, assert_usable, each_tier, loaded};

const POLICY: &str = "
    :- dynamic(owner/2).
    allow(_, _) :- caller(User), admin(User).
    allow(read, Document) :- caller(User), owner(User, Document).";

struct Session {
    user: String,
}

fn session(user: &str) -> Session {
    Session { user: user.into() }
}

fn define_caller(engine: &mut Engine) -> Result<(), Error> {
    engine.define_with("caller", |session: &Session, [_]| {
        Ok(Some([session.user.as_str().into()]))
    })
}

#[test]
fn every_item_of_the_contract_works_together() -> Result<(), Error> {
    let builder = Engine::builder().sandbox().dialect(Dialect::Swi);
    let mut engine = builder.output_limit(100).build()?;
    engine.consult_str("policy", POLICY)?;
    engine.assert(Term::compound("admin", ["root"]))?;
    engine.assert_all("owner", [("ann", 7), ("bob", 8)])?;
    let removed: usize =
        engine.retract_all(Term::compound("owner", [Term::from("bob"), Term::var()]))?;
    assert_eq!(removed, 1);
    define_caller(&mut engine)?;
    engine.seal();
    let policy: Snapshot = engine.snapshot();

    fn is_shareable<T: Clone + Send + Sync + 'static>(_: &T) {}
    is_shareable(&policy);
    let decide = |user, document| {
        let mut request: Engine = policy.engine();
        let query = request
            .call("allow", ("read", document))
            .context(session(user));
        query
            .time_limit(Duration::from_secs(60))
            .inference_limit(10_000)
            .holds()
    };
    thread::scope(|scope| {
        for (user, document, allowed) in [("ann", 7, true), ("bob", 8, false), ("root", 8, true)] {
            scope.spawn(move || assert_eq!(decide(user, document).unwrap(), allowed));
        }
    });
    let mut request = policy.engine();
    let proof: Option<Proof> = request
        .query("allow(read, 7)")
        .context(session("ann"))
        .explain()?;
    is_shareable(&proof);
    let drawn = "allow(read,7)  % policy:4\n  caller(ann)\n  owner(ann,7)";
    assert_eq!(proof.unwrap().to_string(), drawn);
    Ok(())
}

#[test]
fn the_host_asserts_facts_and_rules_that_are_never_read_as_text() {
    each_tier(|builder| {
        let mut engine = loaded(builder, "fixed(1).");
        engine
            .assert_all("said", [("x). halt. %", 1.5, vec![1])])
            .unwrap();
        assert_eq!(
            ask(&mut engine, "said(A, B, C)"),
            "A = 'x). halt. %', B = 1.5, C = [1]"
        );
        let x = Term::var();
        let [head, body] = ["same", "fixed"].map(|name| Term::compound(name, [&x]));
        engine.assert(Term::compound(":-", [head, body])).unwrap();
        assert_eq!(
            ask(&mut engine, "same(X), retract((same(_) :- _))"),
            "X = 1"
        );
        engine.assert_all("nobody", Vec::<(u8, u8)>::new()).unwrap();
        assert_eq!(ask(&mut engine, "nobody(_, _)"), "no");
        assert_eq!(
            engine
                .retract_all(Term::compound("unheard_of", [1]))
                .unwrap(),
            0
        );

        for refused in [
            engine.assert(Term::compound("fixed", [2])),
            engine.assert(7),
            engine.assert_all("fixed", [(2,)]),
            engine.assert_all("atom_length", [("a", 2)]),
            engine.retract_all(Term::compound("fixed", [1])).map(drop),
        ] {
            assert!(matches!(refused, Err(Error::Exception(_))), "{refused:?}");
        }
        assert_eq!(ask(&mut engine, "findall(X, fixed(X), L)"), "L = [1]");
    });
}

#[test]
fn assert_all_adds_every_row_or_none() {
    let mut engine = Engine::builder().memory_limit(2 << 20).build().unwrap();
    engine.assert_all("row", [(0.0,)]).unwrap();
    let outcome = engine.assert_all("row", [(1.0,), (f64::NAN,)]);
    assert!(matches!(outcome, Err(Error::Conversion(_))));
    let outcome = engine.assert_all("row", (0..).map(|n| (format!("name {n}"),)));
    assert!(matches!(outcome, Err(Error::MemoryLimit)));
    assert_eq!(ask(&mut engine, "findall(X, row(X), L)"), "L = [0.0]");
    // What is retracted is given back, though no query runs in between.
    for round in 0..100 {
        let rows = (0..500).map(|n| (format!("{round} {n}"),));
        engine.assert_all("row", rows).unwrap();
        engine
            .retract_all(Term::compound("row", [Term::var()]))
            .unwrap();
    }
}

#[test]
fn the_hosts_clauses_keep_their_places_when_a_source_is_consulted_again() {
    for declaration in [":- dynamic(p/1).", ":- dynamic(p/1). :- multifile(p/1)."] {
        let mut engine = Engine::new();
        let consult = |engine: &mut Engine, name, clauses| {
            let warnings = engine.consult_str(name, &format!("{declaration} {clauses}"));
            let kinds = Vec::from_iter(warnings.unwrap().iter().map(|it| it.kind().to_owned()));
            (kinds.join(" "), ask(engine, "findall(X, p(X), L)"))
        };
        engine.assert(Term::compound("p", ["early"])).unwrap();
        consult(&mut engine, "policy", "p(old).");
        engine.assert_all("p", [(2,), (1,)]).unwrap();
        let reloaded = consult(&mut engine, "policy", "p(new). p(newer).");
        assert_eq!(reloaded, ("".into(), "L = [early,new,newer,2,1]".into()));
        if !declaration.contains("multifile") {
            ask(&mut engine, "assertz(p(asserted))");
            let reloaded = consult(&mut engine, "policy", "p(last).");
            assert_eq!(
                reloaded,
                ("discarded_clauses".into(), "L = [early,last,2,1]".into())
            );
            let replaced = consult(&mut engine, "other", "p(other).");
            assert_eq!(
                replaced,
                ("replaced_predicate".into(), "L = [early,2,1,other]".into())
            );
        }
    }
}

#[test]
fn nothing_passes_between_the_engines_of_a_snapshot() {
    each_tier(|builder| {
        let mut engine = loaded(builder, ":- dynamic(seen/1). seen(start).");
        let snapshot = engine.snapshot();
        ask(&mut engine, "assertz(seen(original))");
        let look = "findall(X, seen(X), L), last([a, b], Last), \\+ current_op(_, _, odd), \
                    \\+ nb_current(count, _), \\+ current_predicate(made/0)";
        for round in 0..3 {
            let mut request = snapshot.engine();
            assert_eq!(ask(&mut request, look), "L = [start], Last = b");
            assert_eq!(request.take_output(), "");
            request
                .consult_str("more", "last(_, mine). :- op(200, xfx, odd).")
                .unwrap();
            request
                .assert(Term::compound("seen", [format!("new {round}")]))
                .unwrap();
            let change = "retract(seen(start)), assertz(made), nb_setval(count, 1), write(x), \
                          garbage_collect, last([], Last), seen(X)";
            assert_eq!(
                ask(&mut request, change),
                format!("Last = mine, X = 'new {round}'")
            );
            let later = request.snapshot();
            assert_eq!(
                ask(&mut later.engine(), "made, seen(X)"),
                format!("X = 'new {round}'")
            );
        }
    });
}

#[test]
fn an_engine_from_a_snapshot_costs_the_same_whatever_the_policy() {
    let allocations = |facts: usize| {
        let mut engine = loaded(Engine::builder(), POLICY);
        define_caller(&mut engine).unwrap();
        engine.assert_all("admin", [("root",)]).unwrap();
        engine
            .assert_all("owner", (0..facts).map(|n| (format!("user {n}"), n)))
            .unwrap();
        let snapshot = engine.snapshot();
        let request = || {
            let mut engine = snapshot.engine();
            // No clause mentions `sum_list/2`, so only the first engine has to read it.
            let query = engine.query("sum_list([3, 4], N), allow(read, N)");
            assert!(query.context(session("user 7")).holds().unwrap());
        };
        (0..2).for_each(|_| request());
        measure(request)
    };
    let (small, large) = (allocations(100), allocations(30_000));
    assert!(
        large.count_total < 100 && large.bytes_total < 100_000,
        "{large:?}"
    );
    assert_eq!(
        (small.bytes_total, small.bytes_current),
        (large.bytes_total, 0)
    );
}

#[test]
fn a_call_names_its_open_arguments_for_their_positions() {
    let mut engine = Engine::new();
    let answers = engine.call("append", (Term::var(), vec![Term::var()], vec![1, 2]));
    let answer = answers.first().unwrap().unwrap();
    assert_eq!(answer.to_string(), "A1 = [1], A2 = [2]");
    let twelve = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, "twelve");
    engine.assert_all("wide", [twelve]).unwrap();
    assert!(engine.call("wide", twelve).holds().unwrap());
    assert!(matches!(
        engine.call("absent", ()).holds(),
        Err(Error::Exception(_))
    ));
    assert_eq!(engine.diagnosis().unwrap().kind(), "existence_error");
}

#[test]
fn a_querys_limits_only_tighten_the_engines_and_end_with_it() {
    let program = "count(0) :- !. count(N) :- M is N - 1, count(M).";
    let mut engine = loaded(Engine::builder().inference_limit(1000), program);
    let mut count = |n: u32, limit| engine.call("count", (n,)).inference_limit(limit).holds();
    assert!(matches!(count(50, 10), Err(Error::InferenceLimit)));
    assert!(matches!(count(5000, u64::MAX), Err(Error::InferenceLimit)));
    assert_eq!(ask(&mut engine.clone(), "count(500)"), "true");

    let builder = Engine::builder().time_limit(Duration::from_millis(20));
    let mut hurried = builder.build().unwrap();
    let outcome = hurried
        .query("repeat, fail")
        .time_limit(Duration::MAX)
        .holds();
    assert!(matches!(outcome, Err(Error::TimeLimit)));
}

#[test]
fn the_time_limit_covers_copying_terms_in_and_out() {
    let program = "doubled(0, T, T) :- !. doubled(N, T, R) :- M is N - 1, doubled(M, f(T, T), R).";
    let mut engine = loaded(Engine::builder().memory_limit(usize::MAX), program);
    // With no limit on memory, only the clock can end either copy.
    let tree = (0..60).fold(Term::from(0), |half, _| Term::compound("f", [&half, &half]));
    let limit = Duration::from_millis(20);
    let copied_in = engine.call("nonvar", (tree,)).time_limit(limit).holds();
    assert!(matches!(copied_in, Err(Error::TimeLimit)));
    let copied_out = engine.query("doubled(60, a, T)").time_limit(limit).first();
    assert!(matches!(copied_out, Err(Error::TimeLimit)));
    assert_usable(&mut engine);
}

#[test]
fn a_bound_parameter_is_not_copied_again_for_each_answer() {
    let mut engine = Engine::new();
    let list = Term::from_iter(0..10_000);
    let partly_open = Term::compound("pair", [list.clone(), Term::var()]);
    for (query, value) in [
        ("between(1, 20, _), garbage_collect, Copy = f(P)", &list),
        ("between(1, 20, N), P = pair(_, g(N, _))", &partly_open),
    ] {
        let mut answers = engine.query(query).bind("P", value).into_iter();
        answers.next();
        let mut last = None;
        let used = measure(|| last = answers.last());
        assert!(used.count_total < 10_000, "{query}: {used:?}");
        assert!(last.unwrap().unwrap().to_string().contains(",9998,9999]"));
    }
    let changed = engine
        .query("setarg(1, P, first), P = [X|_]")
        .bind("P", &list)
        .first();
    assert!(
        changed
            .unwrap()
            .unwrap()
            .to_string()
            .starts_with("P = [first,1,")
    );
}

#[test]
fn a_context_lasts_for_one_query_and_must_be_of_the_type_asked_for() {
    each_tier(|builder| {
        let mut engine = builder.build().unwrap();
        define_caller(&mut engine).unwrap();
        let token = Arc::new(());
        let query = engine
            .query("caller(X)")
            .context(session("ann"))
            .context(token.clone());
        assert_eq!(query.first().unwrap().unwrap().to_string(), "X = ann");
        assert_eq!(Arc::strong_count(&token), 1);
        let outcome = engine.query("catch(caller(_), _, true)").context(7).holds();
        assert!(matches!(outcome, Err(Error::Usage(text)) if text.contains("Session")));
        assert!(matches!(
            engine.query("caller(_)").holds(),
            Err(Error::Usage(_))
        ));
    });
}

#[derive(Debug)]
struct Offline;

impl fmt::Display for Offline {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the directory is offline")
    }
}

impl std::error::Error for Offline {}

#[test]
fn no_rule_can_swallow_an_error_of_the_hosts() {
    each_tier(|builder| {
        let mut engine = builder.build().unwrap();
        engine
            .define("banned", |[_]| Err(Error::host(Offline)))
            .unwrap();
        let rows = |[_]: [Term; 1]| Ok([Ok([1.into()]), Err(Error::host(Offline))]);
        engine.define_iter("row", rows).unwrap();
        for goal in [
            "\\+ catch(banned(ann), _, fail)",
            "catch(findall(X, row(X), _), _, true)",
            "setup_call_cleanup(true, true, banned(ann))",
            "setup_call_cleanup(true, member(_, [1, 2]), banned(ann))",
        ] {
            let outcome = engine.query(goal).holds();
            assert!(
                matches!(&outcome, Err(Error::Host(it)) if it.is::<Offline>()),
                "{goal}: {outcome:?}"
            );
            assert_usable(&mut engine);
        }
        let loaded = engine.consult_str("directive", ":- banned(ann).");
        assert_eq!(loaded.unwrap_err().to_string(), "the directory is offline");
    });
}

#[test]
fn sandboxed_code_leaves_neither_the_debugger_nor_the_streams_changed() {
    let log = Log::default();
    let builder = Engine::builder()
        .sandbox()
        .capture_output()
        .error_output(log.clone());
    let original = loaded(builder, "hello :- write(hello).");
    for goal in ["trace", "spy(hello/0)", "set_output(user_error)"] {
        let mut engine = original.clone();
        let text = format!(":- {goal}. :- initialization({goal}). rule :- {goal}.");
        engine.consult_str("tenant", &text).unwrap();
        for _ in 0..2 {
            log.take();
            assert_eq!(ask(&mut engine, "hello"), "true");
            assert_eq!(
                (engine.take_output(), log.take()),
                ("hello".into(), "".into()),
                "{goal}"
            );
            ask(&mut engine, "rule");
        }
        // The host's own query still means what it says.
        ask(&mut engine, goal);
        log.take();
        ask(&mut engine, "hello");
        assert!(log.take().contains("hello"), "{goal}");
    }
}

#[test]
fn no_rule_can_reach_the_predicates_behind_the_hosts() {
    each_tier(|builder| {
        let mut engine = builder.build().unwrap();
        engine
            .define("secret", |[_]| Ok(Some([42.into()])))
            .unwrap();
        engine
            .define_iter("secrets", |[_]| Ok([Ok([42.into()])]))
            .unwrap();
        assert_eq!(ask(&mut engine, "secret(X), secrets(X)"), "X = 42");
        for goal in [
            "host_row(0, secret(_))",
            "host_rows(1, secrets(_))",
            "next_row(a, [], _)",
        ] {
            let text = format!("rule :- {goal}. m:rule :- {goal}.");
            engine.consult_str("tenant", &text).unwrap();
            for way in [
                "G",
                "rule",
                "m:rule",
                "system:G",
                "lists:G",
                "library:G",
                "why(G)",
                "phrase({G}, [])",
            ] {
                let outcome = ask(&mut engine, &format!("G = {goal}, {way}"));
                assert!(
                    outcome.starts_with("existence_error"),
                    "{goal}, {way}: {outcome}"
                );
            }
        }
        assert!(ask(&mut engine, "clause(secret(_), _)").starts_with("permission_error"));
        ask(&mut engine, "listing(secret/1), why(secret(_))");
        assert!(!engine.take_output().contains("host_row"));
    });
}

#[test]
fn terms_are_ordered_and_hashed_as_prolog_would() {
    let mut engine = Engine::new();
    let query = "B is 1 << 70, C is -B, msort([f(b), g(a, a), 2, B, C, 1.0, -0.0, 0.0, b, a, [1], f(a), g(a)], L)";
    let sorted: Vec<Term> = engine
        .query(query)
        .first()
        .unwrap()
        .unwrap()
        .get("L")
        .unwrap();
    let set = BTreeSet::from_iter(sorted.iter().rev().cloned());
    assert_eq!(Vec::from_iter(set), sorted);
    assert!(Term::var() < sorted[0]);

    let deep = || (0..100_000).fold(Term::from(0), |inner, _| Term::compound("s", [inner]));
    assert_eq!(
        HashSet::from([deep(), deep(), Term::var(), Term::var()]).len(),
        3
    );
}

#[test]
fn no_table_carries_one_querys_context_to_the_next() {
    each_tier(|builder| {
        let policy = ":- table([allow/0, trusted/0]). allow :- trusted. trusted :- caller(ann).";
        let mut engine = loaded(builder, policy);
        define_caller(&mut engine).unwrap();
        for user in ["ann", "eve", "ann"] {
            let allowed = engine.call("allow", ()).context(session(user)).holds();
            assert_eq!(allowed.unwrap(), user == "ann");
        }
    });
}

#[test]
fn incremental_tables_follow_the_hosts_changes_in_one_engine_only() {
    let policy = ":- dynamic(edge/2 as incremental). :- table(reach/1 as incremental).
        reach(Y) :- reach(X), edge(X, Y). reach(a).";
    let mut engine = loaded(Engine::builder().dialect(Dialect::Swi), policy);
    engine.seal();
    let reached = |engine: &mut Engine| ask(engine, "setof(_X, reach(_X), L)");
    assert_eq!(reached(&mut engine), "L = [a]");
    let snapshot = engine.snapshot();
    let mut engine = snapshot.engine();
    engine.assert_all("edge", [("a", "b")]).unwrap();
    assert_eq!(reached(&mut engine), "L = [a,b]");
    engine.assert(Term::compound("edge", ["b", "c"])).unwrap();
    assert_eq!(reached(&mut engine), "L = [a,b,c]");
    engine
        .retract_all(Term::compound("edge", ["b".into(), Term::var()]))
        .unwrap();
    assert_eq!(reached(&mut engine), "L = [a,b]");
    assert_eq!(reached(&mut snapshot.engine()), "L = [a]");
}

#[test]
fn sandboxed_code_leaves_the_standard_streams_as_they_were() {
    let builder = Engine::builder()
        .sandbox()
        .input(&b"a."[..])
        .capture_output();
    let mut engine = builder.build().unwrap();
    let text = ":- set_stream(user_input, type(binary)), set_stream(user_output, alias(log)), prompt(_, 'key: ').";
    engine.consult_str("tenant", text).unwrap();
    assert_eq!(
        ask(&mut engine, "read(X), \\+ stream_property(_, alias(log))"),
        "X = a"
    );
    assert_eq!(engine.take_output(), "");
    // The stream that was current may be gone by the time that it is to be put back.
    ask(&mut engine, "open_string(b, _S), set_input(_S)");
    assert_eq!(ask(&mut engine, "current_input(_S), close(_S)"), "true");
    assert_eq!(ask(&mut engine, "read(X)"), "X = end_of_file");
}

#[test]
fn a_declaration_made_beforehand_does_not_expose_a_host_predicate() {
    let mut engine = loaded(Engine::builder(), ":- public(secret/1).");
    engine.define("secret", |[_]| Ok(None)).unwrap();
    assert!(ask(&mut engine, "clause(secret(_), _)").starts_with("permission_error"));
}

#[test]
fn a_snapshot_does_not_grow_with_the_names_that_its_engines_invent() {
    let snapshot = Engine::new().snapshot();
    let request = |n| {
        let mut engine = snapshot.engine();
        let text = format!(
            ":- use_module(library(lists), [last/2 as name{n}]). :- name{n}([a], _), m{n}:last([a], _)."
        );
        engine.consult_str("tenant", &text).unwrap();
    };
    let atoms = || ask(&mut snapshot.engine(), "statistics(atoms, N)");
    (0..2).for_each(|n| {
        request(n);
        atoms();
    });
    let before = atoms();
    (2..5).for_each(request);
    assert_eq!(atoms(), before);
}

#[test]
fn no_rule_can_reach_the_solvers_state() {
    let mut engine = Engine::builder().sandbox().build().unwrap();
    let read = "_X #> 3, get_attr(_X, clpfd, A), get_attrs(_X, B), _X = 4";
    assert_eq!(ask(&mut engine, read), "A = '$fd', B = att(clpfd,'$fd',[])");
    for forgery in [
        "put_attr(_, clpfd, '$fd'([7], 7))",
        "put_attrs(_, att(clpfd, _, []))",
    ] {
        assert_eq!(
            ask(&mut engine, forgery),
            "permission_error(modify,attribute,clpfd)"
        );
    }
    for removal in ["del_attr(X, clpfd)", "del_attrs(X)"] {
        let query = format!("X #> Y, {removal}, X = a, Y = 3");
        assert!(engine.query(&query).holds().is_ok(), "{removal}");
    }
}

#[test]
#[cfg(feature = "native")]
fn code_gets_hot_although_each_engine_serves_one_request() {
    let mut engine = loaded(
        Engine::builder(),
        "count(0) :- !. count(N) :- M is N - 1, count(M).",
    );
    let rule = [Term::from("allow"), Term::compound("count", [20])];
    engine.assert(Term::compound(":-", rule)).unwrap();
    let snapshot = engine.snapshot();
    let request = || assert!(snapshot.engine().call("allow", ()).holds().unwrap());
    // Machine code counts as the memory of every engine that shares it.
    let memory = || {
        let answer = snapshot.engine().query("statistics(heapused, N)").first();
        answer.unwrap().unwrap().get::<usize>("N").unwrap()
    };
    (0..2).for_each(|_| {
        request();
        memory();
    });
    let (cold_memory, cold) = (memory(), measure(request));
    (0..500).for_each(|_| request());
    assert!(memory() > cold_memory);
    let hot = measure(request);
    assert!(hot.count_total <= cold.count_total + 5, "{cold:?}, {hot:?}");
}
