//! Each mistake is found where it was made, and costs only its own clause.

use super::Bench;

/// A faulty clause with `§` before the mistake, and words from the cause and from the fix.
#[rustfmt::skip]
const MISTAKES: &[(&str, &str, &str)] = &[
    ("digit(4§)", "full stop is missing", "add `.`"),
    ("p(X) :-\n    q(X),\n    r(X§)\n\n% The next.", "full stop is missing", "add `.`"),
    ("p(X, Y) :- Y is §X % 2.", "starts a comment", "mod"),
    ("p(X, Y) :- Y is §X % 10,\n    Y > 0.", "starts a comment", "mod"),
    ("p(X, Y) :- Y is §X % Base.", "full stop is missing", "mod"),
    ("p(X) :-\n    q(X§)\n    r(X).", "comma is missing", "add `,`"),
    ("p(X) :-\nq(X§)\nr(X).", "comma is missing", "add `,`"),
    ("p(X§)\n    q(X).", "missing at the end", ":-"),
    ("p(X) :- q(X§) r(X).", "comma or an operator", "add `,`"),
    ("likes(§john smith, tea).", "comma is missing", "single quotes"),
    ("p([1, §2 3]).", "comma or an operator", "add `,`"),
    ("p([\na,\n§b\nc\n]).", "comma is missing", "add `,`"),
    ("p(X) :- q(X)§, .", "nothing follows this comma", "remove"),
    ("p(a§,).", "nothing follows this comma", "remove"),
    ("p(a,§,b).", "two commas", "remove one"),
    ("p(§,b).", "before this comma", "remove"),
    ("p(X) §:- .", "body is missing", "fact"),
    ("p(X) §:-.", "one symbol", "fact"),
    ("p(a)§..", "one symbol", "single full stop"),
    ("p(a)§?", "full stop", "replace"),
    ("§.", "ends no clause", "remove"),
    ("p(X) :- X is 1 §+ .", "missing after `+`", "add"),
    ("p :- a§, ; b.", "comma before `;`", "remove"),
    ("p(X) :-\n    Y is §(X * 2 + 1,\n    q(Y).", "`(` is never closed", "line 2"),
    ("p§(X :- q(X).", "`(` is never closed", "before `:-`"),
    ("p§(a, b", "`(` is never closed", "`)`"),
    ("p(§[a, b).", "`[` is never closed", "before the `)`"),
    ("p([a, b§}).", "does not match the `[`", "`]`"),
    ("p(a)§).", "unmatched", "remove"),
    ("p([H|T§, U]).", "rest of the list", "Rest"),
    ("p([§|T]).", "element is missing", "Rest"),
    ("p([H§|]).", "tail is missing", "Rest"),
    ("main§() :- true.", "empty", "`main`"),
    ("p(L, X) :- X = L§[0].", "cannot follow", "nth0"),
    ("p :- square§ (2, N).", "space", "square(...)"),
    ("§Parent(tom, bob).", "variable", "parent(...)"),
    ("p(G) :- §G(1).", "variable", "call(G, ...)"),
    ("p :- write(§'solved), nl.", "quote is never closed", "closing `'`"),
    ("p :-\n    write(§\"solved),\n    nl.", "quote is never closed", "closing `\"`"),
    ("p :- write(§'a), write('b'), nl.", "quote is never closed", "closing `'`"),
    ("p :- write(solved§'), nl.", "never closed", "opening quote"),
    ("p :- write('don§'t'), nl.", "ends the quoted text", "twice"),
    ("p(\"say §\"hi\" now\").", "ends the quoted text", "twice"),
    ("p :- write(§Hello, world!), nl.", "no quotes", "single quotes"),
    ("p(a§. b).", "inside brackets", "comma"),
    ("p :-\n    (   a\n    ->  b§.\n    ;   c\n    ).", "inside brackets", "remove"),
    ("/* a /* b */ c d §*/", "closes no comment", "do not nest"),
    ("p(§'a\\').", "quote is never closed", "backslash"),
    ("p('C:§\\data').", "not an escape", "`\\\\`"),
    ("p('§\\u00e9').", "not an escape", "\\x00e9\\"),
    ("p('§\\x41').", "closing backslash", "\\x41\\"),
    ("p('a§\tb').", "tab", "\\t"),
    ("p(§‘a’).", "typographic quote", "straight quote"),
    ("p(X) :- X is 2 §– 1.", "typographic dash", "`-`"),
    ("p(§\u{200B}a).", "invisible character (U+200B)", "delete"),
    ("p(§1e10).", "exponent", "1.0e"),
    ("p(§.5).", "digit before", "0.5"),
    ("p(§1_000).", "`_`", "together"),
    ("p(§16'ff).", "base", "0xff"),
    ("p(§0'a').", "no closing quote", "0'a"),
    ("p(X, Y) :- Y is §2X.", "runs into", "`*`"),
    ("p(§1.0e999).", "too large", "1.0e308"),
    (":- consult(family§.pl).", "dot", "single quotes"),
    ("p(X) :- X §<= 3.", "`<=` is not an operator", "`=<`"),
    ("p(X) :- X §=> 3.", "`=>` is not an operator", "`>=`"),
    ("p(X) :- X §!= 3.", "`!=` is not an operator", "`\\=`"),
    ("p(X) :- X §≠ 3.", "not an operator", "`\\=`"),
    ("p(X) :- q(X) §&& r(X).", "not an operator", "comma"),
    ("p(X) :- q(X) §|| r(X).", "not an operator", "`;`"),
    ("p(X) :- q(X) §and r(X).", "not an operator", "comma"),
    ("p(X) :- §not q(X).", "not an operator", "\\+"),
    ("p(X) :- §!q(X).", "cut", "\\+"),
    ("p(X) :- §if X > 0 then q else r.", "not an operator", "->"),
    ("p(X) :- X §#<==> 1.", "not an operator", "clpfd"),
    
    (":- §table fib/2.", "not an operator", "tabling"),
    ("p(X) §<- q(X).", "not an operator", ":-"),
    ("p(X) :- X§=-1.", "one symbol", "space between `=` and `-`"),
    ("p(X) :- X §= < 1.", "space inside", "`=<`"),
    ("john §likes mary.", "`likes` is not an operator", "op(700, xfx, likes)"),
    ("§// It's a comment", "comment", "`%`"),
    ("§# A comment.", "comment", "`%`"),
    ("p(X) :- 1 < X §< 5.", "priority clash", "1 < X, X < 5"),
    ("p :- assertz(q §:- r).", "priority clash", "f((a :- b))"),
    ("p(L) :- findall(X, q(X) §; r(X), L).", "priority clash", "f((a ; b))"),
    ("p(X) :- X = §\\+ a.", "priority clash", "brackets"),
    ("p(X) :- X is 2 ** 3 §** 4.", "priority clash", "brackets"),
    ("p(Op) :- Op = §+, q.", "needs brackets", "`(+)`"),
    ("p(X) :- X = §- / 2.", "needs brackets", "`(-)`"),
    ("p(§size{width: 3}).", "dicts", "compound term"),
    ("p(§_{}).", "dicts", "compound term"),
    ("p(§1r3).", "rational", "1 / 3"),
    ("p :- q §:- r.", "second `:-`", "full stop"),
];

/// Mistakes that show only because of the clause that follows.
#[rustfmt::skip]
const RUNNING_ON: &[(&str, &str, &str)] = &[
    ("p :- q§,\ngood:-a.", "ends with a comma", "good:-a"),
    ("p :- q§;\n:-good.", "ends with a semicolon", ":-good"),
    ("p :- §q\n:-good.", "full stop is missing", ":-good"),
    ("p(1§) p(2).", "full stop is missing", "p(2)"),
    ("p(1)§.p(2).", "no space after it", "p(2)"),
    ("p :-\nq(1§)\ngood:-a.", "full stop is missing", "good:-a"),
];

/// Checks the place and the cause, and returns the fix and the one clause that is read.
fn check(marked: &str, cause: &str) -> (String, String) {
    let (before, after) = marked.split_once('§').unwrap();
    let clauses = Bench::default().read_all(&format!("{before}{after}"));
    let [Err(error), Ok(clause)] = &clauses[..] else {
        panic!("{marked}: {clauses:#?}");
    };
    let place = crate::syntax::Position::START.after(before.as_bytes());
    assert!(
        error.span.start == place && error.message.contains(cause),
        "{marked}: {error:#?}"
    );
    (error.help.clone(), clause.clone())
}

#[test]
fn a_mistake_is_named_and_the_next_clause_is_read() {
    for (marked, cause, fix) in MISTAKES {
        let (help, clause) = check(&format!("{marked}\ngood(1).\n"), cause);
        assert!(help.contains(fix), "{marked}: {help}");
        assert_eq!(clause, "good(1)", "{marked}");
    }
}

#[test]
fn a_mistake_that_leniency_does_not_excuse_is_named_as_well() {
    let mut unlike = Vec::new();
    for (marked, cause, _) in MISTAKES.iter().chain(RUNNING_ON) {
        let text = format!("{}\ngood(1).\n", marked.replace('§', ""));
        let strict = Bench::default().read_all(&text);
        for is_swi in [false, true] {
            let clauses = Bench::for_source(is_swi).read_all(&text);
            if let Err(error) = &clauses[0]
                && (!error.message.contains(cause) || clauses[1..] != strict[1..])
            {
                unlike.push(format!("{marked}, swi {is_swi}: {clauses:?}"));
            }
        }
    }
    assert!(unlike.is_empty(), "{unlike:#?}");
}

#[test]
fn a_clause_that_runs_on_is_parted_from_the_next() {
    for (marked, cause, next) in RUNNING_ON {
        assert_eq!(check(marked, cause).1, *next);
    }
}

#[test]
fn an_unclosed_comment_takes_the_rest_of_the_text() {
    let clauses = Bench::default().read_all("p.\n/* q.\nr.\n");
    let [Ok(_), Err(error)] = &clauses[..] else {
        panic!("{clauses:#?}");
    };
    assert_eq!(error.to_string(), "2:1: this comment is never closed");
}
