//! The console of Windows.
//!
//! A read of a line cannot be given a time limit there, so it is made on a thread of its own.

use std::io::{self, IsTerminal};
use std::os::windows::io::AsRawHandle;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;
use std::{ptr, thread};

use winapi_util::{HandleRef, console};
use windows_sys::Win32::System::Console::{
    ENABLE_ECHO_INPUT, ENABLE_LINE_INPUT, ENABLE_PROCESSED_INPUT,
    ENABLE_VIRTUAL_TERMINAL_PROCESSING, INPUT_RECORD, INPUT_RECORD_0, KEY_EVENT, KEY_EVENT_RECORD,
    KEY_EVENT_RECORD_0, ReadConsoleW, SetConsoleCtrlHandler, WriteConsoleInputW,
};

use super::{CONTROL_D, CONTROL_Z, MOMENT_MILLISECONDS, read_block};

/// The keys that end the input.
pub const END_OF_INPUT: &str = "Ctrl-Z";

type Read = Receiver<io::Result<Vec<u8>>>;

/// The read that has begun and has not been collected.
fn pending() -> MutexGuard<'static, Option<Read>> {
    static PENDING: Mutex<Option<Read>> = Mutex::new(None);
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What arrives within a moment, if anything does. At the end of the input it is empty.
pub fn read_soon() -> io::Result<Option<Vec<u8>>> {
    let mut pending = pending();
    let read = pending.take().map_or_else(begin_read, Ok)?;
    let Ok(block) = read.recv_timeout(Duration::from_millis(MOMENT_MILLISECONDS.into())) else {
        *pending = Some(read);
        return Ok(None);
    };
    let mut block = block?;
    if io::stdin().is_terminal() {
        // Enter gives a carriage return, and after a line also a line feed.
        block.retain(|&byte| byte != b'\n');
        let returns = block.iter_mut().filter(|byte| **byte == b'\r');
        returns.for_each(|byte| *byte = b'\n');
    }
    Ok(Some(block))
}

fn begin_read() -> io::Result<Read> {
    let (sender, read) = mpsc::channel();
    // Sending fails only if nobody wants the input any more.
    thread::Builder::new().spawn(move || drop(sender.send(read_block())))?;
    Ok(read)
}

/// Drops a line that is half typed. The console would go on reading it, and keep the keys from the line
/// editor. Only Enter ends such a read reliably, so this presses it.
pub fn abandon_read() {
    const ENTER: u16 = b'\r' as u16;
    const PATIENCE: Duration = Duration::from_millis(500);
    let mut pending = pending();
    let Some(read) = pending.as_ref().filter(|_| io::stdin().is_terminal()) else {
        return;
    };
    let key = KEY_EVENT_RECORD {
        bKeyDown: 1,
        wRepeatCount: 1,
        wVirtualKeyCode: ENTER,
        uChar: KEY_EVENT_RECORD_0 { UnicodeChar: ENTER },
        ..Default::default()
    };
    let press = INPUT_RECORD {
        EventType: KEY_EVENT as u16,
        Event: INPUT_RECORD_0 { KeyEvent: key },
    };
    // SAFETY: the pointers are to one record, and to a count.
    unsafe { WriteConsoleInputW(io::stdin().as_raw_handle(), &press, 1, &mut 0) };
    if read.recv_timeout(PATIENCE).is_ok() {
        *pending = None;
    }
}

/// Never needed: the line editor takes one key at a time from a console, so it keeps none back.
pub fn stop_waiting() -> bool {
    false
}

/// Reads one key, which is not echoed.
pub fn key(prompt: impl Fn() -> io::Result<()>) -> io::Result<char> {
    let usual = console::mode(HandleRef::stdin())?;
    let raw = usual & !(ENABLE_LINE_INPUT | ENABLE_ECHO_INPUT | ENABLE_PROCESSED_INPUT);
    console::set_mode(HandleRef::stdin(), raw)?;
    let key = prompt().and_then(|()| read_character());
    console::set_mode(HandleRef::stdin(), usual)?;
    Ok(match key? {
        '\r' => '\n',
        CONTROL_Z => CONTROL_D,
        key => key,
    })
}

/// The standard library would read more than one, and hide the others from the line editor.
fn read_character() -> io::Result<char> {
    let (input, mut unit) = (io::stdin().as_raw_handle(), CONTROL_D as u16);
    // SAFETY: the pointers are to room for one UTF-16 unit, and to a count.
    match unsafe { ReadConsoleW(input, (&raw mut unit).cast(), 1, &mut 0, ptr::null()) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER)),
    }
}

/// Has the console obey escape sequences, and says whether it will. Those before Windows 10 cannot.
pub fn enable_colour() -> bool {
    let enable = |output: HandleRef| match console::mode(&output) {
        Ok(mode) => console::set_mode(&output, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING).is_ok(),
        // A file or a pipe needs nothing.
        Err(_) => true,
    };
    enable(HandleRef::stdout()) && enable(HandleRef::stderr())
}

/// Has `action` run before Ctrl-C, or the closing of the window, ends the process.
pub fn before_ending(action: fn()) {
    static ACTION: OnceLock<fn()> = OnceLock::new();
    extern "system" fn handle(_event: u32) -> i32 {
        ACTION.get().inspect(|action| action());
        // The event is not dealt with, so it goes on to end the process.
        0
    }
    ACTION.get_or_init(|| action);
    // SAFETY: the handler is a function, and may run on any thread.
    unsafe { SetConsoleCtrlHandler(Some(handle), 1) };
}
