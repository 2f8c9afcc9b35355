//! One solution of a query, copied out of the engine.

use std::fmt;
use std::sync::Arc;

use super::term::{Export, Notation, Unfit};
use super::{Error, FromTerm, Term, View};
use crate::term::Cell;

/// A value is written as the right operand of `=`.
const VALUE_PRIORITY: u16 = 699;
/// A goal is written as an operand of a comma.
const GOAL_PRIORITY: u16 = 999;

/// The values of a query's variables in one solution. It owns them, so it outlives the query.
///
/// It displays as a top level would show it, on one line, or as `true` if there is nothing to show.
///
/// ```
/// let answer = hornlet::Engine::new().query("Y is 6 * 7, X = f(Y, Z)").first()?.unwrap();
/// assert_eq!(answer.get::<u8>("Y")?, 42);
/// assert_eq!(answer.to_string(), "X = f(42,Z), Y = 42");
/// # Ok::<(), hornlet::Error>(())
/// ```
#[derive(Clone)]
pub struct Answer {
    /// The names of the query's variables, sorted.
    names: Arc<[String]>,
    /// One for each name.
    values: Box<[Result<Term, Unfit>]>,
    goals: Box<[Term]>,
    notation: Notation,
}

/// One line of an [`Answer`]. It displays as `Name = Value`, with the program's operators.
#[derive(Clone, Copy)]
pub struct Binding<'answer> {
    name: &'answer str,
    value: Option<&'answer Term>,
    notation: &'answer Notation,
}

/// A goal that an [`Answer`] leaves waiting. It displays with the program's operators.
#[derive(Clone, Copy)]
pub struct PendingGoal<'answer> {
    term: &'answer Term,
    notation: &'answer Notation,
}

impl Answer {
    /// The value of the query's variable with this name.
    ///
    /// # Errors
    /// [`Error::Conversion`] if the value is not a `T`, or is cyclic. [`Error::Usage`] if the query
    /// has no such variable. [`Error::MemoryLimit`] if the name starts with `_`, and there was no
    /// room to copy the value.
    pub fn get<T: FromTerm>(&self, name: &str) -> Result<T, Error> {
        let value = self.values[position_of(&self.names, name)?].as_ref();
        value.map_err(|&unfit| unfit)?.get()
    }

    /// Fills each field of a struct from the variable of the same name, ignoring case and
    /// underscores. The values are read as by [`from_term`](crate::from_term).
    ///
    /// # Errors
    /// [`Error::Conversion`], which names the field, if its value does not fit or it has no variable.
    ///
    /// ```
    /// #[derive(serde::Deserialize)]
    /// struct Row {
    ///     first_name: String,
    ///     age: u8,
    /// }
    ///
    /// let answer = hornlet::Engine::new().query("FirstName = ann, Age = 33").first()?.unwrap();
    /// let row: Row = answer.to()?;
    /// assert_eq!((&*row.first_name, row.age), ("ann", 33));
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    #[cfg(feature = "serde")]
    pub fn to<T: serde::de::DeserializeOwned>(&self) -> Result<T, Error> {
        let plain = |name: &str| name.replace('_', "").to_lowercase();
        super::term::from_bindings(|field| {
            let mut names = self.names.iter();
            Some(self.get(names.find(|name| plain(name) == plain(field))?))
        })
    }

    /// What a top level shows, in order of name. It leaves out names that start with `_`, and
    /// variables that are still unbound. Of several that are the same variable, each later one is
    /// bound to the first.
    ///
    /// ```
    /// let answer = hornlet::Engine::new().query("C = B, A = 1, _D = 2").first()?.unwrap();
    /// let lines: Vec<String> = answer.bindings().map(|line| line.to_string()).collect();
    /// assert_eq!(lines, ["A = 1", "C = B"]);
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn bindings(&self) -> impl Iterator<Item = Binding<'_>> {
        let all = self
            .names
            .iter()
            .zip(&self.values)
            .map(|(name, value)| Binding {
                name,
                value: value.as_ref().ok(),
                notation: &self.notation,
            });
        all.filter(|Binding { name, value, .. }| {
            !name.starts_with('_') && value.map(Term::view) != Some(View::Variable(name))
        })
    }

    /// The constraints and coroutines that still wait for the query's variables. The answer holds
    /// only as far as these do, and running them after the bindings gives the same state again.
    ///
    /// ```
    /// let answer = hornlet::Engine::new().query("dif(X, a), Y = f(X)").first()?.unwrap();
    /// let goals: Vec<String> = answer.pending_goals().map(|goal| goal.to_string()).collect();
    /// assert_eq!(goals, ["dif(X,a)"]);
    /// assert_eq!(answer.to_string(), "Y = f(X), dif(X,a)");
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn pending_goals(&self) -> impl ExactSizeIterator<Item = PendingGoal<'_>> {
        let notation = &self.notation;
        (self.goals.iter()).map(move |term| PendingGoal { term, notation })
    }

    pub(super) fn export(
        mut export: Export,
        names: Arc<[String]>,
        values: &[Cell],
        goals: &[Cell],
        notation: Notation,
    ) -> Result<Self, Unfit> {
        if !export.unknown_parts(values.iter().copied()).is_empty() {
            let named = values.iter().copied().zip(names.iter().map(String::as_str));
            let shown = named.clone().filter(|(_, name)| !name.starts_with('_'));
            let shown =
                export.unknown_parts(shown.map(|(value, _)| value).chain(goals.iter().copied()));
            export.name_variables(&shown, &Vec::from_iter(named));
        }
        let mut copies = Vec::with_capacity(values.len());
        for (&value, name) in values.iter().zip(&*names) {
            copies.push(match export.term(value) {
                Err(Unfit::TooLarge) if !name.starts_with('_') => return Err(Unfit::TooLarge),
                Err(stopped @ Unfit::Stopped(_)) => return Err(stopped),
                copy => copy,
            });
        }
        Ok(Self {
            values: copies.into(),
            goals: goals.iter().map(|&goal| export.abridged(goal)).collect(),
            names,
            notation,
        })
    }
}

/// Where a variable is among the sorted names of a query's variables.
pub(super) fn position_of(names: &[String], name: &str) -> Result<usize, Error> {
    let position = names.binary_search_by(|other| other.as_str().cmp(name));
    position.map_err(|_| Error::Usage(format!("the query has no variable named `{name}`")))
}

impl<'answer> Binding<'answer> {
    /// The variable's name in the query.
    pub fn name(&self) -> &'answer str {
        self.name
    }

    /// Its value, unless that is cyclic.
    pub fn value(&self) -> Option<&'answer Term> {
        self.value
    }
}

impl fmt::Display for Binding<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Some(value) = self.value else {
            return write!(formatter, "cannot display cyclic term for {}", self.name);
        };
        let value = fmt::from_fn(|formatter| self.notation.write(value, VALUE_PRIORITY, formatter));
        write!(formatter, "{} = {value}", self.name)
    }
}

impl fmt::Debug for Binding<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl<'answer> PendingGoal<'answer> {
    /// The goal, which shares its variables with the answer's values.
    pub fn term(&self) -> &'answer Term {
        self.term
    }
}

impl fmt::Display for PendingGoal<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.notation.write(self.term, GOAL_PRIORITY, formatter)
    }
}

impl fmt::Debug for PendingGoal<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut separator = "";
        let mut write = |part: &dyn fmt::Display| {
            write!(
                formatter,
                "{}{part}",
                std::mem::replace(&mut separator, ", ")
            )
        };
        self.bindings().try_for_each(|binding| write(&binding))?;
        self.pending_goals().try_for_each(|goal| write(&goal))?;
        if separator.is_empty() {
            formatter.write_str("true")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Answer({self})")
    }
}
