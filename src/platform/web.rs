//! The platform in WebAssembly, where the host supplies two clocks and entropy as imports.
//!
//! There are no files and no environment. The standard library reports errors for those by itself.

use std::ffi::OsString;
use std::ops::Add;
use std::path::PathBuf;
use std::time::Duration;

#[link(wasm_import_module = "hornlet")]
unsafe extern "C" {
    /// Since any fixed moment, as from `performance.now()`.
    safe fn monotonic_milliseconds() -> f64;
    /// Since the start of 1970, as from `Date.now()`.
    safe fn calendar_milliseconds() -> f64;
    safe fn random_u32() -> u32;
}

/// A reading of the host's steady clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant(Duration);

impl Instant {
    pub fn now() -> Self {
        Self(duration(monotonic_milliseconds()))
    }

    pub fn elapsed(&self) -> Duration {
        Self::now().0.saturating_sub(self.0)
    }

    pub fn checked_add(&self, time: Duration) -> Option<Self> {
        self.0.checked_add(time).map(Self)
    }
}

impl Add<Duration> for Instant {
    type Output = Self;

    fn add(self, time: Duration) -> Self {
        Self(self.0.saturating_add(time))
    }
}

fn duration(milliseconds: f64) -> Duration {
    Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default()
}

/// WebAssembly cannot give up the processor, so this watches the clock.
pub fn sleep(time: Duration) {
    let end = Instant::now() + time;
    while Instant::now() < end {}
}

/// Browsers have no such clock. The steady one is as good for timing a goal.
pub fn processor_time() -> Duration {
    Instant::now().0
}

pub fn calendar_time() -> Duration {
    duration(calendar_milliseconds())
}

pub fn entropy() -> u64 {
    u64::from(random_u32()) << 32 | u64::from(random_u32())
}

pub fn process_id() -> u32 {
    0
}

pub fn environment_names() -> Vec<OsString> {
    Vec::new()
}

pub fn temporary_directory() -> PathBuf {
    "/tmp".into()
}
