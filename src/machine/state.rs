//! State that higher layers keep in the machine, each under its own type.

use std::any::Any;

use super::Machine;

trait State: Any + Send {
    fn duplicate(&self) -> Box<dyn State>;
}

impl<T: Any + Send + Clone> State for T {
    fn duplicate(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }
}

#[derive(Default)]
pub(super) struct States(Vec<Box<dyn State>>);

impl Clone for States {
    fn clone(&self) -> Self {
        Self(self.0.iter().map(|state| (**state).duplicate()).collect())
    }
}

impl Machine {
    /// This engine's one value of type `T`. The collector does not look into it, so it must hold no
    /// atom or term.
    pub fn state<T: Default + Clone + Send + 'static>(&mut self) -> &mut T {
        let states = &mut self.states.0;
        let position = states
            .iter()
            .position(|state| (&**state as &dyn Any).is::<T>())
            .unwrap_or_else(|| {
                states.push(Box::<T>::default());
                states.len() - 1
            });
        (&mut *states[position] as &mut dyn Any)
            .downcast_mut()
            .expect("its type has just been checked")
    }
}
