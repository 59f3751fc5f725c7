//! Rewrites LLVM IR for an older release of LLVM, or for NVIDIA's libNVVM.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod expand;
mod nvvm;

use alloc::vec::Vec;

use bitlathe_ir::{Limits, Module, Release, ReleaseRange};
use bitlathe_passes::Warning;
pub use bitlathe_passes::{Error, ErrorKind, Result};
pub use nvvm::lower_to_nvvm;

/// The releases that a module can be lowered to.
pub const TARGETS: ReleaseRange = ReleaseRange::since(Release::major(7));

/// Rewrites a valid module so that it holds only what `release` has. A module that is older is raised instead.
pub fn lower(_module: &mut Module, _release: Release, _limits: &Limits) -> Result<Vec<Warning>> {
    Err(Error::new(ErrorKind::Unsupported, "lowering is not implemented"))
}
