//! Crossing from C and back: pointers are checked for null, and nothing unwinds.

use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{ptr, slice};

use crate::bitlathe_error;

pub(crate) type Result<T> = std::result::Result<T, bitlathe_error>;

/// Runs the body of a function that C called, and gives null or the error.
pub(crate) fn guard(body: impl FnOnce() -> Result<()>) -> *mut bitlathe_error {
    // A body changes nothing of its caller's until its last step, so a panic leaves no handle half changed.
    let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| Err(bitlathe_error::internal(&*panic)));
    result.err().map_or(ptr::null_mut(), to_handle)
}

/// [`guard`] for a function that makes a handle. `out` is null after a failure, so that C may free it either way.
///
/// `out` must be null or writable.
pub(crate) unsafe fn produce<T>(out: *mut *mut T, make: impl FnOnce() -> Result<T>) -> *mut bitlathe_error {
    if out.is_null() {
        return to_handle(null("out"));
    }
    let mut handle = ptr::null_mut();
    let error = guard(|| make().map(|made| handle = to_handle(made)));
    // SAFETY: it is not null, so it is writable.
    unsafe { out.write(handle) };
    error
}

pub(crate) fn to_handle<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

/// `handle` must be null, or from [`to_handle`] and never used again.
pub(crate) unsafe fn free<T>(handle: *mut T) {
    if !handle.is_null() {
        // SAFETY: it came from a box.
        drop(unsafe { Box::from_raw(handle) });
    }
}

pub(crate) fn null(parameter: &str) -> bitlathe_error {
    bitlathe_error::invalid_argument(format!("`{parameter}` is NULL"))
}

/// `handle` must be null or valid for `'a`.
pub(crate) unsafe fn borrow<'a, T>(handle: *const T, parameter: &str) -> Result<&'a T> {
    // SAFETY: as the caller promises.
    unsafe { handle.as_ref() }.ok_or_else(|| null(parameter))
}

/// `first` must be null or start `count` items that are valid for `'a`.
pub(crate) unsafe fn array<'a, T>(first: *const T, count: usize, parameter: &str) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(null(parameter)),
        // Such as the -1 of a failed `ftell`.
        _ if count > isize::MAX as usize / size_of::<T>() => {
            Err(bitlathe_error::invalid_argument(format!("`{parameter}` cannot have {count} items")))
        }
        // SAFETY: as the caller promises.
        _ => Ok(unsafe { slice::from_raw_parts(first, count) }),
    }
}

/// `string` must be null, or end in a zero and be valid for `'a`.
pub(crate) unsafe fn string<'a>(string: *const c_char, parameter: &str) -> Result<&'a CStr> {
    // SAFETY: as the caller promises.
    if string.is_null() { Err(null(parameter)) } else { Ok(unsafe { CStr::from_ptr(string) }) }
}

/// Strings that a handle lends to C.
#[derive(Default)]
pub(crate) struct Strings(Vec<CString>);

impl Strings {
    pub(crate) fn new(strings: impl Iterator<Item = impl AsRef<[u8]>>) -> Self {
        Self(strings.map(to_c_string).collect())
    }

    /// Null past the end.
    pub(crate) fn get(&self, index: usize) -> *const c_char {
        self.0.get(index).map_or(ptr::null(), |string| string.as_ptr())
    }
}

/// A zero would cut a string short, so it is written `\00`, as in IR text.
pub(crate) fn to_c_string(bytes: impl AsRef<[u8]>) -> CString {
    let parts: Vec<&[u8]> = bytes.as_ref().split(|&byte| byte == 0).collect();
    CString::new(parts.join(&br"\00"[..])).expect("every zero was replaced")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BITLATHE_ERROR_INTERNAL, bitlathe_error_kind, bitlathe_error_message};

    #[test]
    fn a_panic_becomes_an_error_and_a_null_handle() {
        let mut out = ptr::dangling_mut::<u8>();
        // SAFETY: `out` is writable, and the error is freed last.
        unsafe {
            let error = produce(&mut out, || panic!("index {}", 7));
            assert_eq!((out, bitlathe_error_kind(error)), (ptr::null_mut(), BITLATHE_ERROR_INTERNAL));
            assert_eq!(CStr::from_ptr(bitlathe_error_message(error)), c"a bug in bitlathe: index 7");
            free(error);
        }
    }

    #[test]
    fn a_zero_does_not_cut_a_string_short() {
        assert_eq!(to_c_string(b"a\0b").as_bytes(), br"a\00b");
    }
}
