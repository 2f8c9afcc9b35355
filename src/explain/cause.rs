//! A ball's meaning in plain words, and the usual fix. The ISO errors (7.12.2) each have a sentence.

use super::advice::{self, DEFINE_IT, WRITE_SEVERAL};
use crate::atom::{Atom, Functor};
use crate::builtins::usage;
use crate::diagnostic::{Diagnostic, Location, Severity, indicator, shown, title};
use crate::machine::Machine;
use crate::term::{Cell, ListEnd};

pub const DIVISION_BY_ZERO: &str = "division by zero";

pub struct Cause {
    /// See [`Diagnostic::kind`].
    pub kind: String,
    pub message: String,
    pub help: Option<String>,
    /// A predicate of the program's that the help names.
    pub meant: Option<Functor>,
}

/// `error(Class(Arguments...), Context)`, taken apart.
pub struct Fault {
    pub class: String,
    pub arguments: Vec<Cell>,
    pub context: Option<Functor>,
}

fn indicated(m: &Machine, term: Cell) -> Option<Functor> {
    let [name, arity] = m.heap.unpack(term, Atom::SLASH)?;
    let arity = usize::try_from(m.heap.deref(arity).as_small()?).ok()?;
    Some(Functor::new(
        m.heap.atom(name)?,
        Some(arity).filter(|&arity| arity <= Functor::MAX_ARITY)?,
    ))
}

impl Fault {
    pub fn of(m: &Machine, ball: Cell) -> Option<Self> {
        let [formal, context] = m.heap.unpack(ball, Atom::ERROR)?;
        Some(Self {
            class: m.text(m.heap.functor(formal)?.name).into(),
            arguments: m.heap.arguments(formal).to_vec(),
            context: indicated(m, context),
        })
    }

    /// The first argument, if that is an atom.
    pub fn word<'m>(&self, m: &'m Machine) -> &'m str {
        self.arguments
            .first()
            .and_then(|&word| m.heap.atom(word))
            .map_or("", |word| m.text(word))
    }

    /// The culprit, if that is a `Name/Arity`.
    pub fn indicated(&self, m: &Machine) -> Option<Functor> {
        indicated(m, *self.arguments.last()?)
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
        let kind = self
            .arguments
            .get(1)
            .and_then(|&kind| m.heap.atom(kind))
            .map_or("", |kind| m.text(kind));
        Some(match (&*self.class, self.word(m), kind) {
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
            ("permission_error", _, "host_procedure" | "static_procedure" | "private_procedure") if m.user_predicate(functor).is_some_and(|slot| m.program[slot].is_foreign()) => {
                (format!("`{name}` is defined by the host program, so its clauses cannot be changed or read"), "give yours another name".into())
            }
            ("permission_error", _, "static_procedure" | "private_procedure") => match m.user_predicate(functor) {
                Some(_) => (advice::static_predicate(&name), advice::declare_dynamic(&name)),
                None => (format!("`{name}` is a builtin predicate, so its clauses cannot be changed or read"), "give yours another name".into()),
            },
            _ => return None,
        })
    }

    fn message(&self, m: &Machine) -> Option<String> {
        let goal = self
            .context
            .map_or("this goal".into(), |goal| title(m, goal));
        let show = |term| shown(m, term);
        let words = |term| {
            m.heap
                .atom(term)
                .map_or_else(|| show(term), |word| m.text(word).replace('_', " "))
        };
        Some(match (&*self.class, &self.arguments[..]) {
            ("instantiation_error", []) => {
                format!("{goal} needs a value where there is an unbound variable")
            }
            ("uninstantiation_error", &[found]) => format!(
                "{goal} needs an unbound variable, but found `{}`",
                show(found)
            ),
            ("type_error" | "domain_error", &[expected, found]) => {
                format!(
                    "{goal} expected {}, but found `{}`",
                    noun(&words(expected)),
                    show(found)
                )
            }
            ("existence_error", &[kind, culprit]) => match &*words(kind) {
                "source sink" => format!("there is no file `{}`", show(culprit)),
                "library" => format!("hornlet has no library `{}`", show(culprit)),
                kind => format!("there is no {kind} `{}`", show(culprit)),
            },
            ("permission_error", &[action, kind, culprit]) => {
                let kind = words(kind).replace("source sink", "the file");
                format!(
                    "no permission to {} {kind} `{}`",
                    words(action),
                    show(culprit)
                )
            }
            ("representation_error", &[limit]) => format!(
                "{goal} met a value that it cannot represent ({})",
                words(limit)
            ),
            ("evaluation_error", &[fault]) => match &*words(fault) {
                "zero divisor" => DIVISION_BY_ZERO.into(),
                "undefined" => "the result of this arithmetic is undefined".into(),
                fault => format!("this arithmetic ended in {fault}"),
            },
            ("resource_error", &[resource]) => {
                format!("the program ran out of {}", words(resource))
            }
            ("syntax_error", &[fault]) => format!("{goal} met a syntax error: {}", words(fault)),
            ("format", &[fault]) => format!("{goal} cannot follow its template: {}", words(fault)),
            ("assertion_failed", &[goal]) => format!("the assertion `{}` failed", show(goal)),
            ("system_error", &[fault]) => m.text(m.heap.atom(fault)?).into(),
            _ => return None,
        })
    }

    fn help(&self, m: &Machine) -> Option<String> {
        let goal = self.context.map(|goal| (m.text(goal.name), goal.arity()));
        let culprit = self.arguments.last().copied().unwrap_or(Cell::NIL);
        let help = match (&*self.class, self.word(m), goal) {
            (_, "stream" | "stream_or_alias", Some(("write" | "writeln" | "print", 2))) => {
                WRITE_SEVERAL
            }
            ("type_error", _, _) if is_text_in_codes(m, culprit) => {
                "text in double quotes is a list of character codes; for an atom, use single quotes"
            }
            ("type_error", "integer", Some(("is", 2))) => {
                "`/` and `sqrt` can give a float; divide with `//`, or convert with `round`"
            }
            ("type_error", "integer" | "number", _)
                if m.heap
                    .unpack::<2>(culprit, Atom::PLUS)
                    .or(m.heap.unpack(culprit, Atom::MINUS))
                    .is_some() =>
            {
                "arguments are not evaluated; calculate this one first, with `is`"
            }
            (
                "instantiation_error",
                _,
                Some(("is" | "<" | ">" | "=<" | ">=" | "=:=" | "=\\=", 2)),
            ) => {
                "arithmetic does not solve for a variable: each must have a value before this goal is reached"
            }
            ("existence_error", "source_sink", _) => {
                "a path starts from the working directory, and goes in single quotes"
            }
            ("existence_error", "library", _) => {
                "the libraries that hornlet has need no loading; `help(Name)` looks for a predicate"
            }
            (
                "instantiation_error" | "uninstantiation_error" | "type_error" | "domain_error",
                _,
                Some((name, arity)),
            ) => {
                return usage(name, arity).filter(|_| name != "is");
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
    let is_printable = |code: &Cell| {
        code.as_small()
            .is_some_and(|code| (32..127).contains(&code))
    };
    matches!(m.heap.measure_list(term), (1..1000, ListEnd::Nil))
        && m.heap.list_elements(term).0.iter().all(is_printable)
}

impl Cause {
    pub fn new(kind: &str, message: impl Into<String>, help: impl Into<Option<String>>) -> Self {
        Self {
            kind: kind.into(),
            message: message.into(),
            help: help.into(),
            meant: None,
        }
    }

    pub fn of(m: &Machine, ball: Cell) -> Self {
        let known = Fault::of(m, ball).and_then(|fault| match fault.about_a_name(m) {
            Some((message, help)) => Some(Self::new(&fault.class, message, help)),
            None => Some(Self::new(&fault.class, fault.message(m)?, fault.help(m))),
        });
        known.unwrap_or_else(|| {
            Self::new(
                "exception",
                format!("`{}` was thrown, and nothing caught it", shown(m, ball)),
                None,
            )
        })
    }

    pub fn at(self, location: Location) -> Diagnostic {
        Diagnostic::new(Severity::Error, self.kind, location, self.message).with_help(self.help)
    }
}
