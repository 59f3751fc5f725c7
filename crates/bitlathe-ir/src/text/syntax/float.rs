//! Floating-point constants, to and from text. They are handled as bits, so that NaN payloads survive.
//!
//! LLVM 23 changed the syntax, and still parses the old one:
//!
//! | Constant | Up to LLVM 22 | From LLVM 23 |
//! | --- | --- | --- |
//! | Six digits give it back | `1.500000e+00`, for `float` and `double` only | `1.500000e+00` |
//! | Infinity or NaN | As any other bits | `+inf`, `-qnan`, `+nan(0x12)`, `-snan(0x1)` |
//! | Any other `float` | `0x400921FB60000000`, the bits of the equal `double` | `f0x40490FDB` |
//! | Any other type | `0x`, a letter unless it is `double`, and the bits | `f0x` and the bits |

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::ppc::DoubleDouble;
use rustc_apfloat::{Float, Round, Status};

use super::integer::{MOST_DECIMAL_DIGITS, hex_word, push_hex};
use super::release::TextChange;
use crate::{FloatKind, Release};

const DOUBLE_FRACTION_BITS: u32 = 52;
const DOUBLE_FRACTION_MASK: u64 = (1 << DOUBLE_FRACTION_BITS) - 1;
const DOUBLE_TOP_EXPONENT: u64 = 0x7FF;

/// Calls a function that is generic over [`Float`] with the type that implements `$kind`.
macro_rules! with_format {
    ($kind:expr, $function:ident($($argument:expr),*)) => {
        match $kind {
            FloatKind::Half => $function::<Half>($($argument),*),
            FloatKind::BFloat => $function::<BFloat>($($argument),*),
            FloatKind::Float => $function::<Single>($($argument),*),
            FloatKind::Double => $function::<Double>($($argument),*),
            FloatKind::X86Fp80 => $function::<X87DoubleExtended>($($argument),*),
            FloatKind::Fp128 => $function::<Quad>($($argument),*),
            FloatKind::PpcFp128 => $function::<DoubleDouble>($($argument),*),
        }
    };
}

/// Appends a constant in the syntax of `release`.
pub(crate) fn push_float(out: &mut Vec<u8>, kind: FloatKind, bits: u128, release: Release) {
    if !TextChange::FloatLiterals.is_in(release) {
        return push_old_float(out, kind, bits);
    }
    let digits = kind.bits() as usize / 4;
    // No decimal has a second double that is not finite, and `rustc_apfloat` panics if that is a signalling NaN.
    let may_be_decimal = kind != FloatKind::PpcFp128 || f64::from_bits((bits >> 64) as u64).is_finite();
    let decimal = || may_be_decimal.then(|| with_format!(kind, exact_decimal(bits))).flatten();
    let text = Specials::of(kind).spelling(bits).or_else(decimal);
    out.extend(text.unwrap_or_else(|| format!("f0x{bits:0digits$X}")).bytes());
}

fn push_old_float(out: &mut Vec<u8>, kind: FloatKind, bits: u128) {
    let (low, high) = (bits as u64, (bits >> 64) as u64);
    let (letter, parts) = match kind {
        FloatKind::Float => return push_old_double(out, widen(low as u32)),
        FloatKind::Double => return push_old_double(out, low),
        FloatKind::Half => (b'H', [(low, 4), (0, 0)]),
        FloatKind::BFloat => (b'R', [(low, 4), (0, 0)]),
        FloatKind::X86Fp80 => (b'K', [(high, 4), (low, 16)]),
        FloatKind::Fp128 => (b'L', [(low, 16), (high, 16)]),
        FloatKind::PpcFp128 => (b'M', [(low, 16), (high, 16)]),
    };
    out.extend_from_slice(&[b'0', b'x', letter]);
    parts.into_iter().for_each(|(value, digits)| push_hex(out, value, digits));
}

fn push_old_double(out: &mut Vec<u8>, bits: u64) {
    // Most constants of a math library have no short decimal, and `core` tells so much faster than `exact_decimal`.
    let may_be_short = format!("{:.6e}", f64::from_bits(bits)).parse().map(f64::to_bits) == Ok(bits);
    let decimal = may_be_short.then(|| exact_decimal::<Double>(bits.into())).flatten();
    out.extend(decimal.unwrap_or_else(|| format!("0x{bits:X}")).bytes());
}

/// The double with the value of a float. A cast would make a signalling NaN quiet.
fn widen(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    if !value.is_nan() {
        return f64::from(value).to_bits();
    }
    u64::from(bits >> 31) << 63 | DOUBLE_TOP_EXPONENT << DOUBLE_FRACTION_BITS | u64::from(bits & 0x7F_FFFF) << 29
}

/// The number with six significant digits, if those read back as the same bits.
///
/// The digits must be the ones that LLVM arrives at, which are not always the nearest: it turns 1e-6 into 9.99999e-7,
/// and so prints the bits. `rustc_apfloat` formats as LLVM does, where `core` rounds correctly.
fn exact_decimal<F: Float>(bits: u128) -> Option<String> {
    let value = Some(F::from_bits(bits)).filter(|value| value.is_finite())?;
    // A width of 0 asks for an exponent, and `#` keeps the trailing zeros.
    let text = format!("{value:#width$.6}", width = 0);
    (F::from_str_r(&text, Round::NearestTiesToEven).ok()?.value.to_bits() == bits).then_some(text)
}

/// Where a format keeps the parts of an infinity or a NaN.
struct Specials {
    /// The bits of positive infinity.
    infinity: u128,
    sign: u128,
    /// The bit that makes a NaN quiet. The payload is the bits below it.
    quiet: u128,
}

impl Specials {
    fn of(kind: FloatKind) -> Self {
        let (width, fraction_bits) = match kind {
            FloatKind::Half => (16, 10),
            FloatKind::BFloat => (16, 7),
            FloatKind::Float => (32, 23),
            // A special `ppc_fp128` is a special double, with a zero as its second double.
            FloatKind::Double | FloatKind::PpcFp128 => (64, DOUBLE_FRACTION_BITS),
            FloatKind::X86Fp80 => (80, 63),
            FloatKind::Fp128 => (128, 112),
        };
        let sign = 1 << (width - 1);
        Self { infinity: sign - (1 << fraction_bits), sign, quiet: 1 << (fraction_bits - 1) }
    }

    /// The text of an infinity or a NaN. There is none for other numbers, or for the malformed encodings of `x86_fp80`.
    fn spelling(&self, bits: u128) -> Option<String> {
        let fraction = bits & (2 * self.quiet - 1);
        if bits & !self.sign & !fraction != self.infinity {
            return None;
        }
        let sign = if bits & self.sign == 0 { '+' } else { '-' };
        Some(match (fraction & self.quiet != 0, fraction & !self.quiet) {
            (false, 0) => format!("{sign}inf"),
            (true, 0) => format!("{sign}qnan"),
            (true, payload) => format!("{sign}nan(0x{payload:X})"),
            (false, payload) => format!("{sign}snan(0x{payload:X})"),
        })
    }

    fn parse(&self, text: &str) -> Option<u128> {
        let (sign, word) = text.split_at_checked(1)?;
        let payload = |prefix| {
            let digits = word.strip_prefix(prefix)?.strip_suffix(')')?;
            Some(u128::from_str_radix(digits, 16).ok()? & (self.quiet - 1))
        };
        let fraction = match (word, payload("nan(0x"), payload("snan(0x")) {
            ("inf", ..) => 0,
            ("qnan", ..) => self.quiet,
            (_, Some(payload), _) => self.quiet | payload,
            // A signalling NaN without a payload would be an infinity, so LLVM gives it one bit.
            (.., Some(0)) => self.quiet >> 1,
            (.., payload) => payload?,
        };
        Some(if sign == "-" { self.sign } else { 0 } | self.infinity | fraction)
    }
}

/// The bits of a literal in the syntax of `release`, or `None` if it is malformed or the type cannot hold it.
pub(crate) fn parse_float(text: &[u8], kind: FloatKind, release: Release) -> Option<u128> {
    let text = str::from_utf8(text).ok().filter(|text| text.len() <= MOST_DECIMAL_DIGITS)?;
    if !TextChange::FloatLiterals.is_in(release) || (text.starts_with("0x") && !text.contains('.')) {
        return parse_old_float(text, kind);
    }
    match text.strip_prefix("f0x") {
        Some(digits) => u128::from_str_radix(digits, 16).ok().filter(|_| 4 * digits.len() == kind.bits() as usize),
        None if text.contains('.') => with_format!(kind, rounded(text)),
        None => Specials::of(kind).parse(text),
    }
}

/// The value nearest to a decimal or hexadecimal number, unless that is infinity, or is zero and the number is not.
fn rounded<F: Float>(text: &str) -> Option<u128> {
    let parsed = F::from_str_r(text, Round::NearestTiesToEven).ok()?;
    let is_lost = parsed.status.contains(Status::OVERFLOW) || (parsed.status != Status::OK && parsed.value.is_zero());
    (!is_lost).then(|| parsed.value.to_bits())
}

/// In the old syntax, a literal without a letter is a double, and a narrower type must hold that double exactly.
fn parse_old_float(text: &str, kind: FloatKind) -> Option<u128> {
    let pair = |digits: &[u8], split: usize| {
        let (first, second) = digits.split_at_checked(split).unwrap_or((&[], digits));
        Some((u128::from(hex_word(first)?), u128::from(hex_word(second)?)))
    };
    let double = match (text.as_bytes().strip_prefix(b"0x"), kind) {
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
        _ => text.parse::<f64>().ok().filter(|_| text.contains('.'))?.to_bits(),
    };
    match kind {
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
        let dropped = DOUBLE_FRACTION_BITS - fraction_bits;
        let payload = (bits & DOUBLE_FRACTION_MASK) >> dropped;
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

/// A finite double, without its sign, as an odd number (or zero) times a power of two.
fn decompose(bits: u64) -> (u64, i32) {
    let (field, fraction) = ((bits >> DOUBLE_FRACTION_BITS & DOUBLE_TOP_EXPONENT) as i32, bits & DOUBLE_FRACTION_MASK);
    let significand = if field == 0 { fraction } else { fraction | 1 << DOUBLE_FRACTION_BITS };
    if significand == 0 {
        return (0, 0);
    }
    let zeros = significand.trailing_zeros();
    (significand >> zeros, field.max(1) - 1075 + zeros as i32)
}

#[cfg(test)]
mod tests {
    use FloatKind::*;
    use proptest::prelude::*;

    use super::{FloatKind, Release, String, Vec, parse_float, push_float};

    const OLD: Release = Release::major(22);
    const NEW: Release = Release::major(23);

    fn text(kind: FloatKind, bits: u128, release: Release) -> String {
        let mut out = Vec::new();
        push_float(&mut out, kind, bits, release);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn doubles_are_spelled_as_llvm_22_spells_them() {
        let cases = [(0.0, "0.000000e+00"), (-0.1, "-1.000000e-01"), (1e100, "1.000000e+100")];
        for (value, want) in cases.into_iter().chain([(1e-6, "0x3EB0C6F7A0B5ED8D"), (1234567.0, "0x4132D68700000000")])
        {
            assert_eq!(text(Double, f64::to_bits(value).into(), OLD), want);
        }
    }

    #[test]
    fn llvm_22_narrows_only_exact_values() {
        assert_eq!(parse_float(b"0.1", Float, OLD), None);
        assert_eq!(parse_float(b"+inf", Double, OLD), None);
        assert_eq!(parse_float(b"65536.0", Half, OLD), None);
        assert_eq!(parse_float(b"65504.0", Half, OLD), Some(0x7BFF));
        assert_eq!(parse_float(b"0x3E70000000000000", Half, OLD), Some(1));
    }

    /// Each result is what llvm-as and llvm-dis 23 made of the literal.
    #[test]
    fn literals_come_back_as_from_llvm_23() {
        for (kind, written, printed) in [
            (Half, "0.1", Some("9.997550e-02")),
            (BFloat, "0.1", Some("1.000980e-01")),
            (Float, "1.0e-40", Some("9.999940e-41")),
            (Float, "1.0e-6", Some("f0x358637BD")),
            (Float, "-0x1.8p-1", Some("-7.500000e-01")),
            (Float, "+nan(0x400000)", Some("+qnan")),
            (Float, "+snan(0x0)", Some("+snan(0x200000)")),
            (X86Fp80, "+nan(0x5)", Some("+nan(0x5)")),
            (Fp128, "1.0e4000", Some("1.000000e+4000")),
            (PpcFp128, "0.1", Some("f0xBC5999999999999A3FB999999999999A")),
            (PpcFp128, "-inf", Some("-inf")),
            (PpcFp128, "f0x7FF00000000000013FF0000000000000", Some("f0x7FF00000000000013FF0000000000000")),
            (Half, "65520.0", None),
            (Float, "1.0e-50", None),
            (Float, "0x3FB999999999999A", None),
            (Double, "f0x3F800000", None),
        ] {
            let got = parse_float(written.as_bytes(), kind, NEW).map(|bits| text(kind, bits, NEW));
            assert_eq!(got.as_deref(), printed, "{kind} {written}");
        }
    }

    proptest! {
        #[test]
        fn any_bits_read_back(bits: u128, special: bool) {
            for (&kind, release) in FloatKind::ALL.iter().flat_map(|kind| [(kind, OLD), (kind, NEW)]) {
                let bits = (bits | if special { 0x7FFF << 112 } else { 0 }) >> (128 - kind.bits());
                prop_assert_eq!(parse_float(text(kind, bits, release).as_bytes(), kind, release), Some(bits));
            }
        }
    }
}
