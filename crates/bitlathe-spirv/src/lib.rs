//! Writes LLVM IR for OpenCL as SPIR-V.
//!
//! The input is a module for `spir`, `spir64`, `spirv32` or `spirv64`, from any release of LLVM and at any optimisation
//! level. The output is SPIR-V 1.0 without extensions, for `clCreateProgramWithIL` or Level Zero. What SPIR-V cannot
//! express is an error that names the function or variable. This crate does not read SPIR-V, does not write shaders
//! for Vulkan, and drops debug information. The manual's page `spirv.md` lists what is covered.
//!
//! ```
//! use bitlathe_ir::{Limits, text};
//!
//! let module = text::parse(br#"
//!     target triple = "spir64"
//!     define spir_kernel void @answer(ptr addrspace(1) %out) {
//!       store i32 42, ptr addrspace(1) %out
//!       ret void
//!     }"#)?;
//! let bytes = bitlathe_spirv::write(&module, &Limits::default())?;
//! assert_eq!(bytes[..4], 0x0723_0203_u32.to_le_bytes());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod assembler;
mod builtins;
mod carrier;
mod context;
mod emit;
mod lanes;
mod legalize;
mod refusal;
mod target;

use alloc::vec::Vec;

use bitlathe_ir::datalayout::TypeLayouts;
use bitlathe_ir::{Limits, Module};
pub use bitlathe_passes::{Error, ErrorKind, Result};

/// A module as the bytes of a SPIR-V file. The module must have passed the [verifier](bitlathe_ir::verify).
///
/// # Errors
/// If the module is for another target, if it uses something that OpenCL's SPIR-V lacks, or if rewriting it would pass
/// [`Limit::Expansion`](bitlathe_ir::Limit::Expansion).
pub fn write(module: &Module, limits: &Limits) -> Result<Vec<u8>> {
    let mut module = module.clone();
    let layout = target::settle_data_layout(&mut module)?;
    let kernels = bitlathe_passes::gpu::kernels(&module);
    legalize::legalize(&mut module, &kernels, limits)?;
    emit::emit(&module, &kernels, TypeLayouts::new(layout))
}

/// Whether the symbol `name` is a builtin that SPIR-V supplies, so that no library needs to define it.
pub fn is_builtin(name: &[u8]) -> bool {
    builtins::is_builtin(name)
}
