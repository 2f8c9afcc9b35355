//! The process's standard input, where it is a terminal or a pipe.
//!
//! Only the `cli` feature has the system calls. Without them no input is a terminal, and all input
//! counts as ready.

pub use system::{KeyMode, is_ready};

#[cfg(all(unix, feature = "cli"))]
mod system {
    use std::io::stdin;
    use std::os::fd::AsFd;

    use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
    use nix::sys::termios::{
        LocalFlags, SetArg, SpecialCharacterIndices, Termios, tcgetattr, tcsetattr,
    };

    /// While this lives, the terminal passes on each key at once and does not show it.
    pub struct KeyMode(Termios);

    impl KeyMode {
        /// `None` unless standard input is a terminal.
        pub fn enter() -> Option<Self> {
            let before = tcgetattr(stdin()).ok()?;
            let mut keys = before.clone();
            keys.local_flags
                .remove(LocalFlags::ICANON | LocalFlags::ECHO);
            keys.control_chars[SpecialCharacterIndices::VMIN as usize] = 1;
            keys.control_chars[SpecialCharacterIndices::VTIME as usize] = 0;
            tcsetattr(stdin(), SetArg::TCSANOW, &keys).ok()?;
            Some(Self(before))
        }
    }

    impl Drop for KeyMode {
        fn drop(&mut self) {
            // This fails only if the terminal has gone.
            let _ = tcsetattr(stdin(), SetArg::TCSANOW, &self.0);
        }
    }

    /// Whether reading would not wait.
    pub fn is_ready() -> bool {
        let input = stdin();
        let mut watched = [PollFd::new(input.as_fd(), PollFlags::POLLIN)];
        poll(&mut watched, PollTimeout::ZERO) != Ok(0)
    }
}

#[cfg(all(windows, feature = "cli"))]
mod system {
    use winapi_util::{HandleRef, console};
    use windows_sys::Win32::System::Console::{ENABLE_ECHO_INPUT, ENABLE_LINE_INPUT};

    pub struct KeyMode(u32);

    impl KeyMode {
        pub fn enter() -> Option<Self> {
            let before = console::mode(HandleRef::stdin()).ok()?;
            let keys = before & !(ENABLE_LINE_INPUT | ENABLE_ECHO_INPUT);
            console::set_mode(HandleRef::stdin(), keys).ok()?;
            Some(Self(before))
        }
    }

    impl Drop for KeyMode {
        fn drop(&mut self) {
            // This fails only if the console has gone.
            let _ = console::set_mode(HandleRef::stdin(), self.0);
        }
    }

    /// Windows cannot tell whether a whole line has been typed.
    pub fn is_ready() -> bool {
        true
    }
}

#[cfg(not(feature = "cli"))]
mod system {
    pub enum KeyMode {}

    impl KeyMode {
        pub fn enter() -> Option<Self> {
            None
        }
    }

    pub fn is_ready() -> bool {
        true
    }
}
