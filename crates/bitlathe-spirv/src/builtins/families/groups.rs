//! Work-group functions, in which all work-items of a group take part.

use bitlathe_ir::Value;
use smallvec::SmallVec;
use spirv::{Capability, GroupOperation, Op, Scope, Word};

use super::ordering;
use crate::assembler::{SpirvType, SpirvValue};
use crate::builtins::call::{BuiltinCall, Convention};
use crate::refusal::Written;

/// A function over the values that the work-items of a group give it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum GroupFunction {
    /// `work_group_all` or `work_group_any`.
    Vote(Op),
    Broadcast,
    /// A reduction or a scan. Where the name does not say which, the first argument after the scope does.
    Combine(Op, Option<GroupOperation>),
}

/// The scope of a group instruction. A `__spirv_*` function has it as its first argument, which is taken off the call.
pub(super) fn take_scope(call: &mut BuiltinCall<'_, '_, '_>, convention: Convention) -> Written<Word> {
    match (convention, call.args) {
        (Convention::OpenCl, _) => Ok(call.uint(Scope::Workgroup as u32)),
        (Convention::Spirv, [scope, rest @ ..]) => {
            call.args = rest;
            ordering::scope(call, *scope, convention)
        }
        (Convention::Spirv, []) => Err(call.mismatch()),
    }
}

impl GroupFunction {
    pub(super) fn emit(self, call: &mut BuiltinCall<'_, '_, '_>, convention: Convention) -> Written<SpirvValue> {
        let scope = take_scope(call, convention)?;
        call.code.out().require(Capability::Groups);
        match (self, call.args) {
            (Self::Vote(op), &[predicate]) => {
                let predicate = call.condition(predicate)?;
                call.ensure(call.lanes(predicate.ty) == 1)?;
                let outcome = call.code.emit(op, predicate.ty, &[scope, predicate.id]);
                call.truth(outcome)
            }
            (Self::Broadcast, [value, source @ ..]) => {
                let (value, source) = (call.value(*value)?, local_id(call, source)?);
                call.lane_bits(value.ty)?;
                Ok(call.code.emit(Op::GroupBroadcast, value.ty, &[scope, value.id, source.id]))
            }
            (Self::Combine(op, Some(operation)), &[value]) => combine(call, op, scope, operation as Word, value),
            (Self::Combine(op, None), &[operation, value]) => {
                let operation = call.literal(operation, "group operation")?;
                call.ensure(operation <= GroupOperation::ExclusiveScan as Word)?;
                combine(call, op, scope, operation, value)
            }
            _ => Err(call.mismatch()),
        }
    }
}

fn combine(
    call: &mut BuiltinCall<'_, '_, '_>,
    op: Op,
    scope: Word,
    operation: Word,
    arg: Value,
) -> Written<SpirvValue> {
    let value = call.value(arg)?;
    let takes_floats = matches!(op, Op::GroupFAdd | Op::GroupFMin | Op::GroupFMax);
    call.ensure(if takes_floats { call.has_float_lanes(value.ty) } else { call.has_int_lanes(value.ty) })?;
    Ok(call.code.emit(op, value.ty, &[scope, operation, value.id]))
}

/// The local id of a work-item, as an integer or as a vector of two or three.
fn local_id(call: &mut BuiltinCall<'_, '_, '_>, coordinates: &[Value]) -> Written<SpirvValue> {
    if let &[whole] = coordinates {
        let whole = call.value(whole)?;
        return call.ensure(call.has_int_lanes(whole.ty) && call.lanes(whole.ty) <= 3).map(|()| whole);
    }
    call.ensure(matches!(coordinates.len(), 2 | 3))?;
    let lanes: SmallVec<[Word; 3]> = coordinates.iter().map(|&arg| Ok(call.size(arg)?.id)).collect::<Written<_>>()?;
    let size = SpirvType::Int(call.code.out().pointer_bits());
    let ty = call.vector_type(size, lanes.len() as u32);
    Ok(call.code.emit(Op::CompositeConstruct, ty, &lanes))
}
