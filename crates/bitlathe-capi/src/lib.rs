//! The C interface of bitlathe. `include/bitlathe.h` is generated from this crate, and opens with its rules.
//!
//! `./install PREFIX` builds the libraries and installs them with the header and a pkg-config file.
//! `examples/link-kernel.c` does the main job. From Rust, use the `bitlathe` crate instead.

#![allow(unsafe_code)]
// The types are spelled as C sees them, and one contract, at the top of the header, covers every function.
#![allow(non_camel_case_types, clippy::missing_safety_doc)]

mod boundary;
mod buffer;
mod error;
mod inspect;
mod job;
mod module;

use std::ffi::c_char;

pub use buffer::*;
pub use error::*;
pub use inspect::*;
pub use job::*;
pub use module::*;

/// The version of the library, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn bitlathe_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
