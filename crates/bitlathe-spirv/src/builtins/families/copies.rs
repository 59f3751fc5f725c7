//! Asynchronous copies between global and local memory, the wait for their events, and `prefetch`.

use bitlathe_ir::Value;
use spirv::{Op, OpenclStd100Op as Std, StorageClass, Word};

use super::groups::take_scope;
use crate::assembler::{SpirvType, SpirvValue};
use crate::builtins::call::{BuiltinCall, Convention};
use crate::refusal::Written;

/// The type of a lane and the number of lanes, which is 1 for a scalar.
pub(crate) type ElementType = (SpirvType, u32);

/// A function that counts in elements. The type of an element is the pointee in the mangled name, if that can be read.
#[derive(Clone, Copy, Debug)]
pub(crate) enum CopyFunction {
    Contiguous(Option<ElementType>),
    Strided(Option<ElementType>),
    Prefetch(Option<ElementType>),
    Wait,
}

impl CopyFunction {
    pub(super) fn emit(self, call: &mut BuiltinCall<'_, '_, '_>, convention: Convention) -> Written<SpirvValue> {
        let scope = take_scope(call, convention)?;
        match (self, call.args) {
            (Self::Contiguous(element), &[target, source, count, event]) => {
                let size = call.code.out().size_type();
                let stride = call.code.out().number(size, 1);
                copy(call, scope, element, [target, source, count, event], stride)
            }
            (Self::Strided(element), &[target, source, count, stride, event]) => {
                let stride = call.size(stride)?;
                copy(call, scope, element, [target, source, count, event], stride)
            }
            (Self::Prefetch(element), &[pointer, count]) => {
                // This is only a hint, so it does no harm to count in bytes when the element is not known.
                let (lane, lanes) = element.unwrap_or((SpirvType::Int(8), 1));
                let element = call.vector_type(lane, lanes);
                let operands =
                    [call.pointer_in(pointer, StorageClass::CrossWorkgroup, element)?.id, call.size(count)?.id];
                let void = call.code.out().ty(SpirvType::Void);
                Ok(call.code.emit_opencl(Std::prefetch, void, &operands))
            }
            (Self::Wait, &[count, events]) => {
                let event = call.code.out().ty(SpirvType::Event);
                let operands = [scope, call.int32(count)?.id, call.writable(events, event)?.id];
                Ok(call.effect(Op::GroupWaitEvents, &operands))
            }
            _ => Err(call.mismatch()),
        }
    }
}

fn copy(
    call: &mut BuiltinCall<'_, '_, '_>,
    scope: Word,
    element: Option<ElementType>,
    [target, source, count, event]: [Value; 4],
    stride: SpirvValue,
) -> Written<SpirvValue> {
    let element = match (element, call.code.module.pointee(call.code.type_of(target))) {
        (Some((lane, lanes)), _) => call.vector_type(lane, lanes),
        (None, Some(pointee)) => call.code.ty(pointee)?,
        (None, None) => return Err(call.refusal("whose name does not say what type of element it copies")),
    };
    call.lane_bits(element)?;
    let target = call.code.pointer_to(target, element)?;
    let source_class = match call.code.storage_class(target)? {
        StorageClass::Workgroup => StorageClass::CrossWorkgroup,
        StorageClass::CrossWorkgroup => StorageClass::Workgroup,
        _ => return Err(call.mismatch()),
    };
    let source = call.pointer_in(source, source_class, element)?;
    let ty = call.code.out().ty(SpirvType::Event);
    let operands = [scope, target.id, source.id, call.size(count)?.id, stride.id, call.typed(event, ty)?.id];
    Ok(call.code.emit(Op::GroupAsyncCopy, ty, &operands))
}
