//! Integer arithmetic: extremes, three-way comparisons, overflow and saturation.

use bitlathe_ir::IntPredicate::{Eq, Ne, Sgt, Slt, Ugt, Ult};
use bitlathe_ir::{BinOp, Intrinsic, Type, Value};

use super::emitter::Emitter;

pub(super) fn expand(emit: &mut Emitter<'_, '_>, intrinsic: Intrinsic, args: &[Value]) -> Option<Value> {
    use Intrinsic as I;
    let (&left, &right) = (args.first()?, args.get(1)?);
    // Some expansions double the width.
    let bits = emit.width(left).filter(|&bits| bits <= Type::MAX_INT_BITS / 2)?;
    let signed = intrinsic.name().starts_with('s');
    let (value, overflows) = match intrinsic {
        I::SMAX => return Some(emit.pick(Sgt, left, right)),
        I::SMIN => return Some(emit.pick(Slt, left, right)),
        I::UMAX => return Some(emit.pick(Ugt, left, right)),
        I::UMIN => return Some(emit.pick(Ult, left, right)),
        I::ABS => return Some(magnitude(emit, left)),
        I::SCMP | I::UCMP => {
            let width = emit.bits(emit.ty)?;
            let [above, below] = if signed { [Sgt, Slt] } else { [Ugt, Ult] }.map(|predicate| {
                let holds = emit.icmp(predicate, left, right);
                emit.resize(holds, width, false)
            });
            return Some(emit.sub(above, below));
        }
        I::SMUL_FIX | I::UMUL_FIX | I::SMUL_FIX_SAT | I::UMUL_FIX_SAT => {
            let scale = emit.module().as_int(*args.get(2)?)?;
            let saturates = matches!(intrinsic, I::SMUL_FIX_SAT | I::UMUL_FIX_SAT);
            return Some(fixed_point_product(emit, [left, right], bits, scale, signed, saturates));
        }
        I::SADD_SAT | I::UADD_SAT | I::SADD_WITH_OVERFLOW | I::UADD_WITH_OVERFLOW => sum(emit, left, right, signed),
        I::SSUB_SAT | I::USUB_SAT | I::SSUB_WITH_OVERFLOW | I::USUB_WITH_OVERFLOW => {
            difference(emit, left, right, signed)
        }
        I::SMUL_WITH_OVERFLOW | I::UMUL_WITH_OVERFLOW => product(emit, left, right, bits, signed),
        I::SSHL_SAT | I::USHL_SAT => {
            let shifted = emit.shl(left, right);
            let back = if signed { emit.ashr(shifted, right) } else { emit.lshr(shifted, right) };
            (shifted, emit.icmp(Ne, back, left))
        }
        _ => return None,
    };
    if intrinsic.name().ends_with("overflow") {
        return Some(emit.members(&[value, overflows]));
    }
    let [least, greatest] = emit.range_of(emit.ty, signed);
    let bound = match intrinsic {
        I::USUB_SAT => least,
        I::UADD_SAT | I::USHL_SAT => greatest,
        // A signed result can only overflow in the direction of the left operand's sign.
        _ => {
            let is_negative = emit.compare_with_zero(Slt, left);
            emit.select(is_negative, least, greatest)
        }
    };
    Some(emit.select(overflows, bound, value))
}

fn magnitude(emit: &mut Emitter<'_, '_>, value: Value) -> Value {
    let zero = emit.zero(emit.type_of(value));
    let (is_negative, negated) = (emit.icmp(Slt, value, zero), emit.sub(zero, value));
    emit.select(is_negative, negated, value)
}

/// The wrapped sum, and whether it overflowed.
fn sum(emit: &mut Emitter<'_, '_>, left: Value, right: Value, signed: bool) -> (Value, Value) {
    let sum = emit.add(left, right);
    let fell = emit.icmp(if signed { Slt } else { Ult }, sum, left);
    (sum, if signed { differs_from_sign(emit, fell, right) } else { fell })
}

fn difference(emit: &mut Emitter<'_, '_>, left: Value, right: Value, signed: bool) -> (Value, Value) {
    let difference = emit.sub(left, right);
    let rose = emit.icmp(if signed { Sgt } else { Ugt }, difference, left);
    (difference, if signed { differs_from_sign(emit, rose, right) } else { rose })
}

/// Whether `condition` holds although `value` is not negative, or the reverse.
fn differs_from_sign(emit: &mut Emitter<'_, '_>, condition: Value, value: Value) -> Value {
    let is_negative = emit.compare_with_zero(Slt, value);
    emit.xor(condition, is_negative)
}

/// Above 32 bits this does without a type of twice the width, which a GPU may lack.
fn product(emit: &mut Emitter<'_, '_>, left: Value, right: Value, bits: u32, signed: bool) -> (Value, Value) {
    if bits <= 32 {
        let wide_bits = (2 * bits).next_power_of_two().max(8);
        let [left, right] = [left, right].map(|factor| emit.resize(factor, wide_bits, signed));
        let exact = emit.mul(left, right);
        let product = emit.resize(exact, bits, false);
        let extended = emit.resize(product, wide_bits, signed);
        return (product, emit.icmp(Ne, extended, exact));
    }
    let (product, wide_bits) = (emit.mul(left, right), bits.next_power_of_two());
    let magnitudes = [left, right].map(|factor| {
        let magnitude = if signed { magnitude(emit, factor) } else { factor };
        emit.resize(magnitude, wide_bits, false)
    });
    let (total, overflows) = unsigned_product(emit, magnitudes, wide_bits);
    let [_, greatest] = emit.range_of(emit.type_of(left), signed);
    let mut bound = emit.resize(greatest, wide_bits, false);
    if signed {
        // A negative product may be larger by one.
        let signs = emit.xor(left, right);
        let is_negative = emit.compare_with_zero(Slt, signs);
        let extra = emit.resize(is_negative, wide_bits, false);
        bound = emit.add(bound, extra);
    }
    let is_too_large = emit.icmp(Ugt, total, bound);
    (product, emit.or(overflows, is_too_large))
}

/// Long multiplication with two digits, each of half the width.
fn unsigned_product(emit: &mut Emitter<'_, '_>, factors: [Value; 2], bits: u32) -> (Value, Value) {
    let half = u64::from(bits / 2);
    let low_mask = emit.bit_pattern(emit.type_of(factors[0]), |bit| bit < bits / 2);
    let [left_low, right_low] = factors.map(|factor| emit.and(factor, low_mask));
    let [left_high, right_high] = factors.map(|factor| emit.with_number(BinOp::LShr, factor, half));
    let [left_fits, right_fits] = [left_high, right_high].map(|high| emit.compare_with_zero(Eq, high));
    let one_fits = emit.or(left_fits, right_fits);
    // If one factor has a single digit, one of these is zero, so their sum cannot wrap.
    let (first, second) = (emit.mul(left_high, right_low), emit.mul(left_low, right_high));
    let middle = emit.add(first, second);
    let (low, shifted) = (emit.mul(left_low, right_low), emit.with_number(BinOp::Shl, middle, half));
    let (total, carries) = sum(emit, low, shifted, false);
    let (neither_fits, middle_is_long) = (emit.not(one_fits), emit.icmp(Ugt, middle, low_mask));
    let overflows = emit.or(neither_fits, middle_is_long);
    (total, emit.or(overflows, carries))
}

/// LLVM leaves the rounding open. Its back ends round down, and so does this.
fn fixed_point_product(
    emit: &mut Emitter<'_, '_>,
    factors: [Value; 2],
    bits: u32,
    scale: u64,
    signed: bool,
    saturates: bool,
) -> Value {
    let [left, right] = factors.map(|factor| emit.resize(factor, 2 * bits, signed));
    let exact = emit.mul(left, right);
    let mut scaled = emit.with_number(if signed { BinOp::AShr } else { BinOp::LShr }, exact, scale);
    if saturates {
        let bounds = emit.range_of(emit.ty, signed);
        for (predicate, bound) in if signed { [Sgt, Slt] } else { [Ugt, Ult] }.into_iter().zip(bounds) {
            let bound = emit.resize(bound, 2 * bits, signed);
            scaled = emit.pick(predicate, scaled, bound);
        }
    }
    emit.resize(scaled, bits, false)
}
