//! The linker and the rewrites for LLVM IR.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod error;
pub mod extract;
pub mod gpu;
pub mod mangle;
mod pattern;
mod triple;

pub use error::{Error, ErrorKind, Result, Warning, WarningKind};
pub use pattern::Pattern;
