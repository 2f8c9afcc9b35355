//! A ball's meaning in plain words, and the usual fix. The ISO errors (7.12.2) each have a sentence.

use super::advice::{self, DEFINE_IT, WRITE_SEVERAL};
use crate::analysis::signature;
use crate::atom::{Atom, Functor};
use crate::builtins::usage;
use crate::diagnostic::{Diagnostic, Location, indicator, shown, title};
use crate::error::CONTEXT;
use crate::machine::Machine;
use crate::term::{Cell, ListEnd};

pub const DIVISION_BY_ZERO: &str = "division by zero";

pub struct Cause {
    /// See [`Diagnostic::kind`].
    pub kind: String,
    pub message: String,
    pub help: Option<String>,
}

/// `error(Class(Arguments...), Context)`, taken apart.
pub struct Fault {
    pub class: String,
    pub arguments: Vec<Cell>,
    pub context: Option<Functor>,
}

fn indicated(m: &Machine, term: Cell) -> Option<Functor> {
    let [name, arity] = m.heap.unpack(m.strip_module(term).term, Atom::SLASH)?;
    let arity = usize::try_from(m.heap.deref(arity).as_small()?).ok()?;
    let name = m.heap.atom(name).filter(|_| arity <= Functor::MAX_ARITY)?;
    Some(Functor::new(name, arity))
}

impl Fault {
    pub fn of(m: &Machine, ball: Cell) -> Option<Self> {
        let [formal, context] = m.heap.unpack(ball, Atom::ERROR)?;
        let context = (m.heap.unpack(context, CONTEXT)).map_or(context, |[predicate, _]| predicate);
        Some(Self {
            class: m.text(m.heap.functor(formal)?.name).into(),
            arguments: m.heap.arguments(formal).to_vec(),
            context: indicated(m, context),
        })
    }

    /// The first argument, if that is an atom.
    pub fn word<'m>(&self, m: &'m Machine) -> &'m str {
        self.word_at(m, 0)
    }

    fn word_at<'m>(&self, m: &'m Machine, index: usize) -> &'m str {
        let word = self.arguments.get(index).and_then(|&it| m.heap.atom(it));
        word.map_or("", |word| m.text(word))
    }

    /// The last argument. Those before it are words such as `source_sink`.
    pub fn culprit(&self) -> Cell {
        self.arguments.last().copied().unwrap_or(Cell::NIL)
    }

    /// Whether it was raised by `is/2` or by a comparison of numbers.
    pub fn is_arithmetic(&self, m: &Machine) -> bool {
        (self.context).is_some_and(|goal| !m.properties(goal).evaluated().is_empty())
    }

    /// The culprit, if that is a `Name/Arity`.
    pub fn indicated(&self, m: &Machine) -> Option<Functor> {
        indicated(m, self.culprit())
    }

    /// The predicate whose call went wrong.
    pub fn predicate(&self, m: &Machine) -> Option<Functor> {
        match (&*self.class, self.word(m)) {
            ("existence_error", "procedure") | ("permission_error", "call") => self.indicated(m),
            _ => self.context,
        }
    }

    /// The message and the help, if this is about a predicate or an evaluable functor.
    fn about_a_name(&self, m: &Machine) -> Option<(String, String)> {
        let functor = self.indicated(m)?;
        let name = indicator(m, functor);
        Some(match (&*self.class, self.word(m), self.word_at(m, 1)) {
            ("type_error", "evaluable", _) => {
                (advice::not_a_number(m, functor), "arithmetic works on numbers; to match or compare other terms, use `=`, `==` or `@<`".into())
            }
            ("existence_error", "procedure", _) => (advice::undefined(m, functor), DEFINE_IT.into()),
            ("permission_error", "call", "forbidden") if m.policy.rules.is_some() => advice::refusal(m, functor),
            ("permission_error", "call", "sandboxed") => {
                (format!("`{name}` is not allowed in the sandbox"), "a program in the sandbox has no files, environment or `halt`".into())
            }
            ("permission_error", "call", "disallowed") => {
                (format!("`{name}` is not allowed here"), "the host program allows only some of the builtin and library predicates".into())
            }
            ("permission_error", "prune", "incomplete_table") => (
                format!("a negation, a condition or a cut needs all the answers of `{name}`, but its table depends on this very goal"),
                "a tabled predicate cannot depend on its own negation; remove the cut, or let the goal call a predicate that does not lead back here".into(),
            ),
            ("permission_error", "aggregate", "incomplete_table") => (
                format!("this collects all the answers of `{name}`, but its table depends on the result"),
                "collect them outside the recursion; to keep only the best answer, table the predicate with a mode such as `min`".into(),
            ),
            ("permission_error", _, "host_procedure" | "static_procedure" | "private_procedure") if m.any_predicate(functor).is_some_and(|slot| m.program[slot].is_foreign()) => {
                (format!("`{name}` is defined by the host program, so its clauses cannot be changed or read"), "give yours another name".into())
            }
            ("permission_error", _, "static_procedure" | "private_procedure") => match m.any_predicate(functor) {
                Some(_) => (advice::static_predicate(&name), advice::declare_dynamic(&name)),
                None => (format!("`{name}` is a builtin predicate, so its clauses cannot be changed or read"), "give yours another name".into()),
            },
            _ => return None,
        })
    }

    fn message(&self, m: &Machine) -> Option<String> {
        let goal = self.context.map_or("this goal".into(), |it| title(m, it));
        let culprit = shown(m, self.culprit());
        let words = |&term: &Cell| match m.heap.atom(term) {
            Some(word) => m.text(word).replace('_', " "),
            None => shown(m, term),
        };
        let words = Vec::from_iter(self.arguments.iter().take(4).map(words));
        let words = Vec::from_iter(words.iter().map(String::as_str));
        Some(match (&*self.class, &words[..]) {
            ("instantiation_error", []) => {
                format!("{goal} needs a value where there is an unbound variable")
            }
            ("uninstantiation_error", [_]) => {
                format!("{goal} needs an unbound variable, but found `{culprit}`")
            }
            ("type_error" | "domain_error", [expected, _]) => {
                format!("{goal} expected {}, but found `{culprit}`", noun(expected))
            }
            ("existence_error", ["source sink", _]) => format!("there is no file `{culprit}`"),
            ("existence_error", ["library", _]) => {
                format!("hornlet has no library `{culprit}`")
            }
            ("existence_error", ["matching rule", _]) => {
                format!("no `=>` rule matches `{culprit}`")
            }
            ("permission_error", ["mix rules in", _, _]) => {
                format!("`{culprit}` cannot have both `=>` rules and other clauses")
            }
            ("occurs_check", [_, _]) => format!(
                "unifying `{}` with `{culprit}` would make a cyclic term",
                words[0]
            ),
            ("existence_error", [kind, _]) => format!("there is no {kind} `{culprit}`"),
            ("permission_error", ["redefine", "module", _]) => {
                format!("another file has already declared the module `{culprit}`")
            }
            ("permission_error", ["load", "second module", _]) => {
                format!(
                    "`{culprit}` has no module header, and another module has loaded it already"
                )
            }
            ("permission_error", [action, kind, _]) => {
                let kind = kind.replace("source sink", "the file");
                format!("no permission to {action} {kind} `{culprit}`")
            }
            ("representation_error", [limit]) => {
                format!("{goal} met a value that it cannot represent ({limit})")
            }
            ("evaluation_error", ["zero divisor"]) => DIVISION_BY_ZERO.into(),
            ("evaluation_error", ["undefined"]) => {
                "the result of this arithmetic is undefined".into()
            }
            ("evaluation_error", [fault]) => format!("this arithmetic ended in {fault}"),
            ("resource_error", ["goal expansions"]) => {
                "`goal_expansion/2` has rewritten a goal 500 times over, and may never stop".into()
            }
            ("resource_error", [resource]) => format!("the program ran out of {resource}"),
            ("syntax_error", [fault]) => format!("{goal} met a syntax error: {fault}"),
            ("format", [fault]) => format!("{goal} cannot follow its template: {fault}"),
            ("assertion_failed", [_]) => format!("the assertion `{culprit}` failed"),
            ("system_error", [_]) => m.text(m.heap.atom(self.arguments[0])?).into(),
            _ => return None,
        })
    }

    fn help(&self, m: &Machine) -> Option<String> {
        let goal = self.context.map(|goal| (m.text(goal.name), goal.arity()));
        let culprit = self.culprit();
        let help = match (&*self.class, self.word(m), goal) {
            (_, "stream" | "stream_or_alias", Some(("write" | "writeln" | "print", 2))) => {
                WRITE_SEVERAL
            }
            ("type_error", "list", _) if m.heap.string(culprit).is_some() => {
                "a string is not a list; convert it with `string_codes/2` or `string_chars/2`"
            }
            ("type_error", _, _) if !m.is_swi() && is_text_in_codes(m, culprit) => {
                "text in double quotes is a list of character codes; for an atom, use single quotes"
            }
            ("type_error", "integer", Some(("is", 2))) => {
                "`/` and `sqrt` can give a float; divide with `//`, or convert with `round`"
            }
            ("type_error", "integer" | "number", _)
                if matches!(signature(m, culprit), Some(("+" | "-", 2))) =>
            {
                "arguments are not evaluated; calculate this one first, with `is`"
            }
            ("instantiation_error", _, _) if self.is_arithmetic(m) => {
                "arithmetic does not solve for a variable: each must have a value before this goal is reached; a constraint such as `#=` works without one"
            }
            ("existence_error", "matching_rule", _) => {
                "the head of a `=>` rule never binds the goal's variables, so set results in the body"
            }
            ("permission_error", "change", Some(("expects_dialect", 1))) => {
                "the only other dialect is `swi`: ask for it before any clause of the first file, or with `--dialect swi`"
            }
            ("existence_error", "source_sink", _) => {
                "a path starts from the working directory, and goes in single quotes"
            }
            ("existence_error", "library", _) => {
                "hornlet has no such library, but may have the predicates elsewhere; `help(Name)` looks for a predicate"
            }
            (
                "instantiation_error" | "uninstantiation_error" | "type_error" | "domain_error",
                ..,
            ) => {
                return goal
                    .filter(|goal| goal.0 != "is")
                    .and_then(|(name, arity)| usage(name, arity));
            }
            _ => return None,
        };
        Some(help.into())
    }
}

/// A type or a domain, as something that was expected.
fn noun(words: &str) -> String {
    match words {
        "callable" => "a goal".into(),
        "atomic" => "an atom or a number".into(),
        "compound" => "a compound term".into(),
        "not less than zero" | "nonneg" => "a number that is not negative".into(),
        "predicate indicator" => "a `name/arity`".into(),
        "source sink" => "a file name".into(),
        "stream or alias" => "a stream".into(),
        _ if words.starts_with(['a', 'e', 'i', 'o', 'u']) => format!("an {words}"),
        _ => format!("a {words}"),
    }
}

fn is_text_in_codes(m: &Machine, term: Cell) -> bool {
    let is_printable = |code: &Cell| matches!(code.as_small(), Some(32..127));
    matches!(m.heap.measure_list(term), (1..1000, ListEnd::Nil))
        && m.heap.list_elements(term).0.iter().all(is_printable)
}

impl Cause {
    pub fn new(kind: &str, message: impl Into<String>, help: impl Into<Option<String>>) -> Self {
        Self {
            kind: kind.into(),
            message: message.into(),
            help: help.into(),
        }
    }

    pub fn of(m: &Machine, ball: Cell) -> Self {
        let known = Fault::of(m, ball).and_then(|fault| match fault.about_a_name(m) {
            Some((message, help)) => Some(Self::new(&fault.class, message, help)),
            None => Some(Self::new(&fault.class, fault.message(m)?, fault.help(m))),
        });
        let uncaught = || format!("`{}` was thrown, and nothing caught it", shown(m, ball));
        known.unwrap_or_else(|| Self::new("exception", uncaught(), None))
    }

    pub fn at(self, location: Location) -> Diagnostic {
        location
            .error(&self.kind, self.message)
            .with_help(self.help)
    }
}
