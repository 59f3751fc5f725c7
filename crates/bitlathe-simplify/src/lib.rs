//! Inlining, constant propagation and dead code removal for linked LLVM IR.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod budget;
mod pending;

pub use bitlathe_passes::{Error, ErrorKind, Result};
pub use pending::*;
