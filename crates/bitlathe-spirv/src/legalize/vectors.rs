//! Operations on vectors that are not vectors in SPIR-V, done one lane at a time.

use alloc::vec::Vec;

use bitlathe_ir::edit::Builder;
use bitlathe_ir::{Const, IntPredicate, Op, TypeId, Value};
use smallvec::SmallVec;

use super::words::IntegerSteps;
use crate::carrier::{Carrier, is_vector_length};
use crate::lanes::shuffle_mask;
use crate::refusal::{Unwritable, Written, refuse};

/// The number of lanes of a type, which is 1 for a scalar. A vector that is too long to take apart is refused.
pub(super) fn lane_count(build: &Builder<'_, '_>, ty: TypeId) -> Written<u32> {
    match build.module().vector_len(ty) {
        None => Ok(1),
        Some((lanes, false)) if is_vector_length(lanes) || Carrier::of(build.module(), ty).has_separate_lanes() => {
            Ok(lanes)
        }
        Some((lanes, _)) => refuse!("SPIR-V has no vectors of {lanes} lanes"),
    }
}

pub(super) fn each_lane(build: &mut Builder<'_, '_>, op: Op, ty: TypeId, operands: &[Value]) -> Written<Value> {
    let (lane_type, lanes) = (build.module().scalar_type(ty), lane_count(build, ty)?);
    let lanes_of = |build: &mut Builder<'_, '_>, values: &[Value], lane| -> SmallVec<[Value; 4]> {
        values.iter().map(|&value| build.lane(value, lane)).collect()
    };
    Ok(match (op, operands) {
        (Op::ExtractElement, &[vector, index]) => {
            let first = build.lane(vector, 0);
            (1..lane_count(build, build.type_of(vector))?).fold(first, |other, lane| {
                let (is_chosen, value) = (is_lane(build, index, lane), build.lane(vector, lane));
                build.select(is_chosen, value, other)
            })
        }
        (Op::InsertElement, &[vector, new, index]) => build.gather(ty, |build, lane| {
            let (is_chosen, old) = (is_lane(build, index, lane), build.lane(vector, lane));
            build.select(is_chosen, new, old)
        }),
        (Op::ShuffleVector, &[left, right, mask]) => {
            let (lanes, mask) = (lane_count(build, build.type_of(left))?, shuffle_mask(build.module(), mask)?);
            build.gather(ty, |build, lane| match mask.get(lane as usize).copied().flatten() {
                Some(source) if source < lanes => build.lane(left, source),
                Some(source) => build.lane(right, source - lanes),
                None => build.module_mut().intern_const(lane_type, Const::Undef),
            })
        }
        (Op::Call(call), [callee, arguments @ ..]) => {
            let module = build.module_mut();
            let intrinsic = callee.as_global().and_then(|callee| module.intrinsic(callee));
            let found = intrinsic.and_then(|it| Some((it, module.match_intrinsic(it, call.signature)?)));
            // An intrinsic that moves lanes has no scalar form, and has been expanded if it can be.
            let Some((intrinsic, found)) = found else {
                refuse!("an unknown intrinsic returns a vector that SPIR-V lacks")
            };
            let overloads: SmallVec<[TypeId; 2]> = found.overloads().iter().map(|&it| module.scalar_type(it)).collect();
            let has_other_length = |&argument: &Value| {
                let length = build.module().vector_len(build.type_of(argument));
                length.is_some() && length != build.module().vector_len(ty)
            };
            let no_scalar_form = || Unwritable::new(format_args!("llvm.{} has no form for scalars", intrinsic.name()));
            if arguments.iter().any(has_other_length) {
                return Err(no_scalar_form());
            }
            let mut results = Vec::new();
            for lane in 0..lanes {
                let arguments = lanes_of(build, arguments, lane);
                let result = build.call_intrinsic(intrinsic, &overloads, &arguments).ok();
                results.push(result.filter(|&result| build.type_of(result) == lane_type).ok_or_else(no_scalar_form)?);
            }
            build.gather(ty, |_, lane| results[lane as usize])
        }
        _ => build.gather(ty, |build, lane| {
            let operands = lanes_of(build, operands, lane);
            build.insert(op, lane_type, &operands).into()
        }),
    })
}

fn is_lane(build: &mut Builder<'_, '_>, index: Value, lane: u32) -> Value {
    let (index, lane) = (build.with_bits(index, 32, false), build.int(TypeId::I32, lane.into()));
    build.icmp(IntPredicate::Eq, index, lane)
}
