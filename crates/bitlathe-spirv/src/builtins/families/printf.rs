//! `printf`, the one variadic function of OpenCL C.

use alloc::vec::Vec;

use spirv::{OpenclStd100Op as Std, StorageClass};

use crate::assembler::{SpirvType, SpirvValue};
use crate::builtins::call::BuiltinCall;
use crate::refusal::Written;

pub(super) fn emit(call: &mut BuiltinCall<'_, '_, '_>) -> Written<SpirvValue> {
    let Some((&format, values)) = call.args.split_first() else { return Err(call.mismatch()) };
    let format = call.value(format)?;
    if call.code.storage_class(format)? != StorageClass::UniformConstant {
        return Err(call.refusal("whose format must be in the constant address space"));
    }
    let mut operands = Vec::from([format.id]);
    for &arg in values {
        let value = call.value(arg)?;
        if !matches!(call.lane(value.ty), SpirvType::Int(_) | SpirvType::Float(_) | SpirvType::Pointer(..)) {
            return Err(call.refusal("which prints only numbers, vectors and pointers"));
        }
        operands.push(value.id);
    }
    let int = call.code.out().ty(SpirvType::Int(32));
    Ok(call.code.emit_opencl(Std::printf, int, &operands))
}
