//! The module's border. The host writes a request into a buffer of ours, and then calls `serve`.

use std::cell::RefCell;

use serde_json::Value;

use crate::Session;

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = RefCell::default();
    static SESSION: RefCell<Session> = RefCell::new(Session::new(send));
}

#[link(wasm_import_module = "playground")]
unsafe extern "C" {
    /// The host only reads these bytes, and only during the call.
    safe fn emit(start: *const u8, length: usize);
}

fn send(event: Value) {
    let text = event.to_string();
    emit(text.as_ptr(), text.len());
}

/// Where to write the next request, which has this many bytes.
#[unsafe(no_mangle)]
extern "C" fn request_buffer(length: usize) -> *mut u8 {
    REQUEST.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn serve() {
    SESSION.with_borrow_mut(|session| session.serve(&REQUEST.take()));
}
