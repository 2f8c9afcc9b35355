//! Rust values as terms, by way of `serde`. [`to_term`] has the mapping.

mod fault;
mod read;
mod write;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Term;
use crate::engine::Error;
pub use read::from_bindings;

/// A value as a term.
///
/// | Rust | Prolog |
/// |---|---|
/// | A struct or a variant with fields | A compound: its name in snake case, and its fields in order |
/// | A unit struct or variant | That name, as an atom |
/// | `Option` | `none` or `some(X)` |
/// | A sequence, a tuple, `()` or bytes | A list |
/// | A map | A list of `Key-Value` |
/// | A number, `bool`, `char` or string | As with [`FromTerm`](crate::FromTerm) |
///
/// # Errors
/// [`Error::Conversion`] if the value's own `Serialize` fails.
///
/// ```
/// #[derive(serde::Serialize)]
/// struct HelpTicket {
///     id: u32,
///     owner: Option<String>,
/// }
///
/// let ticket = HelpTicket { id: 7, owner: Some("ann".into()) };
/// assert_eq!(hornlet::to_term(&ticket)?.to_string(), "help_ticket(7,some(ann))");
/// # Ok::<(), hornlet::Error>(())
/// ```
pub fn to_term<T: Serialize + ?Sized>(value: &T) -> Result<Term, Error> {
    Ok(value.serialize(write::Writer)?)
}

/// The value that [`to_term`] would turn into this term.
///
/// # Errors
/// [`Error::Conversion`] if the term is of another shape, or the value would be more than 128 levels
/// deep. Inside a struct, its term is `in_field(Path, Fault)`.
///
/// ```
/// use hornlet::Term;
///
/// #[derive(serde::Deserialize, Debug)]
/// struct Ticket {
///     id: u32,
/// }
///
/// assert_eq!(hornlet::from_term::<Ticket>(&Term::compound("ticket", [7]))?.id, 7);
/// let error = hornlet::from_term::<Ticket>(&Term::compound("ticket", ["x"])).unwrap_err();
/// assert_eq!(error.to_string(), "in the field `id`: expected integer, found x");
/// # Ok::<(), hornlet::Error>(())
/// ```
pub fn from_term<T: DeserializeOwned>(term: &Term) -> Result<T, Error> {
    Ok(T::deserialize(read::Reader::new(term))?)
}
