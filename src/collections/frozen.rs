//! A value that can be made free to clone.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// Until it is [frozen](Self::freeze) this is a plain value, which takes no atomic operation to
/// change. Afterwards clones share it, and each makes its own copy when it first writes.
#[derive(Clone)]
pub enum Freezable<T> {
    Own(T),
    Frozen(Arc<T>),
}

impl<T: Default> Default for Freezable<T> {
    fn default() -> Self {
        Self::Own(T::default())
    }
}

impl<T: Clone + Default> Freezable<T> {
    /// The reference count is a new one, even if the value was frozen already. Threads that clone
    /// from different counts do not slow each other down.
    pub fn freeze(&mut self) {
        *self = Self::Frozen(Arc::new(std::mem::take(&mut **self)));
    }
}

impl<T> Deref for Freezable<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        match self {
            Self::Own(value) => value,
            Self::Frozen(value) => value,
        }
    }
}

impl<T: Clone> DerefMut for Freezable<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        match self {
            Self::Own(value) => value,
            Self::Frozen(_) => self.thaw(),
        }
    }
}

impl<T: Clone> Freezable<T> {
    #[cold]
    fn thaw(&mut self) -> &mut T {
        *self = Self::Own(T::clone(self));
        self
    }
}
