//! The platform, where there is an operating system.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use cpu_time::ThreadTime;

pub use std::thread::sleep;
pub use std::time::Instant;

/// The time that this thread has spent running.
pub fn processor_time() -> Duration {
    ThreadTime::try_now().map_or(Duration::ZERO, |time| time.as_duration())
}

/// The time since the start of 1970.
pub fn calendar_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// A new random word, which owes nothing to any seed.
pub fn entropy() -> u64 {
    RandomState::new().hash_one(())
}

pub fn process_id() -> u32 {
    std::process::id()
}

pub fn environment_names() -> Vec<OsString> {
    std::env::vars_os().map(|(name, _)| name).collect()
}

pub fn temporary_directory() -> PathBuf {
    std::env::temp_dir()
}
