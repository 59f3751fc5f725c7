//! Operations on `i1` and on the other integers below 64 bits that SPIR-V lacks. Each is done in the next wider type.

use bitlathe_ir::edit::Builder;
use bitlathe_ir::{BinOp, CastOp, IntPredicate, Op, TypeId, Value};

use super::words::IntegerSteps;
use crate::carrier::padded_bits;
use crate::refusal::{Written, refuse};

pub(super) fn is_signed(predicate: IntPredicate) -> bool {
    matches!(predicate, IntPredicate::Sgt | IntPredicate::Sge | IntPredicate::Slt | IntPredicate::Sle)
}

pub(super) fn rewrite(build: &mut Builder<'_, '_>, op: Op, ty: TypeId, operands: &[Value]) -> Written<Value> {
    Ok(match (op, operands) {
        (Op::Binary(operator, _), &[left, right]) => {
            let signed = matches!(operator, BinOp::SDiv | BinOp::SRem | BinOp::AShr);
            let [left, right] = [left, right].map(|operand| widen(build, operand, signed));
            let result = build.binary(operator, left, right);
            build.cast(CastOp::Trunc, result, ty)
        }
        (Op::ICmp(predicate, _), &[left, right]) => {
            let [left, right] = [left, right].map(|operand| widen(build, operand, is_signed(predicate)));
            build.icmp(predicate, left, right)
        }
        (Op::Cast(CastOp::SExt, _), &[value]) => {
            let value = widen(build, value, true);
            let value = build.with_bits(value, padded_bits(build.bits(ty)), true);
            build.cast(CastOp::Trunc, value, ty)
        }
        (Op::Cast(cast @ (CastOp::UiToFp | CastOp::SiToFp | CastOp::IntToPtr), _), &[value]) => {
            let value = widen(build, value, cast == CastOp::SiToFp);
            build.cast(cast, value, ty)
        }
        (Op::Cast(cast @ (CastOp::FpToUi | CastOp::FpToSi | CastOp::PtrToInt), _), &[value]) => {
            let wider = build.ints_like(ty, padded_bits(build.bits(ty)));
            let value = build.cast(cast, value, wider);
            build.cast(CastOp::Trunc, value, ty)
        }
        _ => refuse!("an operation is not supported on an integer of an odd width"),
    })
}

/// The same number in the narrowest type that SPIR-V has.
fn widen(build: &mut Builder<'_, '_>, value: Value, signed: bool) -> Value {
    let bits = build.bits(build.type_of(value));
    let wider = build.with_bits(value, padded_bits(bits), false);
    let unused = if signed { u64::from(padded_bits(bits) - bits) } else { 0 };
    let raised = build.with_number(BinOp::Shl, wider, unused);
    build.with_number(BinOp::AShr, raised, unused)
}
