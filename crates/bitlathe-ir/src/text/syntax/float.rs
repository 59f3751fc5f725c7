//! Floating-point constants, to and from text. They are handled as bits, so that NaN payloads survive.

use alloc::vec::Vec;

use super::integer::{Natural, hex_word, push_hex, push_unsigned};
use crate::FloatKind;

const FRACTION_BITS: u32 = 52;
const FRACTION_MASK: u64 = (1 << FRACTION_BITS) - 1;
const TOP_EXPONENT: u64 = 0x7FF;

pub(crate) fn push_float(out: &mut Vec<u8>, format: FloatKind, bits: u128) {
    let (low, high) = (bits as u64, (bits >> 64) as u64);
    let (letter, parts) = match format {
        FloatKind::Float => return push_double(out, widen(low as u32)),
        FloatKind::Double => return push_double(out, low),
        FloatKind::Half => (b'H', [(low, 4), (0, 0)]),
        FloatKind::BFloat => (b'R', [(low, 4), (0, 0)]),
        FloatKind::X86Fp80 => (b'K', [(high, 4), (low, 16)]),
        FloatKind::Fp128 => (b'L', [(low, 16), (high, 16)]),
        FloatKind::PpcFp128 => (b'M', [(low, 16), (high, 16)]),
    };
    out.extend_from_slice(&[b'0', b'x', letter]);
    parts.into_iter().for_each(|(value, digits)| push_hex(out, value, digits));
}

/// The double with the value of a float. A cast would make a signalling NaN quiet.
fn widen(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    if !value.is_nan() {
        return f64::from(value).to_bits();
    }
    u64::from(bits >> 31) << 63 | TOP_EXPONENT << FRACTION_BITS | u64::from(bits & 0x7F_FFFF) << 29
}

/// Decimal when six digits read back as the same value, else the bits.
fn push_double(out: &mut Vec<u8>, bits: u64) {
    let start = out.len();
    if f64::from_bits(bits).is_finite() {
        push_six_digits(out, bits);
        if decimal_bits(&out[start..]) == Some(bits) {
            return;
        }
        out.truncate(start);
    }
    out.extend_from_slice(b"0x");
    push_hex(out, bits, (64 - bits.leading_zeros()).div_ceil(4));
}

/// A finite double, without its sign, as an odd number (or zero) times a power of two.
fn decompose(bits: u64) -> (u64, i32) {
    let (field, fraction) = ((bits >> FRACTION_BITS & TOP_EXPONENT) as i32, bits & FRACTION_MASK);
    let significand = if field == 0 { fraction } else { fraction | 1 << FRACTION_BITS };
    if significand == 0 {
        return (0, 0);
    }
    let zeros = significand.trailing_zeros();
    (significand >> zeros, field.max(1) - 1075 + zeros as i32)
}

/// Appends `d.ddddd0e+XX`, with the digits that LLVM arrives at.
///
/// LLVM cuts the exact decimal expansion to about 20 bits before it rounds. When that leaves only six digits nothing is
/// rounded, and a value such as 1e-6 comes out as 9.99999e-7, fails to read back, and is printed in hexadecimal.
fn push_six_digits(out: &mut Vec<u8>, bits: u64) {
    let (odd, twos) = decompose(bits);
    let (mut exact, mut digits) = (Natural::new(&[odd]), Vec::new());
    let (base, mut power) = (if twos < 0 { 5u64 } else { 2 }, twos.unsigned_abs());
    while power > 0 {
        let step = power.min(27);
        exact.multiply_add(base.pow(step), 0);
        power -= step;
    }
    let cut = exact.bit_length().saturating_sub(20) * 59 / 196;
    exact.push_decimal(&mut digits);
    let mut exponent = digits.len() as i32 - 1 + twos.min(0);
    digits.truncate(digits.len() - cut);
    digits.resize(7, b'0');
    let mut six = (digits.iter().fold(0, |value, digit| value * 10 + u64::from(digit - b'0')) + 5) / 10;
    if six == 1_000_000 {
        (six, exponent) = (100_000, exponent + 1);
    }
    out.extend((bits >> 63 == 1).then_some(b'-'));
    let digit = |place: u64| b'0' + (six / place % 10) as u8;
    out.extend([digit(100_000), b'.', digit(10_000), digit(1_000), digit(100), digit(10), digit(1), b'0', b'e']);
    out.push(if exponent < 0 { b'-' } else { b'+' });
    out.extend((exponent.abs() < 10).then_some(b'0'));
    push_unsigned(out, exponent.unsigned_abs().into());
}

fn decimal_bits(text: &[u8]) -> Option<u64> {
    core::str::from_utf8(text).ok()?.parse().ok().map(f64::to_bits)
}

/// The bits of a literal, if it is well formed and `format` holds it exactly.
pub(crate) fn parse_float(text: &[u8], format: FloatKind) -> Option<u128> {
    let pair = |digits: &[u8], split: usize| {
        let (first, second) = digits.split_at_checked(split).unwrap_or((&[], digits));
        Some((u128::from(hex_word(first)?), u128::from(hex_word(second)?)))
    };
    let double = match (text.strip_prefix(b"0x"), format) {
        (Some([b'H', digits @ ..]), FloatKind::Half) | (Some([b'R', digits @ ..]), FloatKind::BFloat) => {
            return u16::try_from(hex_word(digits)?).ok().map(u128::from);
        }
        (Some([b'K', digits @ ..]), FloatKind::X86Fp80) => {
            return pair(digits, digits.len().min(4)).map(|(high, low)| high << 64 | low);
        }
        (Some([b'L', digits @ ..]), FloatKind::Fp128) | (Some([b'M', digits @ ..]), FloatKind::PpcFp128) => {
            return pair(digits, 16).map(|(low, high)| high << 64 | low);
        }
        (Some(digits @ [_, ..]), _) => hex_word(digits)?,
        _ => decimal_bits(text)?,
    };
    match format {
        FloatKind::Half => narrow(double, 5, 10),
        FloatKind::BFloat => narrow(double, 8, 7),
        FloatKind::Float => narrow(double, 8, 23),
        FloatKind::Double => Some(double),
        FloatKind::X86Fp80 | FloatKind::Fp128 | FloatKind::PpcFp128 => None,
    }
    .map(u128::from)
}

/// A double in a smaller format, unless that would lose anything.
fn narrow(bits: u64, exponent_bits: u32, fraction_bits: u32) -> Option<u64> {
    let sign = bits >> 63 << (exponent_bits + fraction_bits);
    let top = (1u64 << exponent_bits) - 1;
    if !f64::from_bits(bits).is_finite() {
        let dropped = FRACTION_BITS - fraction_bits;
        let payload = (bits & FRACTION_MASK) >> dropped;
        return (bits.trailing_zeros() >= dropped).then_some(sign | top << fraction_bits | payload);
    }
    let (odd, twos) = decompose(bits);
    if odd == 0 {
        return Some(sign);
    }
    let bias = (top / 2) as i32;
    let leading = (twos + odd.ilog2() as i32).max(1 - bias);
    let shift = u32::try_from(twos - (leading - fraction_bits as i32)).ok()?;
    // The leading bit of a normal number carries into the exponent field; a subnormal one has none.
    (leading <= bias).then(|| sign | ((((leading + bias - 1) as u64) << fraction_bits) + (odd << shift)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn text(format: FloatKind, bits: u128) -> Vec<u8> {
        let mut out = Vec::new();
        push_float(&mut out, format, bits);
        out
    }

    #[test]
    fn doubles_are_spelled_as_llvm_spells_them() {
        let cases = [(0.0, "0.000000e+00"), (-0.1, "-1.000000e-01"), (1e100, "1.000000e+100")];
        for (value, want) in cases.into_iter().chain([(1e-6, "0x3EB0C6F7A0B5ED8D"), (1234567.0, "0x4132D68700000000")])
        {
            assert_eq!(text(FloatKind::Double, f64::to_bits(value).into()), want.as_bytes());
        }
    }

    #[test]
    fn only_exact_values_are_narrowed() {
        assert_eq!(parse_float(b"0.1", FloatKind::Float), None);
        assert_eq!(parse_float(b"65536.0", FloatKind::Half), None);
        assert_eq!(parse_float(b"65504.0", FloatKind::Half), Some(0x7BFF));
        assert_eq!(parse_float(b"0x3E70000000000000", FloatKind::Half), Some(1));
    }

    proptest! {
        #[test]
        fn any_bits_read_back(bits: u128) {
            use FloatKind::*;
            for (format, width) in [(Half, 16), (BFloat, 16), (Float, 32), (Double, 64), (X86Fp80, 80), (Fp128, 128)] {
                let bits = bits >> (128 - width);
                prop_assert_eq!(parse_float(&text(format, bits), format), Some(bits));
            }
        }
    }
}
