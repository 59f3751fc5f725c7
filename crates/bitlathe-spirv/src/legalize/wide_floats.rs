//! Conversions between floats and integers of 65 to 128 bits.

use bitlathe_ir::edit::Builder;
use bitlathe_ir::{BinOp, CastOp, Const, FloatPredicate, IntPredicate, Intrinsic, TypeId, Value};

use super::wide_division::{negate_if, sign_of};
use super::words::IntegerSteps;
use crate::refusal::{Unwritable, Written};

/// `2^exponent` as a `float` or a `double`.
fn power_of_two(build: &mut Builder<'_, '_>, ty: TypeId, exponent: i64) -> Value {
    let bits = if ty == TypeId::DOUBLE { (1023 + exponent) << 52 } else { (127 + exponent) << 23 };
    build.module_mut().intern_const(ty, Const::Float([bits.cast_unsigned(), 0]))
}

/// `uitofp` or `sitofp`, rounded once.
pub(super) fn to_float(build: &mut Builder<'_, '_>, value: Value, ty: TypeId, signed: bool) -> Written<Value> {
    let whole = build.with_bits(value, 128, signed);
    let is_negative = if signed { sign_of(build, whole) } else { build.int(TypeId::I1, 0) };
    let magnitude = negate_if(build, whole, is_negative);
    let [low, high] = build.halves(magnitude, false);

    // Take the top 64 bits, and set the lowest of them if any bit below is set. A float has fewer than 63 digits, so
    // that number rounds as the whole one does. Scaling it back is exact.
    let [zero, word_bits] = [0, 64].map(|number| build.int(TypeId::I64, number));
    let is_defined_at_zero = build.int(TypeId::I1, 0);
    let leading = build.call_intrinsic(Intrinsic::CTLZ, &[TypeId::I64], &[high, is_defined_at_zero]);
    let leading = leading.map_err(Unwritable::new)?;
    let count = build.with_bits(leading, 128, false);
    let raised = build.binary(BinOp::Shl, magnitude, count);
    let [below, top] = build.halves(raised, false);
    let is_inexact = build.icmp(IntPredicate::Ne, below, zero);
    let sticky = build.with_bits(is_inexact, 64, false);
    let top = build.binary(BinOp::Or, top, sticky);
    // The scale is `2^(64 - leading)`, which may not fit in a word, so half of it is converted and then doubled.
    let top_bit = build.int(TypeId::I64, 1 << 63);
    let half_scale = build.binary(BinOp::LShr, top_bit, leading);
    let [top, half_scale, small] = [top, half_scale, low].map(|word| build.cast(CastOp::UiToFp, word, ty));
    let half = build.binary(BinOp::FMul, top, half_scale);
    let large = build.binary(BinOp::FAdd, half, half);

    let is_small = build.icmp(IntPredicate::Eq, leading, word_bits);
    let result = build.select(is_small, small, large);
    let negated = build.fneg(result);
    Ok(build.select(is_negative, negated, result))
}

/// `fptoui` or `fptosi`.
pub(super) fn from_float(build: &mut Builder<'_, '_>, value: Value, ty: TypeId, signed: bool) -> Value {
    let float = if build.type_of(value) == TypeId::DOUBLE { TypeId::DOUBLE } else { TypeId::FLOAT };
    let (value, zero) = (build.cast(CastOp::FpExt, value, float), build.module_mut().zero(float));
    let (is_negative, negated) = (build.fcmp(FloatPredicate::Olt, value, zero), build.fneg(value));
    let magnitude = build.select(is_negative, negated, value);

    // The high word has no more digits than the float, so each of these steps is exact.
    let [down, up] = [-64, 64].map(|exponent| power_of_two(build, float, exponent));
    let scaled = build.binary(BinOp::FMul, magnitude, down);
    let high = build.cast(CastOp::FpToUi, scaled, TypeId::I64);
    let taken = build.cast(CastOp::UiToFp, high, float);
    let taken = build.binary(BinOp::FMul, taken, up);
    let rest = build.binary(BinOp::FSub, magnitude, taken);
    let low = build.cast(CastOp::FpToUi, rest, TypeId::I64);
    let result = build.join([low, high], ty);
    if signed { negate_if(build, result, is_negative) } else { result }
}
