//! Integers of any width, with the arithmetic of LLVM's instructions.

use core::cmp::Ordering;

use num_bigint::{BigInt, BigUint, Sign};

use crate::{BinOp, CastOp, Const, IntPredicate, Module, TypeId, Value};

/// The widest value that is folded. A few bytes of input can ask for a result of a megabyte, or for its quotient.
pub(super) const MAX_BITS: u32 = 1 << 16;

/// A pattern of `bits` bits. As in LLVM, each operation decides whether it has a sign.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Integer {
    bits: u32,
    /// From 0 to `2^bits - 1`.
    unsigned: BigInt,
}

/// The width of an integer type that can be folded.
pub(super) fn width_of(module: &Module, ty: TypeId) -> Option<u32> {
    module.int_bits(ty).filter(|bits| (1..=MAX_BITS).contains(bits))
}

/// `2^exponent`
pub(super) fn power_of_two(exponent: u32) -> BigInt {
    BigInt::from(1) << exponent
}

impl Integer {
    /// The low `bits` bits of `number`, in two's complement.
    pub(super) fn wrapping(bits: u32, number: impl Into<BigInt>) -> Self {
        let number = number.into();
        let fits = number.sign() != Sign::Minus && number.bits() <= bits.into();
        Self { bits, unsigned: if fits { number } else { number & (power_of_two(bits) - 1) } }
    }

    /// The value of `bits` bits that is nearest to `number`.
    pub(super) fn saturating(bits: u32, signed: bool, number: BigInt) -> Self {
        let least = if signed { -power_of_two(bits - 1) } else { BigInt::ZERO };
        let greatest = &least + power_of_two(bits) - 1;
        Self::wrapping(bits, number.clamp(least, greatest))
    }

    /// `number` in `bits` bits, if it fits.
    pub(super) fn exact(bits: u32, signed: bool, number: &BigInt) -> Option<Self> {
        Some(Self::wrapping(bits, number.clone())).filter(|wrapped| wrapped.number(signed) == *number)
    }

    /// Reads a scalar integer constant.
    pub(super) fn of(module: &Module, value: Value) -> Option<Self> {
        let id = value.as_const()?;
        let bits = width_of(module, module.const_type(id))?;
        match module.constant(id) {
            Const::Int(number) => Some(Self::wrapping(bits, number)),
            Const::WideInt(words) => {
                let halves = module.words(words).iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
                Some(Self::wrapping(bits, BigUint::new(halves.collect())))
            }
            _ => None,
        }
    }

    /// Reads the bits of a scalar integer or floating-point constant.
    pub(super) fn bits_of(module: &Module, value: Value) -> Option<Self> {
        let Const::Float([low, high]) = module.as_constant(value)? else { return Self::of(module, value) };
        let kind = module.float_kind(module.type_of(value))?;
        Some(Self::wrapping(kind.bits(), u128::from(high) << 64 | u128::from(low)))
    }

    /// The constant of type `ty` with these bits, if `ty` is an integer or floating-point type of this width.
    pub(super) fn to_constant(&self, module: &mut Module, ty: TypeId) -> Option<Value> {
        let mut words = self.unsigned.iter_u64_digits();
        let contents = match (module.int_bits(ty), module.float_kind(ty)) {
            (Some(bits @ ..=64), _) if bits == self.bits => Const::Int(words.next().unwrap_or(0)),
            (Some(bits), _) if bits == self.bits => {
                Const::WideInt(module.intern_words(&self.unsigned.to_u64_digits().1))
            }
            (_, Some(kind)) if kind.bits() == self.bits => Const::Float([(); 2].map(|()| words.next().unwrap_or(0))),
            _ => return None,
        };
        Some(module.intern_const(ty, contents))
    }

    pub(super) fn bits(&self) -> u32 {
        self.bits
    }

    pub(super) fn unsigned(&self) -> &BigInt {
        &self.unsigned
    }

    pub(super) fn signed(&self) -> BigInt {
        if self.is_negative() { &self.unsigned - power_of_two(self.bits) } else { self.unsigned.clone() }
    }

    /// The number that the bits stand for, read with or without a sign.
    pub(super) fn number(&self, signed: bool) -> BigInt {
        if signed { self.signed() } else { self.unsigned.clone() }
    }

    pub(super) fn is_zero(&self) -> bool {
        self.unsigned.sign() == Sign::NoSign
    }

    pub(super) fn is_negative(&self) -> bool {
        self.unsigned.bits() == self.bits.into()
    }

    pub(super) fn count_ones(&self) -> u64 {
        self.unsigned.magnitude().count_ones()
    }

    /// The `bits` bits that start at bit `start`.
    pub(super) fn slice(&self, start: u32, bits: u32) -> Self {
        Self::wrapping(bits, &self.unsigned >> start)
    }

    /// The bits of `self` followed by those of `low`.
    pub(super) fn concatenate(&self, low: &Self) -> Self {
        Self { bits: self.bits + low.bits, unsigned: &self.unsigned << low.bits | &low.unsigned }
    }

    /// The result of an integer instruction. There is none for a division that is undefined, or a shift by too much.
    ///
    /// Flags such as `nsw` do not matter: where one is violated the result is poison, and any number may stand for that.
    pub(super) fn binary(&self, op: BinOp, right: &Self) -> Option<Self> {
        if self.bits != right.bits {
            return None;
        }
        let (a, b) = (&self.unsigned, &right.unsigned);
        let shift = || u32::try_from(b).ok().filter(|&shift| shift < self.bits);
        let result = match op {
            BinOp::Add => a + b,
            BinOp::Sub => a - b,
            BinOp::Mul => a * b,
            BinOp::UDiv | BinOp::URem | BinOp::SDiv | BinOp::SRem if right.is_zero() => return None,
            BinOp::UDiv => a / b,
            BinOp::URem => a % b,
            BinOp::SDiv | BinOp::SRem => {
                // The remainder is undefined too when the quotient overflows.
                let (a, b) = (self.signed(), right.signed());
                let quotient = Self::exact(self.bits, true, &(&a / &b))?;
                if op == BinOp::SDiv { quotient.unsigned } else { a % b }
            }
            BinOp::Shl => a << shift()?,
            BinOp::LShr => a >> shift()?,
            BinOp::AShr => self.signed() >> shift()?,
            BinOp::And => a & b,
            BinOp::Or => a | b,
            BinOp::Xor => a ^ b,
            BinOp::FAdd | BinOp::FSub | BinOp::FMul | BinOp::FDiv | BinOp::FRem => return None,
        };
        Some(Self::wrapping(self.bits, result))
    }

    /// The order of two integers of one width.
    pub(super) fn order(&self, signed: bool, right: &Self) -> Ordering {
        let by_sign = if signed { right.is_negative().cmp(&self.is_negative()) } else { Ordering::Equal };
        by_sign.then_with(|| self.unsigned.cmp(&right.unsigned))
    }

    pub(super) fn compare(&self, predicate: IntPredicate, right: &Self) -> bool {
        use IntPredicate::*;
        let order = self.order(matches!(predicate, Sgt | Sge | Slt | Sle), right);
        match predicate {
            Eq => order.is_eq(),
            Ne => order.is_ne(),
            Ugt | Sgt => order.is_gt(),
            Uge | Sge => order.is_ge(),
            Ult | Slt => order.is_lt(),
            Ule | Sle => order.is_le(),
        }
    }

    /// The result of `trunc`, `zext` or `sext`.
    pub(super) fn resize(&self, op: CastOp, bits: u32) -> Option<Self> {
        matches!(op, CastOp::Trunc | CastOp::ZExt | CastOp::SExt)
            .then(|| Self::wrapping(bits, self.number(op == CastOp::SExt)))
    }
}
