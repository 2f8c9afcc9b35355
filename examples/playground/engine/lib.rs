//! hornlet as a WebAssembly module, for the page in `../page`.
//!
//! The page sends a request as JSON, and gets events as JSON while it is served. `page/protocol.ts`
//! describes both. Only `exports.rs` knows about WebAssembly.

mod events;
#[cfg(target_os = "unknown")]
#[allow(unsafe_code)]
mod exports;
mod session;

pub use session::Session;
