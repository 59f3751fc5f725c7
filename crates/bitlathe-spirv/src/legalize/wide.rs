//! Operations on integers of 65 to 128 bits, done on their two 64-bit halves.

use bitlathe_ir::edit::Builder;
use bitlathe_ir::{BinOp, CastOp, IntPredicate, Op, TypeId, Value};

use super::narrow::is_signed;
use super::wide_division::WideDivision;
use super::wide_floats;
use super::words::IntegerSteps;
use crate::refusal::{Written, refuse};

pub(super) fn rewrite(
    build: &mut Builder<'_, '_>,
    op: Op,
    ty: TypeId,
    operands: &[Value],
    division: &mut WideDivision,
) -> Written<Value> {
    let halves = match (op, operands) {
        (Op::Binary(operator @ (BinOp::UDiv | BinOp::SDiv | BinOp::URem | BinOp::SRem), _), &[left, right]) => {
            return Ok(division.divide(build, operator, left, right));
        }
        (Op::Binary(operator, _), &[left, right]) => {
            let [left, right] = [left, right].map(|operand| build.halves(operand, operator == BinOp::AShr));
            match operator {
                BinOp::Add | BinOp::Sub => add_or_subtract(build, operator, left, right),
                BinOp::Mul => multiply(build, left, right),
                _ => shift(build, operator, left, right[0]),
            }
        }
        (Op::ICmp(predicate, _), &[left, right]) => return Ok(compare(build, predicate, left, right)),
        (Op::Cast(cast @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt), _), &[value]) => {
            build.halves(value, cast == CastOp::SExt)
        }
        (Op::Cast(CastOp::PtrToInt, _), &[pointer]) => {
            [build.cast(CastOp::PtrToInt, pointer, TypeId::I64), build.int(TypeId::I64, 0)]
        }
        (Op::Cast(CastOp::IntToPtr, _), &[value]) => {
            let [low, _] = build.halves(value, false);
            return Ok(build.cast(CastOp::IntToPtr, low, ty));
        }
        (Op::Cast(cast @ (CastOp::UiToFp | CastOp::SiToFp), _), &[value]) => {
            return wide_floats::to_float(build, value, ty, cast == CastOp::SiToFp);
        }
        (Op::Cast(cast @ (CastOp::FpToUi | CastOp::FpToSi), _), &[value]) => {
            return Ok(wide_floats::from_float(build, value, ty, cast == CastOp::FpToSi));
        }
        _ => refuse!("an operation is not supported on an integer of over 64 bits"),
    };
    Ok(build.join(halves, ty))
}

fn add_or_subtract(build: &mut Builder<'_, '_>, operator: BinOp, left: [Value; 2], right: [Value; 2]) -> [Value; 2] {
    let [low, high] = [0, 1].map(|half| build.binary(operator, left[half], right[half]));
    let wrapped = if operator == BinOp::Add { IntPredicate::Ult } else { IntPredicate::Ugt };
    let carry = build.icmp(wrapped, low, left[0]);
    let carry = build.with_bits(carry, 64, false);
    [low, build.binary(operator, high, carry)]
}

fn multiply(build: &mut Builder<'_, '_>, left: [Value; 2], right: [Value; 2]) -> [Value; 2] {
    let low_part = |build: &mut Builder<'_, '_>, word| build.with_number(BinOp::And, word, u32::MAX.into());
    let high_part = |build: &mut Builder<'_, '_>, word| build.with_number(BinOp::LShr, word, 32);
    let product_plus = |build: &mut Builder<'_, '_>, a, b, addend| {
        let product = build.binary(BinOp::Mul, a, b);
        build.binary(BinOp::Add, product, addend)
    };
    // The high word of the product of the two low words, by long multiplication with digits of 32 bits. A product of
    // two digits plus a digit fits in a word.
    let [[a0, a1], [b0, b1]] = [left[0], right[0]].map(|word| [low_part(build, word), high_part(build, word)]);
    let lowest = build.binary(BinOp::Mul, a0, b0);
    let carry = high_part(build, lowest);
    let first = product_plus(build, a1, b0, carry);
    let digit = low_part(build, first);
    let second = product_plus(build, a0, b1, digit);
    let [first, second] = [first, second].map(|word| high_part(build, word));
    let carries = build.binary(BinOp::Add, first, second);
    let high = product_plus(build, a1, b1, carries);

    let high = product_plus(build, left[0], right[1], high);
    [build.binary(BinOp::Mul, left[0], right[0]), product_plus(build, left[1], right[0], high)]
}

fn shift(build: &mut Builder<'_, '_>, operator: BinOp, [low, high]: [Value; 2], count: Value) -> [Value; 2] {
    let is_left = operator == BinOp::Shl;
    // Bits move out of `giver` and into `taker`.
    let (giver, taker) = if is_left { (low, high) } else { (high, low) };
    let (forwards, backwards) = if is_left { (BinOp::Shl, BinOp::LShr) } else { (BinOp::LShr, BinOp::Shl) };
    let within = build.with_number(BinOp::And, count, 63);
    // Two steps make a shift by `64 - within`, which in one step would be undefined for a count of zero.
    let (once, rest) = (build.with_number(backwards, giver, 1), build.with_number(BinOp::Xor, within, 63));
    let (crossing, kept) = (build.binary(backwards, once, rest), build.binary(forwards, taker, within));
    let (taken, given) = (build.binary(BinOp::Or, kept, crossing), build.binary(operator, giver, within));

    let fill = if operator == BinOp::AShr { build.with_number(operator, high, 63) } else { build.int(TypeId::I64, 0) };
    let is_short = build.icmp(IntPredicate::Eq, within, count);
    let (giver, taker) = (build.select(is_short, given, fill), build.select(is_short, taken, given));
    if is_left { [giver, taker] } else { [taker, giver] }
}

fn compare(build: &mut Builder<'_, '_>, predicate: IntPredicate, left: Value, right: Value) -> Value {
    let [left, right] = [left, right].map(|operand| build.halves(operand, is_signed(predicate)));
    let unsigned = match predicate {
        IntPredicate::Sgt => IntPredicate::Ugt,
        IntPredicate::Sge => IntPredicate::Uge,
        IntPredicate::Slt => IntPredicate::Ult,
        IntPredicate::Sle => IntPredicate::Ule,
        other => other,
    };
    let low_decides = build.icmp(IntPredicate::Eq, left[1], right[1]);
    let (by_low, by_high) = (build.icmp(unsigned, left[0], right[0]), build.icmp(predicate, left[1], right[1]));
    build.select(low_decides, by_low, by_high)
}

/// Changes the operands of a `switch` so that it chooses by the number of the case that matches, counting from 1.
pub(super) fn number_cases(build: &mut Builder<'_, '_>, operands: &mut [Value]) {
    let [value, _default, cases @ ..] = operands else { return };
    let mut chosen = build.int(TypeId::I32, 0);
    for (number, [case, _target]) in (1..).zip(cases.as_chunks_mut().0) {
        let matches = build.icmp(IntPredicate::Eq, *value, *case);
        *case = build.int(TypeId::I32, number);
        chosen = build.select(matches, *case, chosen);
    }
    *value = chosen;
}
