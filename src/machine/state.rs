//! State that higher layers keep in the machine, each under its own type.

use std::any::Any;
use std::sync::Arc;

use super::Machine;

trait State: Any + Send + Sync {
    fn duplicate(&self) -> Box<dyn State>;
}

impl<T: Any + Send + Sync + Clone> State for T {
    fn duplicate(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }
}

#[derive(Default)]
pub(super) struct States {
    own: Vec<Box<dyn State>>,
    /// Clones share these. Each copies one when it first wants to change it.
    frozen: Option<Arc<[Box<dyn State>]>>,
}

impl States {
    pub(super) fn freeze(&mut self) {
        let type_of = |state: &dyn State| (state as &dyn Any).type_id();
        let mut all = std::mem::take(&mut self.own);
        for state in self.frozen.as_deref().unwrap_or_default() {
            if all.iter().all(|own| type_of(&**own) != type_of(&**state)) {
                all.push((**state).duplicate());
            }
        }
        self.frozen = Some(all.into());
    }
}

impl Clone for States {
    fn clone(&self) -> Self {
        Self {
            own: self.own.iter().map(|state| (**state).duplicate()).collect(),
            frozen: self.frozen.clone(),
        }
    }
}

impl Machine {
    /// This engine's one value of type `T`. The collector does not look into it, so it must hold no
    /// atom or term.
    pub fn state<T: Default + Clone + Send + Sync + 'static>(&mut self) -> &mut T {
        let mut own = self.states.own.iter();
        let position = own.position(|state| (&**state as &dyn Any).is::<T>());
        let position = position.unwrap_or_else(|| {
            let state: T = self.read_state().cloned().unwrap_or_default();
            self.states.own.push(Box::new(state));
            self.states.own.len() - 1
        });
        (&mut *self.states.own[position] as &mut dyn Any)
            .downcast_mut()
            .expect("its type has just been checked")
    }

    /// As [`Self::state`], but it never has to copy. `None` stands for the default.
    pub fn read_state<T: 'static>(&self) -> Option<&T> {
        let frozen = self.states.frozen.as_deref().unwrap_or_default();
        let mut all = self.states.own.iter().chain(frozen);
        all.find_map(|state| (&**state as &dyn Any).downcast_ref())
    }
}
