//! Arithmetic, comparisons and conversions of single numbers.

use super::float::{FloatMode, Real, negate};
use super::integer::{Integer, width_of};
use crate::{BinOp, CastOp, Module, Op, TypeId, Value};

/// Folds an operation whose operands and result are all scalar integers.
pub(super) fn fold_integers(module: &mut Module, op: Op, ty: TypeId, operands: &[Value]) -> Option<Value> {
    let integer = |value| Integer::of(module, value);
    let result = match (op, operands) {
        (Op::Binary(op, _), &[left, right]) => integer(left)?.binary(op, &integer(right)?)?,
        (Op::ICmp(test, _), &[left, right]) => Integer::wrapping(1, integer(left)?.compare(test, &integer(right)?)),
        (Op::Cast(op, _), &[value]) => integer(value)?.resize(op, width_of(module, ty)?)?,
        _ => return None,
    };
    result.to_constant(module, ty)
}

/// Folds an operation on scalars that takes or yields a floating-point number.
pub(super) fn fold_floats(
    module: &mut Module,
    mode: FloatMode,
    op: Op,
    ty: TypeId,
    operands: &[Value],
) -> Option<Value> {
    let real = |value| Real::of(module, value, mode);
    let result = match (op, operands) {
        (Op::FNeg(_), &[value]) => negate(module.float_kind(ty)?, &Integer::bits_of(module, value)?),
        (Op::Binary(op, _), &[left, right]) => real(left)?.binary(op, real(right)?)?,
        (Op::FCmp(test, _), &[left, right]) => Integer::wrapping(1, real(left)?.compare(test, real(right)?)),
        (Op::Cast(CastOp::FpExt | CastOp::FpTrunc, _), &[value]) => real(value)?.convert(module.float_kind(ty)?)?,
        (Op::Cast(op @ (CastOp::FpToSi | CastOp::FpToUi), _), &[value]) => {
            Integer::exact(width_of(module, ty)?, op == CastOp::FpToSi, &real(value)?.truncate()?)?
        }
        (Op::Cast(op @ (CastOp::SiToFp | CastOp::UiToFp), _), &[value]) => {
            let number = Integer::of(module, value)?.number(op == CastOp::SiToFp);
            Real::from_integer(module.float_kind(ty)?, mode, &number, 0)?
        }
        _ => return None,
    };
    result.to_constant(module, ty)
}

/// Whether `operand` is the result of `op` whatever the other operand is, as 0 is for `and`.
pub(super) fn absorbs(module: &Module, op: BinOp, operand: Value) -> bool {
    match op {
        BinOp::And | BinOp::Mul => module.is_zero(operand),
        BinOp::Or => Integer::of(module, operand).is_some_and(|integer| integer.count_ones() == integer.bits().into()),
        _ => false,
    }
}
