//! Floating-point numbers of every format, computed in software.
//!
//! `fp128` holds each value of the other formats exactly, so all arithmetic is done in `fp128` and then rounded to the
//! format of the result. Rounding twice to the nearest could give a wrong last bit. The first rounding is therefore
//! "to odd": it truncates, and sets the last bit if anything was lost. That is known to make the second one correct.

use core::cmp::Ordering;

use num_bigint::{BigInt, Sign};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};

use super::integer::Integer;
use crate::{BinOp, FloatKind, FloatPredicate, Module, Value};

/// Evaluates `$body` with `$format` as the software type of a format.
///
/// `ppc_fp128` is the sum of two doubles, and how it rounds is up to the target's library. It is folded only where the
/// operands and the exact result are each a single double.
macro_rules! with_format {
    ($kind:expr, $format:ident => $body:expr) => {
        with_format!($kind, $format => $body; Half => Half, BFloat => BFloat, Float => Single, Double => Double,
            X86Fp80 => X87DoubleExtended, Fp128 => Quad, PpcFp128 => Double)
    };
    ($kind:expr, $format:ident => $body:expr; $($variant:ident => $software:ty),*) => {
        match $kind {
            $(FloatKind::$variant => {
                type $format = $software;
                $body
            })*
        }
    };
}

/// What a function says about how its floating-point instructions behave.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FloatMode {
    /// `strictfp`: the rounding mode is unknown, and exceptions can be observed.
    pub(super) strict: bool,
    /// Denormal inputs or results may be taken for zero.
    pub(super) may_flush: bool,
}

/// A floating-point number. A NaN keeps neither its sign nor its payload.
#[derive(Clone, Copy, Debug)]
pub(super) struct Real {
    kind: FloatKind,
    value: Quad,
    mode: FloatMode,
}

impl Real {
    /// Reads a scalar constant as an input of arithmetic, unless `mode` means that the target might use another value,
    /// as by flushing it to zero.
    pub(super) fn of(module: &Module, value: Value, mode: FloatMode) -> Option<Self> {
        let kind = module.float_kind(module.const_type(value.as_const()?))?;
        let mut bits = u128::try_from(Integer::bits_of(module, value)?.unsigned()).ok()?;
        if kind == FloatKind::PpcFp128 {
            // The second double may be a zero of either sign.
            bits &= u128::MAX >> 1;
        }
        let value: Quad = with_format!(kind, F => {
            let number = F::from_bits(bits & u128::MAX >> (128 - F::BITS));
            // This refuses a second double, and the redundant encodings of x86_fp80, on which processors disagree.
            (number.to_bits() == bits).then(|| number.convert(&mut false).value)?
        });
        let real = Self { kind, value, mode };
        let is_in_doubt = mode.strict || (mode.may_flush && real.is_denormal());
        (!is_in_doubt).then_some(real)
    }

    /// Rounds to `kind` what `compute` yields when it is given the rounding for `fp128`.
    ///
    /// There is no result for a NaN, because targets differ in its sign and payload.
    pub(super) fn computed(
        kind: FloatKind,
        mode: FloatMode,
        compute: impl FnOnce(Round) -> StatusAnd<Quad>,
    ) -> Option<Integer> {
        let is_final = kind == FloatKind::Fp128;
        let StatusAnd { status, mut value } =
            compute(if is_final { Round::NearestTiesToEven } else { Round::TowardZero });
        if !is_final && status.contains(Status::INEXACT) {
            value = Quad::from_bits(value.to_bits() | 1);
        }
        let is_tiny = status.contains(Status::UNDERFLOW) || Self { kind, value, mode }.is_denormal();
        if value.is_nan() || mode.strict || (mode.may_flush && is_tiny) {
            return None;
        }
        let rounded = with_format!(kind, F => FloatConvert::<F>::convert(value, &mut false).map(F::to_bits));
        let is_certain = kind != FloatKind::PpcFp128 || rounded.status == Status::OK;
        is_certain.then(|| Integer::wrapping(kind.bits(), rounded.value))
    }

    /// `number * 2^exponent`, rounded to `kind`. The exponent must not make the result denormal in `fp128`.
    pub(super) fn from_integer(kind: FloatKind, mode: FloatMode, number: &BigInt, exponent: i32) -> Option<Integer> {
        // Of the bits beyond the first 128, rounding only needs to know whether any is set.
        let dropped = number.bits().saturating_sub(128);
        let any_dropped = number.trailing_zeros().is_some_and(|zeros| zeros < dropped);
        let leading = u128::try_from(number.magnitude() >> dropped).ok()? | u128::from(any_dropped);
        let exponent = exponent.checked_add(dropped.try_into().ok()?)?;
        Self::computed(kind, mode, |round| {
            let magnitude = Quad::from_u128_r(leading, round).map(|value| value.scalbn_r(exponent, round));
            magnitude.map(|value| if number.sign() == Sign::Minus { -value } else { value })
        })
    }

    pub(super) fn value(self) -> Quad {
        self.value
    }

    pub(super) fn is_denormal(self) -> bool {
        self.value.is_finite_non_zero() && self.value.ilogb() < with_format!(self.kind, F => F::MIN_EXP)
    }

    /// Rounds to this number's format what `compute` yields.
    pub(super) fn apply(self, compute: impl FnOnce(Quad, Round) -> StatusAnd<Quad>) -> Option<Integer> {
        Self::computed(self.kind, self.mode, |round| compute(self.value, round))
    }

    /// The result of `fpext` or `fptrunc`.
    pub(super) fn convert(self, kind: FloatKind) -> Option<Integer> {
        Self::computed(kind, self.mode, |_| Status::OK.and(self.value))
    }

    pub(super) fn binary(self, op: BinOp, right: Self) -> Option<Integer> {
        let operation: fn(Quad, Quad, Round) -> StatusAnd<Quad> = match op {
            BinOp::FAdd => Quad::add_r,
            BinOp::FSub => Quad::sub_r,
            BinOp::FMul => Quad::mul_r,
            BinOp::FDiv => Quad::div_r,
            BinOp::FRem => |left, right, _| left.c_fmod(right),
            _ => return None,
        };
        self.apply(|left, round| operation(left, right.value, round))
    }

    pub(super) fn compare(self, predicate: FloatPredicate, right: Self) -> bool {
        use FloatPredicate::*;
        match self.value.partial_cmp(&right.value) {
            None => matches!(predicate, Uno | Ueq | Ugt | Uge | Ult | Ule | Une | True),
            Some(Ordering::Less) => matches!(predicate, Olt | Ole | One | Ord | Ult | Ule | Une | True),
            Some(Ordering::Equal) => matches!(predicate, Oeq | Oge | Ole | Ord | Ueq | Uge | Ule | True),
            Some(Ordering::Greater) => matches!(predicate, Ogt | Oge | One | Ord | Ugt | Uge | Une | True),
        }
    }

    /// Whether `self * other` is a number of this format that no mode would round or flush.
    pub(super) fn has_exact_product(self, other: Self) -> bool {
        let StatusAnd { status, value } = self.value * other.value;
        let narrowed = with_format!(self.kind, F => FloatConvert::<F>::convert(value, &mut false).status);
        status | narrowed == Status::OK && !Self { value, ..self }.is_denormal()
    }

    /// `self * 2^exponent`, unless `fp128` cannot hold that exactly.
    pub(super) fn scale(self, exponent: i32) -> Option<Integer> {
        let scaled = self.value.scalbn(exponent);
        let is_exact = scaled.scalbn(exponent.checked_neg()?).bitwise_eq(self.value);
        self.apply(|_, _| Status::OK.and(scaled)).filter(|_| is_exact)
    }

    /// The magnitude of a finite number as `integer * 2^exponent`.
    fn split(self) -> Option<(BigInt, i32)> {
        let mut exponent = 0;
        let fraction = Some(self.value).filter(|value| value.is_finite())?.abs().frexp(&mut exponent);
        Some((fraction.scalbn(120).to_u128(128).value.into(), exponent - 120))
    }

    /// A finite number without its fraction.
    pub(super) fn truncate(self) -> Option<BigInt> {
        let (integer, exponent) = self.split()?;
        let magnitude = if exponent < 0 { integer >> -exponent } else { integer << exponent };
        Some(if self.value.is_negative() { -magnitude } else { magnitude })
    }

    pub(super) fn square_root(self) -> Option<Integer> {
        if self.value.is_zero() || self.value.is_pos_infinity() {
            return self.convert(self.kind);
        }
        let (integer, exponent) = self.split().filter(|_| !self.value.is_negative())?;
        // The shift makes the exponent even, and gives the integer root more bits than any format has.
        let shift = 128 + (exponent & 1);
        let square: BigInt = integer << shift;
        let root = square.sqrt();
        let is_inexact = &root * &root != square;
        Self::from_integer(self.kind, self.mode, &(root | BigInt::from(is_inexact)), (exponent - shift) / 2)
    }
}

/// Whether the bits of a floating-point number have the sign set.
pub(super) fn has_sign(kind: FloatKind, bits: &Integer) -> bool {
    bits.unsigned().bit(if kind == FloatKind::PpcFp128 { 63 } else { u64::from(kind.bits()) - 1 })
}

/// The bits of a floating-point number with the opposite sign. This is exact for a NaN too.
pub(super) fn negate(kind: FloatKind, bits: &Integer) -> Integer {
    let signs: u128 = if kind == FloatKind::PpcFp128 { 1 << 127 | 1 << 63 } else { 1 << (kind.bits() - 1) };
    Integer::wrapping(kind.bits(), bits.unsigned() ^ BigInt::from(signs))
}
