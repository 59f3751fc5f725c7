//! The floating-point operations that have one exact result.

use bitlathe_ir::FloatPredicate::{Oeq, Oge, Ogt, Ole, Olt, Uno};
use bitlathe_ir::IntPredicate::{Eq, Ne, Sge, Sgt, Slt, Uge, Ugt, Ult};
use bitlathe_ir::{BinOp, CastOp, Const, Flags, Intrinsic, TypeId, Value};

use super::emitter::Emitter;
use super::format::FloatEncoding;

pub(super) fn expand(emit: &mut Emitter<'_, '_>, intrinsic: Intrinsic, args: &[Value]) -> Option<Value> {
    use Intrinsic as I;
    let (ty, flags) = (emit.ty, emit.flags);
    match (intrinsic, args) {
        (I::FMULADD, &[left, right, addend]) => {
            let product = emit.build().binary_with_flags(BinOp::FMul, flags | Flags::CONTRACT, left, right);
            return Some(emit.build().binary_with_flags(BinOp::FAdd, flags | Flags::CONTRACT, product, addend));
        }
        (I::CONVERT_FROM_FP16, &[bits]) => {
            let half = emit.cast(CastOp::BitCast, bits, TypeId::HALF);
            return Some(emit.cast(CastOp::FpExt, half, ty));
        }
        (I::CONVERT_TO_FP16, &[value]) => {
            let half = emit.cast(CastOp::FpTrunc, value, TypeId::HALF);
            return Some(emit.cast(CastOp::BitCast, half, ty));
        }
        (I::SINCOS, &[angle]) => {
            let both = [emit.call_unary(I::SIN, angle)?, emit.call_unary(I::COS, angle)?];
            return Some(emit.members(&both));
        }
        _ => {}
    }
    let value = *args.first()?;
    let format = FloatEncoding::of(emit, value)?;
    Some(match (intrinsic, &args[1..]) {
        (I::FABS, []) => {
            let magnitude = format.magnitude(emit, value);
            format.real_of(emit, magnitude)
        }
        (I::COPYSIGN, &[signed]) => {
            let magnitude = format.magnitude(emit, value);
            format.with_sign_of(emit, magnitude, signed)
        }
        (I::CANONICALIZE, []) => {
            let one = format.real(emit, format.power_of_two(0));
            emit.fmul(value, one)
        }
        (I::MINIMUM | I::MAXIMUM | I::MINNUM | I::MAXNUM | I::MINIMUMNUM | I::MAXIMUMNUM, &[other]) => {
            extreme(emit, intrinsic, value, other)?
        }
        (I::FLOOR | I::CEIL | I::TRUNC | I::ROUND | I::RINT | I::NEARBYINT, []) if format.integer_bit != 0 => {
            return None;
        }
        (I::FLOOR | I::CEIL | I::TRUNC | I::ROUND, []) => round(emit, format, intrinsic, value)?,
        // Outside `strictfp` code, which uses other intrinsics, the rounding mode is to the nearest.
        (I::ROUNDEVEN | I::RINT | I::NEARBYINT, []) => round(emit, format, I::NEARBYINT, value)?,
        (I::LROUND | I::LLROUND | I::LRINT | I::LLRINT, []) => {
            let mode = if matches!(intrinsic, I::LROUND | I::LLROUND) { I::ROUND } else { I::NEARBYINT };
            let rounded = round(emit, format, mode, value)?;
            // Out of range the result is some integer, and not poison.
            saturating_conversion(emit, format, rounded, true)?
        }
        (I::FPTOSI_SAT | I::FPTOUI_SAT, []) => saturating_conversion(emit, format, value, intrinsic == I::FPTOSI_SAT)?,
        (I::IS_FPCLASS, &[classes]) => {
            let classes = emit.module().as_int(classes)?;
            is_in_class(emit, format, value, classes)
        }
        (I::LDEXP, &[exponent]) => scale(emit, format, value, exponent)?,
        (I::FREXP, []) => {
            let exponent_bits = emit.bits(*emit.module().struct_fields(ty)?.get(1)?)?;
            let parts = FloatParts::of(emit, format, value);
            let half = format.int(emit, format.power_of_two(-1));
            let fraction = emit.or(parts.sign_and_fraction, half);
            let (fraction, exponent) =
                (format.real_of(emit, fraction), emit.with_number(BinOp::Add, parts.exponent, 1));
            let zero = emit.zero(emit.type_of(exponent));
            let exponent = emit.select(parts.is_ordinary, exponent, zero);
            let both = [emit.select(parts.is_ordinary, fraction, value), emit.resize(exponent, exponent_bits, true)];
            emit.members(&both)
        }
        (I::MODF, []) => {
            let (whole, zero) = (round(emit, format, I::TRUNC, value)?, emit.zero(format.ty));
            // For an infinity the difference would be a NaN.
            let (is_whole, difference) = (emit.fcmp(Oeq, value, whole), emit.fsub(value, whole));
            let fraction = emit.select(is_whole, zero, difference);
            let magnitude = format.magnitude(emit, fraction);
            let fraction = format.with_sign_of(emit, magnitude, value);
            emit.members(&[fraction, whole])
        }
        _ => return None,
    })
}

/// A subtraction is what old optimisers know as a negation, but it need not flip the sign of a NaN.
pub(super) fn negate(emit: &mut Emitter<'_, '_>, value: Value) -> Value {
    let flags = emit.flags;
    let negative_zero = match FloatEncoding::of(emit, value) {
        Some(format) if !flags.contains(Flags::NNAN) => {
            let (bits, sign) = (format.bits_of(emit, value), format.int(emit, format.sign()));
            let flipped = emit.xor(bits, sign);
            return format.real_of(emit, flipped);
        }
        Some(format) => format.real(emit, format.sign()),
        None => emit.splat(emit.ty, Const::Float([1 << 63, 0])),
    };
    emit.build().binary_with_flags(BinOp::FSub, flags, negative_zero, value)
}

/// One of the six minimum and maximum intrinsics. All take -0 to be less than 0, which `minnum` and `maxnum` allow.
pub(super) fn extreme(emit: &mut Emitter<'_, '_>, intrinsic: Intrinsic, left: Value, right: Value) -> Option<Value> {
    let (format, is_minimum) = (FloatEncoding::of(emit, left)?, intrinsic.name().starts_with("min"));
    let mut takes_left = emit.fcmp(if is_minimum { Olt } else { Ogt }, left, right);
    if !emit.flags.contains(Flags::NSZ) {
        let sign_bearer = format.bits_of(emit, if is_minimum { left } else { right });
        let (is_tie, is_negative) = (emit.fcmp(Oeq, left, right), emit.compare_with_zero(Slt, sign_bearer));
        let wins_tie = emit.and(is_tie, is_negative);
        takes_left = emit.or(takes_left, wins_tie);
    }
    if emit.flags.contains(Flags::NNAN) {
        return Some(emit.select(takes_left, left, right));
    }
    let prefers_numbers = intrinsic.name().ends_with("num");
    if prefers_numbers {
        let right_is_nan = emit.fcmp(Uno, right, right);
        takes_left = emit.or(takes_left, right_is_nan);
    }
    let chosen = emit.select(takes_left, left, right);
    let is_nan = if prefers_numbers { emit.fcmp(Uno, chosen, chosen) } else { emit.fcmp(Uno, left, right) };
    // A sum with a NaN is a quiet NaN.
    let nan = emit.fadd(left, right);
    Some(emit.select(is_nan, nan, chosen))
}

/// Rounds as `mode` does, which is `floor`, `ceil`, `trunc`, `round` or `nearbyint`.
///
/// This adds to the bits of the magnitude and clears those of the fraction. A carry moves on into the exponent, which is
/// right unless the format stores its leading one.
fn round(emit: &mut Emitter<'_, '_>, format: FloatEncoding, mode: Intrinsic, value: Value) -> Option<Value> {
    if format.integer_bit != 0 {
        return emit.call_unary(mode, value);
    }
    let (magnitude, zero) = (format.magnitude(emit, value), emit.zero(format.int_ty));
    let [half, one, least_whole] =
        [-1, 0, format.exponent_shift.into()].map(|exponent| format.int(emit, format.power_of_two(exponent)));
    // Clamping keeps the shift in range. Above the range nothing is a fraction, and below it the result is 0 or 1.
    let clamped = emit.pick(Ugt, magnitude, one);
    let clamped = emit.pick(Ult, clamped, least_whole);
    let [exponent, top] =
        [clamped, least_whole].map(|bits| emit.with_number(BinOp::LShr, bits, format.exponent_shift.into()));
    let (fraction_bits, lowest) = (emit.sub(top, exponent), format.int(emit, 1));
    let unit = emit.shl(lowest, fraction_bits);
    let fraction_mask = emit.sub(unit, lowest);
    let (increment, reaches_one) = match mode {
        Intrinsic::TRUNC => (zero, None),
        Intrinsic::ROUND => (emit.with_number(BinOp::LShr, unit, 1), Some(emit.icmp(Uge, magnitude, half))),
        Intrinsic::NEARBYINT => {
            let whole = emit.lshr(magnitude, fraction_bits);
            let is_odd = emit.and(whole, lowest);
            let twice = emit.add(fraction_mask, is_odd);
            (emit.with_number(BinOp::LShr, twice, 1), Some(emit.icmp(Ugt, magnitude, half)))
        }
        _ => {
            let real_zero = emit.zero(format.ty);
            let grows = emit.fcmp(if mode == Intrinsic::FLOOR { Olt } else { Ogt }, value, real_zero);
            (emit.select(grows, fraction_mask, zero), Some(grows))
        }
    };
    let (raised, whole_mask) = (emit.add(magnitude, increment), emit.not(fraction_mask));
    let large = emit.and(raised, whole_mask);
    let small = reaches_one.map_or(zero, |reaches_one| emit.select(reaches_one, one, zero));
    let is_small = emit.icmp(Ult, magnitude, one);
    let rounded = emit.select(is_small, small, large);
    Some(format.with_sign_of(emit, rounded, value))
}

fn saturating_conversion(
    emit: &mut Emitter<'_, '_>,
    format: FloatEncoding,
    value: Value,
    signed: bool,
) -> Option<Value> {
    let (ty, zero) = (emit.ty, emit.zero(format.ty));
    let limit = format.power_of_two(i64::from(emit.bits(ty)?) - i64::from(signed));
    let (upper, lower) = (format.real(emit, limit), format.real(emit, if signed { limit | format.sign() } else { 0 }));
    let (is_below_upper, is_above_lower) = (emit.fcmp(Olt, value, upper), emit.fcmp(Ogt, value, lower));
    // A NaN fails every comparison here, and so becomes zero.
    let fits = emit.and(is_below_upper, is_above_lower);
    let safe = emit.select(fits, value, zero);
    let converted = emit.cast(if signed { CastOp::FpToSi } else { CastOp::FpToUi }, safe, ty);
    let [least, greatest] = emit.range_of(ty, signed);
    let is_too_large = emit.fcmp(Oge, value, upper);
    let result = emit.select(is_too_large, greatest, converted);
    if !signed {
        return Some(result);
    }
    let is_too_small = emit.fcmp(Ole, value, lower);
    Some(emit.select(is_too_small, least, result))
}

/// `classes` has a bit for each kind of NaN, and then one for each class from negative to positive infinity.
fn is_in_class(emit: &mut Emitter<'_, '_>, format: FloatEncoding, value: Value, classes: u64) -> Value {
    let (bits, mut magnitude) = (format.bits_of(emit, value), format.magnitude(emit, value));
    let infinity = format.infinity();
    if format.integer_bit != 0 {
        // The processor takes a number with an exponent but without the leading one for a signalling NaN.
        let (leading, exponent) =
            (format.masked(emit, value, format.integer_bit), format.masked(emit, value, infinity ^ format.integer_bit));
        let (lacks_one, has_exponent) = (emit.compare_with_zero(Eq, leading), emit.compare_with_zero(Ne, exponent));
        let (is_invalid, nan) = (emit.and(lacks_one, has_exponent), format.int(emit, infinity + 1));
        magnitude = emit.select(is_invalid, nan, magnitude);
    }
    // Each class is a range of magnitudes. A row has its start, and the class's bits for positive and negative numbers.
    let starts = [
        (0, 6, 5),
        (1, 7, 4),
        (format.least_normal(), 8, 3),
        (infinity, 9, 2),
        (infinity + 1, 0, 0),
        (format.least_quiet_nan(), 1, 1),
    ]
    .map(|(start, positive, negative)| (start, [positive, negative].map(|bit: u32| classes >> bit & 1 == 1)));
    let (mut result, mut end) = (None, format.sign());
    for run in starts.chunk_by(|first, second| first.1 == second.1).rev() {
        let (start, signs) = run[0];
        let length = core::mem::replace(&mut end, start) - start;
        if signs == [false, false] {
            continue;
        }
        let (start, length) = (format.int(emit, start), format.int(emit, length));
        let offset = emit.sub(magnitude, start);
        let mut holds = emit.icmp(Ult, offset, length);
        if signs != [true, true] {
            let has_sign = emit.compare_with_zero(if signs[1] { Slt } else { Sge }, bits);
            holds = emit.and(holds, has_sign);
        }
        result = Some(result.map_or(holds, |so_far| emit.or(so_far, holds)));
    }
    result.unwrap_or_else(|| emit.zero(emit.ty))
}

/// A number as `1.fraction * 2^exponent`, even if it is denormal.
struct FloatParts {
    /// Whether it is finite and not zero. If not, the other fields mean nothing.
    is_ordinary: Value,
    /// The bits, with the exponent cleared.
    sign_and_fraction: Value,
    /// Of 32 bits.
    exponent: Value,
}

impl FloatParts {
    fn of(emit: &mut Emitter<'_, '_>, format: FloatEncoding, value: Value) -> Self {
        let (magnitude, shift) = (format.magnitude(emit, value), i64::from(format.exponent_shift));
        let [is_denormal, is_finite] = [format.least_normal(), format.infinity()].map(|bound| {
            let bound = format.int(emit, bound);
            emit.icmp(Ult, magnitude, bound)
        });
        let factor = format.real(emit, format.power_of_two(shift));
        let enlarged = emit.fmul(value, factor);
        let normal = emit.select(is_denormal, enlarged, value);
        let exponent_mask = format.infinity() ^ format.integer_bit;
        let field = format.masked(emit, normal, exponent_mask);
        // The field is zero for a zero, and for a denormal number on a target that flushes it.
        let is_nonzero = emit.compare_with_zero(Ne, field);
        let stored = emit.with_number(BinOp::LShr, field, shift as u64);
        let stored = emit.resize(stored, 32, false);
        let [denormal_bias, bias] =
            [format.bias() + shift, format.bias()].map(|bias| emit.signed_int(emit.type_of(stored), bias));
        let bias = emit.select(is_denormal, denormal_bias, bias);
        Self {
            is_ordinary: emit.and(is_finite, is_nonzero),
            sign_and_fraction: format.masked(emit, normal, !exponent_mask),
            exponent: emit.sub(stored, bias),
        }
    }
}

/// `ldexp`. As much of the exponent as fits is stored directly, and one product does the rest, so it rounds only once.
fn scale(emit: &mut Emitter<'_, '_>, format: FloatEncoding, value: Value, by: Value) -> Option<Value> {
    let by_bits = emit.width(by)?.max(32);
    let (bias, parts) = (format.bias(), FloatParts::of(emit, format, value));
    let by = emit.resize(by, by_bits, true);
    let by = clamp(emit, by, -4 * bias, 4 * bias);
    let by = emit.resize(by, 32, true);
    let total = emit.add(parts.exponent, by);
    let stored = clamp(emit, total, 1 - bias, bias);
    let rest = emit.sub(total, stored);
    let rest = clamp(emit, rest, -i64::from(format.exponent_shift) - 2, 1);
    let leading_one = format.int(emit, format.integer_bit);
    let [near, factor] = [(stored, parts.sign_and_fraction), (rest, leading_one)].map(|(exponent, other_bits)| {
        let biased = emit.with_number(BinOp::Add, exponent, bias as u64);
        let biased = emit.resize(biased, format.bits, false);
        let field = emit.with_number(BinOp::Shl, biased, format.exponent_shift.into());
        let bits = emit.or(field, other_bits);
        format.real_of(emit, bits)
    });
    let scaled = emit.fmul(near, factor);
    Some(emit.select(parts.is_ordinary, scaled, value))
}

fn clamp(emit: &mut Emitter<'_, '_>, value: Value, least: i64, greatest: i64) -> Value {
    let [least, greatest] = [least, greatest].map(|bound| emit.signed_int(emit.type_of(value), bound));
    let raised = emit.pick(Sgt, value, least);
    emit.pick(Slt, raised, greatest)
}
