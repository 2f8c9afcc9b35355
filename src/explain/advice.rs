//! Suggestions for an undefined predicate or function, and the sentences that errors and warnings
//! share.

use crate::arith;
use crate::atom::{Atom, Functor};
use crate::catalogue::Role;
use crate::diagnostic::{Diagnostic, Location, indicator};
use crate::machine::{Library, Machine};
use crate::program::{Name, Space};
use crate::syntax::quoted_atom;

/// Comparing two names takes time in proportion to the product of their lengths.
const LONGEST_NAME: usize = 64;

/// The number of typing slips between two names, or `None` if there are too many for their length. Case
/// and underscores are ignored.
pub fn slips(written: &str, meant: &str) -> Option<usize> {
    if written.len().max(meant.len()) > LONGEST_NAME || written.len().abs_diff(meant.len()) > 4 {
        return None;
    }
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let (written, meant) = (plain(written), plain(meant));
    let allowed = match written.chars().count().max(meant.chars().count()) {
        0..=2 => 0,
        3..=6 => 1,
        7..=10 => 2,
        _ => 3,
    };
    Some(strsim::osa_distance(&written, &meant)).filter(|&slips| slips <= allowed)
}

/// Whether two predicates differ only in their arity, or only by a slip in their name.
pub fn is_near(m: &Machine, one: Functor, other: Functor) -> bool {
    match one.arity() == other.arity() {
        true => one != other && slips(m.text(one.name), m.text(other.name)).is_some(),
        false => one.name == other.name,
    }
}

/// What to do about a call to an undefined predicate.
pub struct Suggestion {
    pub help: String,
    /// The predicate of the program's own that it names.
    pub own: Option<Functor>,
    /// The name to write instead, if that alone mends the call.
    pub respelling: Option<String>,
}

impl From<String> for Suggestion {
    fn from(help: String) -> Self {
        Self {
            help,
            own: None,
            respelling: None,
        }
    }
}

/// Suggests what was meant by a call to the undefined `goal`, in a clause of `caller`. `own` are the
/// program's predicates.
pub fn for_undefined(
    m: &Machine,
    goal: Functor,
    caller: Option<Functor>,
    own: &[Functor],
) -> Option<Suggestion> {
    other_arity(m, goal, own)
        .or_else(|| not_a_goal(m, goal).map(Suggestion::from))
        .or_else(|| is_from_clpfd(m, goal).then(|| IMPORT_CLPFD.to_owned().into()))
        .or_else(|| misspelling(m, goal, caller, own))
        .or_else(|| {
            from_elsewhere(m.text(goal.name), goal.arity()).map(|help| help.to_owned().into())
        })
        .or_else(|| super::lacking::lacking(m.text(goal.name), goal.arity()).map(Suggestion::from))
        .or_else(|| in_library(m, goal))
}

/// What to do about an undefined predicate, if there is nothing more to say.
pub const DEFINE_IT: &str = "give it a clause, or load the file that has one; if its facts come later, declare it `dynamic`";

pub const RUN_IT_LATER: &str = "a directive runs as soon as it is read: put it below the clauses that it needs, or write `:- initialization(Goal).`";

pub const WRITE_SEVERAL: &str = "to write several things, use `format(\"~w ~w~n\", [A, B])`";

/// For a recursion that ends once its predicate is tabled.
pub fn table_it(m: &Machine, predicate: Functor, is_nonterminal: bool) -> String {
    let name = match is_nonterminal {
        true => format!(
            "{}//{}",
            quoted_atom(m.text(predicate.name)),
            predicate.arity() - 2
        ),
        false => indicator(m, predicate),
    };
    format!(
        "with `:- table {name}.` before its clauses, a call that repeats an earlier one reuses that one's answers"
    )
}

pub fn static_predicate(name: &str) -> String {
    format!("`{name}` is static, so its clauses cannot be changed or read as the program runs")
}

pub fn declare_dynamic(name: &str) -> String {
    format!("put `:- dynamic({name}).` before its clauses")
}

pub fn undefined(m: &Machine, goal: Functor) -> String {
    format!("the predicate `{}` is not defined", indicator(m, goal))
}

/// The message and the help for a call to a predicate that only other modules have.
pub fn out_of_sight(m: &Machine, call: Name) -> Option<(String, String)> {
    let mut slots = m.predicates_named(call.functor);
    let (first, second) = (slots.next()?, slots.next());
    let module_of = |slot| quoted_atom(m.text(m.program.name(slot).1.module()));
    let (name, home) = (indicator(m, call.functor), module_of(first));
    let qualified = format!("call it as `{home}:Goal`");
    let module = m.program.modules.get(m.program.name(first).1);
    Some(match second {
        Some(second) if !m.is_swi() => (
            format!(
                "`{name}` is defined in both `{home}` and `{}`, so it is not clear which is meant",
                module_of(second)
            ),
            format!("import one of them, or {qualified}"),
        ),
        _ if module.is_some_and(|module| module.exports.contains(&first)) => {
            let caller = match call.space {
                Space::User => String::new(),
                space => format!(" into `{}`", quoted_atom(m.text(space.module()))),
            };
            (
                format!("`{name}` has not been imported{caller}"),
                format!(
                    "the module `{home}` exports it: import it with `use_module/1,2`, or {qualified}"
                ),
            )
        }
        _ => (
            format!("`{name}` is private to the module `{home}`"),
            format!(
                "add it to that module's exports, or {qualified}; a predicate that is passed a goal needs a `meta_predicate` declaration"
            ),
        ),
    })
}

pub fn defined_here(m: &Machine, predicate: Functor, place: Location) -> Diagnostic {
    place.note(
        "definition",
        format!("`{}` is defined here", indicator(m, predicate)),
    )
}

/// Explains why a call has more arguments than were written.
pub fn with_added_arguments(help: String, role: Role) -> String {
    match role {
        Role::Grammar => format!(
            "{help}\na grammar rule adds two arguments to each call; a plain goal goes in braces, as `{{ Goal }}`"
        ),
        Role::Goal(added @ 1..) => {
            format!("{help}\nit is called here with {} added", arguments(added))
        }
        _ => help,
    }
}

fn arguments(count: usize) -> String {
    match count {
        0 => "no arguments".into(),
        1 => "1 argument".into(),
        _ => format!("{count} arguments"),
    }
}

fn wrong_count(other: &str, takes: usize, given: usize) -> String {
    let (takes, given) = (arguments(takes), arguments(given));
    format!("there is `{other}`, which takes {takes}, but this call has {given}")
}

fn other_arity(m: &Machine, goal: Functor, own: &[Functor]) -> Option<Suggestion> {
    let namesakes = own.iter().filter(|other| other.name == goal.name);
    let &other = namesakes.min_by_key(|other| other.arity().abs_diff(goal.arity()))?;
    let help = wrong_count(&indicator(m, other), other.arity(), goal.arity());
    Some(Suggestion {
        own: Some(other),
        ..help.into()
    })
}

fn misspelling(
    m: &Machine,
    goal: Functor,
    caller: Option<Functor>,
    own: &[Functor],
) -> Option<Suggestion> {
    let rank = |&other: &Functor| {
        let slips = slips(m.text(goal.name), m.text(other.name))?;
        let same_arity = other.arity() == goal.arity();
        // The caller is not suggested at another arity, because a missing helper is often named after
        // it.
        (same_arity || slips <= 1 && Some(other) != caller).then_some(((!same_arity, slips), other))
    };
    let (_, other) = own.iter().filter_map(rank).min_by_key(|ranked| ranked.0)?;
    let help = format!("did you mean `{}`?", indicator(m, other));
    let respelling = (other.arity() == goal.arity()).then(|| m.text(other.name).into());
    Some(Suggestion {
        help,
        own: Some(other),
        respelling,
    })
}

/// The builtin or library predicate of this name with another arity, or else of a near name.
pub fn near_in_library(
    library: &Library,
    written: &str,
    given: Option<usize>,
) -> Option<(&'static str, usize)> {
    let rank = |(name, arity): (&'static str, usize)| {
        let slips = slips(written, name)
            .filter(|_| name.starts_with(char::is_alphabetic) || name == written)?;
        let distance = given.map_or(0, |given| arity.abs_diff(given));
        let is_other = name != written;
        (distance == 0 || !is_other).then_some(((is_other, slips, distance), (name, arity)))
    };
    Some(library.public_names().filter_map(rank).min()?.1)
}

fn in_library(m: &Machine, goal: Functor) -> Option<Suggestion> {
    let (written, given) = (m.text(goal.name), goal.arity());
    let (name, arity) = near_in_library(m.library(), written, Some(given))?;
    // The library has a `main/0`, but it counts as undefined unless the program has a `main/1`.
    if (name, arity) == (written, given) {
        return None;
    }
    let help = if name != written {
        format!("did you mean `{name}/{arity}`?")
    } else if matches!(name, "write" | "writeln" | "print") && given > arity {
        WRITE_SEVERAL.into()
    } else {
        wrong_count(&format!("{name}/{arity}"), arity, given)
    };
    let respelling = (name != written).then(|| name.into());
    Some(Suggestion {
        respelling,
        ..help.into()
    })
}

fn not_a_goal(m: &Machine, goal: Functor) -> Option<String> {
    let name = m.text(goal.name);
    Some(match (name, goal.arity()) {
        (":-" | "-->", 2) => "a clause cannot be typed as a query: put it in a file and consult that, or type `[user].`, then the clause, then Ctrl-D".into(),
        (":-" | "?-", 1) => format!("leave out the `{name}`, and write only the goal"),
        ("{}", 1) => "braces belong in grammar rules; elsewhere, group goals with round brackets".into(),
        ("/", 2) => "an expression or a `name/arity` is not a goal; to calculate, write `X is Expression`".into(),
        (_, 1..) if m.dialect.operators.contains(goal.name) && arith::function(&m.atoms, goal).is_some() => {
            "an arithmetic expression is not a goal; to calculate it, write `X is Expression`".into()
        }
        _ => return None,
    })
}

const IMPORT_CLPFD: &str =
    "it belongs to library(clpfd): begin the file with `:- use_module(library(clpfd)).`";

/// Whether only `library(clpfd)` is likely to be meant by this name.
fn is_from_clpfd(m: &Machine, goal: Functor) -> bool {
    matches!(
        (m.text(goal.name), goal.arity()),
        (
            "label"
                | "indomain"
                | "all_different"
                | "all_distinct"
                | "circuit"
                | "lex_chain"
                | "disjoint2",
            1
        ) | (
            "labeling" | "ins" | "tuples_in" | "serialized" | "fd_inf" | "fd_sup" | "#<==>",
            2
        ) | (
            "global_cardinality" | "cumulative" | "scalar_product" | "automaton",
            _
        )
    )
}

/// Names that people bring from other languages, and from other Prologs.
fn from_elsewhere(name: &str, arity: usize) -> Option<&'static str> {
    Some(match (name, arity) {
        ("println" | "puts" | "writeline" | "echo" | "display", 1) => {
            "to write a term and end the line, use `writeln/1`"
        }
        ("printf" | "writef", 1..) => "use `format/2`, as in `format(\"~w~n\", [X])`",
        ("newline" | "endl", 0) => "to end a line, use `nl/0`",
        ("len" | "size", 2) => "the number of elements in a list is `length/2`",
        ("contains" | "elem" | "in", 2) => "to find an element in a list, use `member/2`",
        ("concat", 3) => "join lists with `append/3`, and atoms with `atom_concat/3`",
        ("sum", 2) => "to add up a list, use `sum_list/2`",
        ("max" | "min", 2) => "for a list, use `max_list/2` or `min_list/2`",
        ("max" | "min" | "mod" | "pow", 3) | ("sqrt", 2) => {
            "this is a function, so it goes inside `is`, as in `Z is max(X, Y)`"
        }
        ("map", 3) => "to apply a predicate to each element, use `maplist/3`",
        ("filter", 3) => "to keep some elements, use `include/3`",
        ("range", 3) => {
            "use `between/3` for each integer in turn, or `numlist/3` for a list of them"
        }
        ("if" | "then" | "else", _) => "a choice is written `( Condition -> Then ; Else )`",
        ("return", _) => "a predicate returns nothing; give it one more argument for the result",
        ("while" | "for" | "foreach", _) => {
            "a loop is written as recursion, or as `forall(Generator, Action)`"
        }
        ("exit" | "quit", 0) => "to leave, use `halt.`",
        ("sum" | "element" | "zcompare", 3) | ("chain", 2) => IMPORT_CLPFD,
        ("load" | "import", 1) => "to load a file, use `consult/1`",
        _ => return None,
    })
}

pub fn not_a_number(m: &Machine, term: Functor) -> String {
    match term.arity() {
        _ if term == Functor::LIST || term.name == Atom::NIL => "a list is used as a number".into(),
        0 => format!(
            "`{}` is an atom, and is used as a number",
            quoted_atom(m.text(term.name))
        ),
        _ => format!("`{}` is not an arithmetic function", indicator(m, term)),
    }
}

/// What to do about a term in arithmetic that is neither a number nor a function.
pub fn for_unevaluable(
    m: &Machine,
    term: Functor,
    goal: Option<Functor>,
    is_own: impl Fn(Functor) -> bool,
) -> String {
    let (name, arity) = (m.text(term.name), term.arity());
    let with_result = Functor::new(term.name, (arity + 1).min(Functor::MAX_ARITY));
    let near = |(other, takes): (&str, usize)| {
        let slips = slips(name, other).filter(|_| takes == arity)?;
        Some((slips, other.to_owned()))
    };
    if term == Functor::LIST || term == Functor::new(Atom::NIL, 0) {
        "a list is not a number; `sum_list/2` adds one up, and `=` gives it a name".into()
    } else if arity > 0 && (is_own(with_result) || m.library().provides(name, arity + 1)) {
        format!(
            "`{}` is a predicate, and returns no value: call it first, and use its last argument here",
            indicator(m, with_result)
        )
    } else if matches!((name, arity), ("inf" | "nan", 0)) {
        "in this dialect every number is finite; for a very large one, use `1.0e308`".into()
    } else if matches!(
        name,
        "rdiv" | "rational" | "rationalize" | "numerator" | "denominator"
    ) {
        "hornlet has no rational numbers; keep a numerator and a denominator, or use floats".into()
    } else if arity == 0 && goal.is_some_and(|goal| matches!(m.text(goal.name), "=:=" | "=\\=")) {
        "`=:=` and `=\\=` compare numbers; compare other terms with `==` and `\\==`".into()
    } else if arity == 0 && name.starts_with(char::is_lowercase) && name.len() <= LONGEST_NAME {
        capitalise(name) + "; to match a term without calculating, use `=`"
    } else if (name, arity) == ("pow", 2) {
        "a power is written `X ^ Y`".into()
    } else if let Some((_, other)) = arith::evaluable_functors(&m.atoms).filter_map(near).min() {
        format!("did you mean `{other}/{arity}`?")
    } else {
        "`is`, `<` and `=:=` work on numbers; match other terms with `=`, and compare them with `==` or `@<`".into()
    }
}

pub fn capitalise(name: &str) -> String {
    let variable = capitalised(name);
    format!("a variable starts with a capital letter: write `{variable}`")
}

pub fn capitalised(name: &str) -> String {
    let (first, rest) = name.split_at(name.ceil_char_boundary(1));
    first.to_uppercase() + rest
}

/// The message for a forbidden call, and its help.
pub fn refusal(m: &Machine, goal: Functor) -> (String, String) {
    let rules = m.policy.rules.as_ref().map_or("", |rules| &rules.name);
    let name = indicator(m, goal);
    let message = format!("`{name}` is not allowed by the rules in {rules}");
    if m.predicates_named(goal).any(|it| m.is_beyond_rules(it)) {
        let help = "it is in a file of tests, and does things that the program itself may not";
        return (message, help.into());
    }
    let under = if m.is_iso(goal) {
        "another name"
    } else {
        "this name or another"
    };
    let help = format!("do without it, or define a predicate of your own, under {under}");
    (message, help)
}

#[cfg(test)]
mod tests {
    use super::slips;

    #[test]
    fn longer_names_may_have_more_slips() {
        assert_eq!(slips("difers", "differs"), Some(1));
        assert_eq!(slips("lenght", "length"), Some(1));
        assert_eq!(slips("isEven", "is_even"), Some(0));
        assert_eq!(slips("p", "q"), None);
        assert_eq!(slips("parent", "print"), None);
        assert_eq!(slips("left", "list"), None);
    }
}
