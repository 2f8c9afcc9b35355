//! Executable pages on macOS, as Apple's "Porting just-in-time compilers to Apple silicon" describes.
//!
//! Under the hardened runtime, running a page that was merely made executable ends the process.
//! Asking for `MAP_JIT` instead gives pages that do run, or else an error, and then we interpret.

use std::ops::Deref;
use std::{ptr, slice};

use libc::{MAP_ANON, MAP_FAILED, MAP_JIT, MAP_PRIVATE, PROT_EXEC, PROT_READ, PROT_WRITE, c_void};

pub struct Pages {
    start: *mut c_void,
    size: usize,
}

// SAFETY: the pages belong to this value alone, and nothing writes to them once `map` has returned.
unsafe impl Send for Pages {}
// SAFETY: as for `Send`.
unsafe impl Sync for Pages {}

pub fn map(size: usize, write: impl FnOnce(&mut [u8])) -> Option<Pages> {
    let access = PROT_READ | PROT_WRITE | PROT_EXEC;
    let flags = MAP_PRIVATE | MAP_ANON | MAP_JIT;
    // SAFETY: a new anonymous mapping, at an address of the system's choice, disturbs nothing.
    let start = unsafe { libc::mmap(ptr::null_mut(), size, access, flags, -1, 0) };
    let pages = (start != MAP_FAILED).then(|| Pages { start, size })?;
    // On ARM, each thread sees all such pages as either writable or executable.
    #[cfg(target_arch = "aarch64")]
    // SAFETY: this thread runs no generated code until the protection is restored below.
    unsafe {
        libc::pthread_jit_write_protect_np(0)
    };
    // SAFETY: the mapping is `size` bytes of zeros, and there is no other reference to it yet.
    write(unsafe { slice::from_raw_parts_mut(start.cast(), size) });
    #[cfg(target_arch = "aarch64")]
    // SAFETY: the writing is over.
    unsafe {
        libc::pthread_jit_write_protect_np(1)
    };
    #[cfg(not(target_arch = "aarch64"))]
    // SAFETY: the range is exactly the mapping, and the writing is over.
    if unsafe { libc::mprotect(start, size, PROT_READ | PROT_EXEC) } != 0 {
        return None;
    }
    Some(pages)
}

impl Deref for Pages {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the mapping is readable, and lasts as long as `self`.
        unsafe { slice::from_raw_parts(self.start.cast(), self.size) }
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: the range is exactly the mapping, which nothing borrows any more.
        unsafe { libc::munmap(self.start, self.size) };
    }
}
