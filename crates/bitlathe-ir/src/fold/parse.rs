//! Numbers as a user writes them.

use num_bigint::{BigInt, BigUint};
use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float, Status};

use super::float::{FloatMode, Real};
use super::integer::{Integer, width_of};
use crate::{Module, TypeId, Value};

/// The constant of integer or floating-point type `ty` that `text` stands for, if it fits.
///
/// An integer is decimal, or hexadecimal after `0x`, and may fit as either a signed or an unsigned number. `true` and
/// `false` are 1 and 0. A floating-point number is written as in C, or as `inf`, and is rounded to the nearest. It does
/// not fit if that would make it infinite or zero. NaNs are refused, as text does not say which one is meant.
///
/// ```
/// use bitlathe_ir::{Dialect, Module, TypeId, fold::parse_number};
///
/// let mut module = Module::new(Dialect::default());
/// assert_eq!(parse_number(&mut module, TypeId::I8, "-1"), Some(module.int(TypeId::I8, 255)));
/// assert_eq!(parse_number(&mut module, TypeId::I8, "256"), None);
/// assert_eq!(parse_number(&mut module, TypeId::HALF, "1e6"), None);
/// assert_eq!(parse_number(&mut module, TypeId::HALF, "1e"), None);
/// ```
pub fn parse_number(module: &mut Module, ty: TypeId, text: &str) -> Option<Value> {
    let Some(kind) = module.float_kind(ty) else {
        let (bits, number) = (width_of(module, ty)?, parse_integer(text)?);
        return [false, true]
            .into_iter()
            .find_map(|signed| Integer::exact(bits, signed, &number))?
            .to_constant(module, ty);
    };
    // APFloat reads an exponent without digits as 0, where C does not.
    if text.ends_with(['e', 'E', '+', '-']) {
        return None;
    }
    let mut parsed = Status::OK.and(Quad::NAN);
    let bits = Real::computed(kind, FloatMode::default(), |round| {
        parsed = Quad::from_str_r(text, round).unwrap_or(parsed);
        parsed
    });
    let constant = bits?.to_constant(module, ty)?;
    let rounded = Real::of(module, constant, FloatMode::default())?.value();
    let is_exact = parsed.status == Status::OK && rounded == parsed.value;
    (is_exact || rounded.is_finite_non_zero()).then_some(constant)
}

fn parse_integer(text: &str) -> Option<BigInt> {
    if let Ok(truth) = text.parse::<bool>() {
        return Some(truth.into());
    }
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (digits, radix) = unsigned.strip_prefix("0x").map_or((unsigned, 10), |digits| (digits, 16));
    let is_plain = digits.chars().all(|digit| digit.is_digit(radix));
    let magnitude = BigInt::from(BigUint::parse_bytes(digits.as_bytes(), radix).filter(|_| is_plain)?);
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}
