//! What the standard library cannot do with a terminal: wait for input for a limited time, read a key
//! without Enter, and turn colour on. Each system's file has the same functions.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
#[allow(unsafe_code)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

pub const CONTROL_C: char = '\x03';
pub const CONTROL_D: char = '\x04';
const CONTROL_Z: char = '\x1a';

/// How long [`read_soon`] waits.
const MOMENT_MILLISECONDS: u8 = 25;

/// Waits for some of standard input. It gives nothing at the end.
fn read_block() -> std::io::Result<Vec<u8>> {
    // A read larger than the standard library's buffer bypasses it, so no input is left hidden there.
    let mut block = vec![0; 16 * 1024];
    let length = std::io::Read::read(&mut std::io::stdin(), &mut block)?;
    block.truncate(length);
    Ok(block)
}
