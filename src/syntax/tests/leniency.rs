//! What a source text may have beyond ISO, in each dialect.

use super::Bench;

/// Each with how it is written again.
#[rustfmt::skip]
const IN_ANY_SOURCE: &[(&str, &str)] = &[
    ("p(a ; b, c -> d, e | f)", "p((a;b),(c->d),(e|f))"),
    ("p(a :- b)", "p((a:-b))"),
    ("p([a ; b | c])", "p([(a;b)|c])"),
    ("p(1_000_000, 0xF_F)", "p(1000000,255)"),
    ("p() :- q(), r", "p:-q,r"),
    ("p(X = '>', X) :- + == -, - / 2", "p(_0=(>),_0):-(+)==(-),(-)/2"),
    ("p('a\tb\nc')", "p('a\\tb\\nc')"),
    
    (":- mode p(+), q", ":-mode((p(+),q))"),
];

#[rustfmt::skip]
const ONLY_IN_SWI: &[(&str, &str)] = &[
    ("p(1e3, 16'ff, 1 000, 0'', 1.0Inf)", "p(1000.0,255,1000,39,1.0Inf)"),
    ("p('\\e\\s\\u00e9\\x41 \\c   z')", "p('\\x1B\\ éA z')"),
    ("p(a :- b, c)", "p((a:-b),c)"),
    ("p :- a = \\+ b, c", "p:-a=(\\+b),c"),
    ("p, q => r", "p,q=>r"),
    ("p(♠)", "p('♠')"),
];

fn read(is_swi: bool, text: &str) -> Result<String, super::SyntaxError> {
    let mut clauses = Bench::for_source(is_swi).read_all(&format!("{text} ."));
    clauses.remove(0)
}

#[test]
fn source_may_take_liberties_that_a_term_may_not() {
    for (text, written) in IN_ANY_SOURCE {
        assert!(Bench::default().read(text).is_err(), "{text}");
        for is_swi in [false, true] {
            assert_eq!(read(is_swi, text).as_deref(), Ok(*written));
        }
    }
}

/// GNU Prolog's `read/1` knows them too.
#[test]
fn the_operators_of_constraints_are_read_in_a_term_as_in_source() {
    let (text, written) = (
        "p :- 1 #= 2 #\\/ #\\ 3 #<# 4",
        "p:- #\\/(#=(1,2),#\\(#<#(3,4)))",
    );
    assert!(Bench::default().read(text).is_ok());
    for is_swi in [false, true] {
        assert_eq!(read(is_swi, text).as_deref(), Ok(written));
    }
}

#[test]
fn what_only_the_switch_cures_says_so() {
    for (text, written) in ONLY_IN_SWI {
        let help = read(false, text).unwrap_err().help;
        assert!(help.contains("--dialect swi"), "{text}: {help}");
        assert_eq!(read(true, text).as_deref(), Ok(*written));
    }
    assert!(!read(false, "p(a b)").unwrap_err().help.contains("swi"));
}

#[test]
fn spare_operators_last_for_one_clause_and_yield_to_the_program() {
    let mut bench = Bench::for_source(false);
    let clauses = bench.read_all("a #= b. p(#= - 1). p :- table q.");
    assert_eq!(clauses[1].as_deref(), Ok("p(#= -1)"));
    assert!(clauses[2].is_err());
    let name = bench.atoms.intern("#=");
    bench
        .dialect
        .operators
        .define(name, 200, super::Specifier::Xfy);
    assert_eq!(
        bench.read_all("a #< b #= c #= d.")[0].as_deref(),
        Ok("#<(a,b#=c#=d)")
    );
}

#[test]
fn a_mistake_after_a_liberty_is_the_one_reported() {
    let error = read(
        false,
        "p :- not(a ; b), X #= 1,\n    write('two\nlines'),\n    q r",
    )
    .unwrap_err();
    assert_eq!(error.span.start.line, 4, "{error:?}");
}
