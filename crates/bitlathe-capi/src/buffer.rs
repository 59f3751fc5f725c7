//! Bytes that are handed to C.

use std::ffi::c_void;
use std::ptr;

use crate::boundary::free;

/// Bytes that bitlathe wrote.
pub struct bitlathe_buffer {
    /// With a zero after them.
    terminated: Vec<u8>,
}

impl bitlathe_buffer {
    pub(crate) fn new(bytes: impl Into<Vec<u8>>) -> Self {
        let mut terminated = bytes.into();
        terminated.reserve_exact(1);
        terminated.push(0);
        Self { terminated }
    }
}

/// The bytes. A zero follows them, so text and JSON are also C strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_buffer_data(buffer: *const bitlathe_buffer) -> *const c_void {
    // SAFETY: the header's contract.
    unsafe { buffer.as_ref() }.map_or(ptr::null(), |buffer| buffer.terminated.as_ptr().cast())
}

/// How many bytes there are, without the zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_buffer_size(buffer: *const bitlathe_buffer) -> usize {
    // SAFETY: the header's contract.
    unsafe { buffer.as_ref() }.map_or(0, |buffer| buffer.terminated.len() - 1)
}

/// Frees a buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_buffer_free(buffer: *mut bitlathe_buffer) {
    // SAFETY: the header's contract.
    unsafe { free(buffer) }
}
