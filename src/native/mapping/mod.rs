//! Getting instructions from the system: memory that they can be run from, by any thread.
//!
//! On x86-64 it is enough to write them and make the pages executable. On ARM two more steps come
//! before their address is published, which `arm.rs` takes.

#[cfg(target_os = "macos")]
mod apple;
#[cfg(all(target_arch = "aarch64", any(target_os = "linux", target_os = "macos")))]
mod arm;

#[cfg(target_os = "macos")]
use apple::{Pages, map};
#[cfg(not(target_os = "macos"))]
use memmap2::Mmap as Pages;

/// Whether machine code can be made for this processor and system. Elsewhere all is interpreted.
pub const IS_SUPPORTED: bool = cfg!(all(
    target_pointer_width = "64",
    any(
        target_arch = "x86_64",
        all(
            target_arch = "aarch64",
            any(target_os = "linux", target_os = "macos")
        )
    )
));

/// Executable pages, which no thread can write to while it can run them.
pub struct Mapping(Pages);

impl Mapping {
    /// Has `code` at the offset `start`, in `size` bytes of whole pages. `None` if the system refuses.
    pub fn new(size: usize, start: usize, code: &[u8]) -> Option<Self> {
        let pages = map(size, |bytes| {
            bytes[start..][..code.len()].copy_from_slice(code)
        })?;
        #[cfg(all(target_arch = "aarch64", any(target_os = "linux", target_os = "macos")))]
        arm::synchronise(&pages[start..][..code.len()])?;
        Some(Self(pages))
    }

    pub fn address(&self) -> usize {
        self.0.as_ptr().expose_provenance()
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }
}

#[cfg(not(target_os = "macos"))]
fn map(size: usize, write: impl FnOnce(&mut [u8])) -> Option<Pages> {
    let mut pages = memmap2::MmapMut::map_anon(size).ok()?;
    write(&mut pages);
    pages.make_exec().ok()
}

/// It is fixed on x86-64. On ARM it is 4, 16 or 64 KiB, as the kernel was built.
pub fn page_size() -> usize {
    #[cfg(all(target_arch = "aarch64", unix))]
    // SAFETY: `sysconf` only reads a setting.
    if let Ok(size) = usize::try_from(unsafe { libc::sysconf(libc::_SC_PAGESIZE) }) {
        return size;
    }
    4096
}
