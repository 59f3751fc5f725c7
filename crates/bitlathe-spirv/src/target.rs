//! The targets that SPIR-V is written for.

use alloc::format;

use bitlathe_ir::datalayout::DataLayout;
use bitlathe_ir::{Escaped, Module};
use bitlathe_passes::{Error, ErrorKind, Result, Triple};

/// The alignments of OpenCL C, where they differ from LLVM's defaults.
const OPENCL_ALIGNMENTS: &str = "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024";

fn refused(reason: core::fmt::Arguments<'_>) -> Error {
    Error::new(ErrorKind::Unsupported, format_args!("spirv: {reason}"))
}

/// Checks what the module says about its target. One without a data layout gets its target's, as it would in LLVM.
pub(crate) fn settle_data_layout(module: &mut Module) -> Result<DataLayout> {
    let header = module.header();
    // The version in a name such as `spirv64v1.2` is the newest that the driver reads.
    let bits = match Triple::of(module).architecture() {
        name if name == b"spir" || name.starts_with(b"spirv32") => 32,
        name if name == b"spir64" || name.starts_with(b"spirv64") => 64,
        _ => {
            let triple = Escaped(&header.triple);
            return Err(refused(format_args!("the target \"{triple}\" is not spir, spir64, spirv32 or spirv64")));
        }
    };
    if !header.asm.trim_ascii().is_empty() {
        return Err(refused(format_args!("the module has assembly, which SPIR-V cannot hold")));
    }
    if header.data_layout.is_empty() {
        module.header_mut().data_layout = format!("e-p:{bits}:{bits}-{OPENCL_ALIGNMENTS}").into_bytes();
    }
    let layout = module.data_layout()?;
    let has_other_size = |space| layout.pointer_bits(space) != bits || layout.index_bits(space) != bits;
    if layout.is_big_endian() || (0..=4).any(has_other_size) {
        return Err(refused(format_args!("the data layout is not little-endian with {bits}-bit pointers")));
    }
    Ok(layout)
}
