//! Rewrites a module for NVIDIA's libNVVM.

use alloc::vec::Vec;

use bitlathe_ir::{Limits, Module};
use bitlathe_passes::{Error, ErrorKind, Result, Warning};

/// Rewrites a valid module for NVPTX as NVVM IR 2.0.
pub fn lower_to_nvvm(_module: &mut Module, _limits: &Limits) -> Result<Vec<Warning>> {
    Err(Error::new(ErrorKind::Unsupported, "lowering to NVVM IR is not implemented"))
}
