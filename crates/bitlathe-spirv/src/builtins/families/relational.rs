//! Relational functions, which are core instructions that yield booleans.

use spirv::Op;

use crate::assembler::{SpirvType, SpirvValue};
use crate::builtins::call::{BuiltinCall, Convention};
use crate::refusal::Written;

/// A function that yields or takes truth values.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Relation {
    /// A test of one float, such as `isnan`.
    Class(Op),
    /// A comparison of two floats.
    Floats(Op),
    /// A comparison of two integers.
    Integers(Op),
    /// `any` or `all`. OpenCL C tests the sign of each lane, and SPIR-V takes booleans.
    Lanes(Op, Convention),
    /// `__spirv_Select`
    Select,
}

impl Relation {
    pub(super) fn emit(self, call: &mut BuiltinCall<'_, '_, '_>) -> Written<SpirvValue> {
        let condition = match self {
            Self::Class(op) => {
                let [arg] = call.arguments()?;
                let value = call.value(arg)?;
                call.ensure(call.has_float_lanes(value.ty))?;
                let ty = call.code.out().shaped_like(value.ty, SpirvType::Bool);
                call.code.emit(op, ty, &[value.id])
            }
            Self::Floats(op) | Self::Integers(op) => {
                let [left, right] = call.arguments()?;
                let left = call.value(left)?;
                let right = call.typed(right, left.ty)?;
                let takes_floats = matches!(self, Self::Floats(_));
                call.ensure(if takes_floats { call.has_float_lanes(left.ty) } else { call.has_int_lanes(left.ty) })?;
                let ty = call.code.out().shaped_like(left.ty, SpirvType::Bool);
                call.code.emit(op, ty, &[left.id, right.id])
            }
            Self::Lanes(op, convention) => reduce(call, op, convention)?,
            Self::Select => return select(call),
        };
        call.truth(condition)
    }
}

fn reduce(call: &mut BuiltinCall<'_, '_, '_>, op: Op, convention: Convention) -> Written<SpirvValue> {
    let [arg] = call.arguments()?;
    let lanes = match convention {
        Convention::Spirv => call.condition(arg)?,
        Convention::OpenCl => {
            let value = call.value(arg)?;
            call.ensure(call.has_int_lanes(value.ty))?;
            call.compare(Op::SLessThan, value, 0)
        }
    };
    let boolean = call.lane_id(lanes.ty);
    Ok(if lanes.ty == boolean { lanes } else { call.code.emit(op, boolean, &[lanes.id]) })
}

fn select(call: &mut BuiltinCall<'_, '_, '_>) -> Written<SpirvValue> {
    let ([condition, then, otherwise], ty) = (call.arguments()?, call.result);
    call.ensure(matches!(call.lane(ty), SpirvType::Bool | SpirvType::Int(_) | SpirvType::Float(_)))?;
    let condition = call.condition(condition)?;
    let condition = call.code.splat(condition, ty);
    call.ensure(call.lanes(condition.ty) == call.lanes(ty))?;
    let operands = [condition.id, call.typed(then, ty)?.id, call.typed(otherwise, ty)?.id];
    Ok(call.code.emit(Op::Select, ty, &operands))
}
