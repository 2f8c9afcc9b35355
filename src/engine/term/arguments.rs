//! Tuples as the arguments of a goal or a fact.

use super::Term;

/// The arguments for [`Engine::call`](crate::Engine::call), or one row for
/// [`Engine::assert_all`](crate::Engine::assert_all): a tuple of up to 12 values that each convert
/// into a [`Term`], or an array of any length.
///
/// ```
/// let mut engine = hornlet::Engine::new();
/// assert!(engine.call("true", ()).holds()?);
/// assert!(engine.call("atom", ("tea",)).holds()?);
/// assert!(engine.call("atom_length", ("tea", 3)).holds()?);
/// assert!(engine.call("between", [1, 9, 5]).holds()?);
/// # Ok::<(), hornlet::Error>(())
/// ```
pub trait Arguments: Sealed {}

impl<T: Sealed> Arguments for T {}

/// What [`Arguments`] can do. No other crate can name it, so it may change.
pub trait Sealed {
    const ARITY: usize;

    fn into_terms(self) -> impl Iterator<Item = Term>;
}

impl<T: Into<Term>, const N: usize> Sealed for [T; N] {
    const ARITY: usize = N;

    fn into_terms(self) -> impl Iterator<Item = Term> {
        self.into_iter().map(Into::into)
    }
}

macro_rules! tuples {
    ($($arity:literal => ($($type:ident $value:ident),*))*) => {$(
        impl<$($type: Into<Term>),*> Sealed for ($($type,)*) {
            const ARITY: usize = $arity;

            fn into_terms(self) -> impl Iterator<Item = Term> {
                let ($($value,)*) = self;
                let terms: [Term; $arity] = [$($value.into()),*];
                terms.into_iter()
            }
        }
    )*};
}

tuples! {
    0 => ()
    1 => (A a)
    2 => (A a, B b)
    3 => (A a, B b, C c)
    4 => (A a, B b, C c, D d)
    5 => (A a, B b, C c, D d, E e)
    6 => (A a, B b, C c, D d, E e, F f)
    7 => (A a, B b, C c, D d, E e, F f, G g)
    8 => (A a, B b, C c, D d, E e, F f, G g, H h)
    9 => (A a, B b, C c, D d, E e, F f, G g, H h, I i)
    10 => (A a, B b, C c, D d, E e, F f, G g, H h, I i, J j)
    11 => (A a, B b, C c, D d, E e, F f, G g, H h, I i, J j, K k)
    12 => (A a, B b, C c, D d, E e, F f, G g, H h, I i, J j, K k, L l)
}
