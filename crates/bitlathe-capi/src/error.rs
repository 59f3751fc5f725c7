//! Errors as values.

use std::any::Any;
use std::error::Error as _;
use std::ffi::{CString, c_char};
use std::iter::successors;

use bitlathe::{Error, ErrorKind};

use crate::boundary::{Strings, free, to_c_string};

/// The kind of the NULL that a call returns on success.
pub const BITLATHE_OK: u32 = 0;
/// A cause that has no constant in this version.
pub const BITLATHE_ERROR_OTHER: u32 = 1;
/// A bug in bitlathe. The handles that the call was given remain usable.
pub const BITLATHE_ERROR_INTERNAL: u32 = 2;
/// A NULL, an unknown option or pass, or a value that cannot be used.
pub const BITLATHE_ERROR_INVALID_ARGUMENT: u32 = 3;
/// An input holds neither bitcode nor IR text.
pub const BITLATHE_ERROR_UNRECOGNIZED: u32 = 4;
/// An input is damaged or cut short.
pub const BITLATHE_ERROR_MALFORMED: u32 = 5;
/// IR text does not parse.
pub const BITLATHE_ERROR_SYNTAX: u32 = 6;
/// An input is sound, but uses something that bitlathe has no correct result for.
pub const BITLATHE_ERROR_UNSUPPORTED: u32 = 7;
/// An input is over a limit; the message names the option that raises it.
pub const BITLATHE_ERROR_LIMIT: u32 = 8;
/// A module does not pass the verifier.
pub const BITLATHE_ERROR_INVALID: u32 = 9;
/// Two inputs define one symbol.
pub const BITLATHE_ERROR_DUPLICATE: u32 = 10;
/// Inputs disagree: in a module flag, a comdat, an appending variable, or a warning made strict.
pub const BITLATHE_ERROR_CONFLICT: u32 = 11;
/// Symbols are used but not defined.
pub const BITLATHE_ERROR_UNDEFINED: u32 = 12;
/// A name or a pattern matches nothing in the module.
pub const BITLATHE_ERROR_NOT_FOUND: u32 = 13;
/// The module cannot be expressed in the release asked for.
pub const BITLATHE_ERROR_RELEASE: u32 = 14;

/// A refusal.
pub struct bitlathe_error {
    kind: u32,
    message: CString,
    symbols: Strings,
    /// The messages of the error's chain of sources, outermost first.
    sources: Strings,
    file: Option<CString>,
    bit_offset: Option<u64>,
    line: usize,
    column: usize,
}

impl bitlathe_error {
    fn new(kind: u32, message: String) -> Self {
        let (symbols, sources) = Default::default();
        Self { kind, message: to_c_string(message), symbols, sources, file: None, bit_offset: None, line: 0, column: 0 }
    }

    pub(crate) fn invalid_argument(message: String) -> Self {
        Self::new(BITLATHE_ERROR_INVALID_ARGUMENT, message)
    }

    pub(crate) fn internal(panic: &(dyn Any + Send)) -> Self {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
        Self::new(BITLATHE_ERROR_INTERNAL, format!("a bug in bitlathe: {}", cause.unwrap_or("a panic")))
    }
}

impl From<Error> for bitlathe_error {
    fn from(error: Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::InvalidArgument => BITLATHE_ERROR_INVALID_ARGUMENT,
            ErrorKind::Unrecognized => BITLATHE_ERROR_UNRECOGNIZED,
            ErrorKind::Malformed => BITLATHE_ERROR_MALFORMED,
            ErrorKind::Syntax => BITLATHE_ERROR_SYNTAX,
            ErrorKind::Unsupported => BITLATHE_ERROR_UNSUPPORTED,
            ErrorKind::Limit(_) => BITLATHE_ERROR_LIMIT,
            ErrorKind::Invalid => BITLATHE_ERROR_INVALID,
            ErrorKind::Duplicate => BITLATHE_ERROR_DUPLICATE,
            ErrorKind::Conflict => BITLATHE_ERROR_CONFLICT,
            ErrorKind::Undefined => BITLATHE_ERROR_UNDEFINED,
            ErrorKind::NotFound => BITLATHE_ERROR_NOT_FOUND,
            ErrorKind::Release => BITLATHE_ERROR_RELEASE,
            _ => BITLATHE_ERROR_OTHER,
        };
        Self {
            symbols: Strings::new(error.symbols()),
            sources: Strings::new(successors(error.source(), |&cause| cause.source()).map(ToString::to_string)),
            file: error.file().map(to_c_string),
            bit_offset: error.bit_offset(),
            line: error.line().unwrap_or(0),
            column: error.column().unwrap_or(0),
            ..Self::new(kind, error.to_string())
        }
    }
}

/// One of the BITLATHE_ERROR_ constants, or BITLATHE_OK for NULL. Later versions may add more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_error_kind(error: *const bitlathe_error) -> u32 {
    // SAFETY: the header's contract.
    unsafe { error.as_ref() }.map_or(BITLATHE_OK, |error| error.kind)
}

/// The file, the place and the cause, for a person. It may have several lines, and is empty for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_error_message(error: *const bitlathe_error) -> *const c_char {
    // SAFETY: the header's contract.
    unsafe { error.as_ref() }.map_or(c"", |error| &error.message).as_ptr()
}

/// A symbol that the error is about, such as an undefined one; NULL past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_error_symbol(error: *const bitlathe_error, index: usize) -> *const c_char {
    // SAFETY: the header's contract.
    unsafe { error.as_ref() }.map_or(std::ptr::null(), |error| error.symbols.get(index))
}

/// The name of the input at fault, or NULL unless there is exactly one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_error_file(error: *const bitlathe_error) -> *const c_char {
    // SAFETY: the header's contract.
    unsafe { error.as_ref() }.and_then(|error| error.file.as_ref()).map_or(std::ptr::null(), |file| file.as_ptr())
}

/// Where the reader stopped in bitcode, in bits from the start of the bitcode; -1 for an error with no such place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_error_bit_offset(error: *const bitlathe_error) -> i64 {
    // SAFETY: the header's contract.
    unsafe { error.as_ref() }.and_then(|error| error.bit_offset?.try_into().ok()).unwrap_or(-1)
}

/// The line of IR text that does not parse, counted from 1; 0 for an error with no such place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_error_line(error: *const bitlathe_error) -> usize {
    // SAFETY: the header's contract.
    unsafe { error.as_ref() }.map_or(0, |error| error.line)
}

/// The column in that line, counted from 1; 0 for an error with no such place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_error_column(error: *const bitlathe_error) -> usize {
    // SAFETY: the header's contract.
    unsafe { error.as_ref() }.map_or(0, |error| error.column)
}

/// The message of a lower error that caused this one, starting with the nearest; NULL past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_error_source(error: *const bitlathe_error, index: usize) -> *const c_char {
    // SAFETY: the header's contract.
    unsafe { error.as_ref() }.map_or(std::ptr::null(), |error| error.sources.get(index))
}

/// Frees an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_error_free(error: *mut bitlathe_error) {
    // SAFETY: the header's contract.
    unsafe { free(error) }
}
