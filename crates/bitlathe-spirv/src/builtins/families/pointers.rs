//! The functions of the generic address space, and the `__spirv_*` functions that cast or copy.

use bitlathe_ir::Value;
use spirv::{Op, StorageClass, Word};

use super::ordering;
use crate::assembler::{SpirvType, SpirvValue};
use crate::builtins::call::BuiltinCall;
use crate::refusal::Written;

/// A function of pointers, or one that makes a pointer.
#[derive(Clone, Copy, Debug)]
pub(crate) enum PointerFunction {
    /// `to_global`, `to_local` and `to_private`, which yield null for a pointer into other memory.
    CheckedCast,
    /// `get_fence`
    FenceFlags,
    /// `__spirv_GenericPtrMemSemantics`
    Semantics,
    /// A core instruction that casts its one operand to the type of the call.
    Cast(Op),
    /// `__spirv_CopyMemorySized`
    Copy,
}

impl PointerFunction {
    pub(super) fn emit(self, call: &mut BuiltinCall<'_, '_, '_>) -> Written<SpirvValue> {
        use SpirvType::{Int, Pointer};
        use StorageClass::{CrossWorkgroup, Function, Generic, Workgroup};

        // `__spirv_GenericCastToPtrExplicit` also has the storage class as an argument, which the result tells as well.
        let (value, ty) = match (self, call.args) {
            (Self::Copy, &[target, source, size]) => return copy(call, target, source, size),
            (_, &[arg]) | (Self::CheckedCast, &[arg, _]) => (call.value(arg)?, call.result),
            _ => return Err(call.mismatch()),
        };
        match (self, call.describe(value.ty), call.describe(ty)) {
            (Self::CheckedCast, Pointer(Generic, _), Pointer(class @ (Function | Workgroup | CrossWorkgroup), _)) => {
                Ok(call.code.emit(Op::GenericCastToPtrExplicit, ty, &[value.id, class as Word]))
            }
            (Self::FenceFlags, Pointer(Generic, _), Int(32)) => {
                let semantics = call.code.emit(Op::GenericPtrMemSemantics, ty, &[value.id]);
                Ok(ordering::fence_flags(call, semantics))
            }
            (Self::Semantics, Pointer(Generic, _), Int(32)) => {
                Ok(call.code.emit(Op::GenericPtrMemSemantics, ty, &[value.id]))
            }
            (
                Self::Cast(op @ Op::GenericCastToPtr),
                Pointer(Generic, _),
                Pointer(Function | Workgroup | CrossWorkgroup, _),
            )
            | (
                Self::Cast(op @ Op::PtrCastToGeneric),
                Pointer(Function | Workgroup | CrossWorkgroup, _),
                Pointer(Generic, _),
            )
            | (Self::Cast(op @ Op::ConvertPtrToU), Pointer(..), Int(_))
            | (Self::Cast(op @ Op::ConvertUToPtr), Int(_), Pointer(..)) => Ok(call.code.emit(op, ty, &[value.id])),
            (Self::Cast(Op::Bitcast), Pointer(from, _), Pointer(to, _)) if from == to => Ok(value),
            (Self::Cast(Op::Bitcast), ..) => {
                let bits = |ty| call.lane_bits(ty).map(|bits| bits * call.lanes(ty));
                call.ensure(bits(value.ty)? == bits(ty)?)?;
                Ok(call.code.emit(if value.ty == ty { Op::CopyObject } else { Op::Bitcast }, ty, &[value.id]))
            }
            _ => Err(call.mismatch()),
        }
    }
}

fn copy(call: &mut BuiltinCall<'_, '_, '_>, target: Value, source: Value, size: Value) -> Written<SpirvValue> {
    let (byte, size) = (call.code.out().ty(SpirvType::Int(8)), call.size(size)?);
    let (target, source) = (call.writable(target, byte)?, call.code.pointer_to(source, byte)?);
    call.code.copy_memory(target, source, size, &[]);
    Ok(call.nothing())
}
