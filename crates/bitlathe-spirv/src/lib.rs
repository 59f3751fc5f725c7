//! Writes LLVM IR for OpenCL as SPIR-V.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

use alloc::vec::Vec;

use bitlathe_ir::{Limits, Module};
pub use bitlathe_passes::{Error, ErrorKind, Result};

/// A valid module as the bytes of a SPIR-V file.
pub fn write(_module: &Module, _limits: &Limits) -> Result<Vec<u8>> {
    Err(Error::new(ErrorKind::Unsupported, "writing SPIR-V is not implemented"))
}

/// Whether the symbol `name` is a builtin that SPIR-V supplies, so that no library needs to define it.
pub fn is_builtin(_name: &[u8]) -> bool {
    false
}
