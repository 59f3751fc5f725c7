//! The encodings of floating-point numbers, and the ways between a number and its bits.

use bitlathe_ir::{CastOp, Const, FloatKind, TypeId, Value};

use super::emitter::Emitter;

/// A floating-point type, scalar or vector, with the layout of its bits.
#[derive(Clone, Copy)]
pub(super) struct FloatEncoding {
    pub(super) ty: TypeId,
    /// The integer type of the same shape and width.
    pub(super) int_ty: TypeId,
    pub(super) bits: u32,
    /// The position of the exponent's lowest bit.
    pub(super) exponent_shift: u32,
    /// The leading one of a normal number, if it is stored. Only `x86_fp80` stores it.
    pub(super) integer_bit: u128,
}

impl FloatEncoding {
    /// A `ppc_fp128` is the sum of two numbers, and has no such layout.
    pub(super) fn of(emit: &mut Emitter<'_, '_>, value: Value) -> Option<Self> {
        let ty = emit.type_of(value);
        let kind = emit.module().float_kind(emit.module().scalar_type(ty))?;
        let (exponent_shift, integer_bit) = match kind {
            FloatKind::BFloat => (7, 0),
            FloatKind::Half => (10, 0),
            FloatKind::Float => (23, 0),
            FloatKind::Double => (52, 0),
            FloatKind::X86Fp80 => (64, 1 << 63),
            FloatKind::Fp128 => (112, 0),
            _ => return None,
        };
        Some(Self { ty, int_ty: emit.ints_like(ty, kind.bits()), bits: kind.bits(), exponent_shift, integer_bit })
    }

    pub(super) fn sign(self) -> u128 {
        1 << (self.bits - 1)
    }

    /// What is added to an exponent to store it. This is also the greatest exponent of a finite number.
    pub(super) fn bias(self) -> i64 {
        (1 << (self.bits - self.exponent_shift - 2)) - 1
    }

    /// The bits of `2^exponent`, which must not be denormal. Too large an exponent gives infinity.
    pub(super) fn power_of_two(self, exponent: i64) -> u128 {
        ((exponent.min(self.bias() + 1) + self.bias()) as u128) << self.exponent_shift | self.integer_bit
    }

    pub(super) fn infinity(self) -> u128 {
        self.power_of_two(self.bias() + 1)
    }

    pub(super) fn least_normal(self) -> u128 {
        self.power_of_two(1 - self.bias())
    }

    pub(super) fn least_quiet_nan(self) -> u128 {
        self.infinity() | 1 << (self.exponent_shift - 1 - u32::from(self.integer_bit != 0))
    }

    /// The floating-point constant with these bits.
    pub(super) fn real(self, emit: &mut Emitter<'_, '_>, bits: u128) -> Value {
        emit.splat(self.ty, Const::Float([bits as u64, (bits >> 64) as u64]))
    }

    /// The integer constant with these bits.
    pub(super) fn int(self, emit: &mut Emitter<'_, '_>, bits: u128) -> Value {
        emit.bit_pattern(self.int_ty, |bit| bits >> bit & 1 == 1)
    }

    pub(super) fn bits_of(self, emit: &mut Emitter<'_, '_>, value: Value) -> Value {
        emit.cast(CastOp::BitCast, value, self.int_ty)
    }

    /// The bits of a number that are also in `mask`.
    pub(super) fn masked(self, emit: &mut Emitter<'_, '_>, value: Value, mask: u128) -> Value {
        let (bits, mask) = (self.bits_of(emit, value), self.int(emit, mask));
        emit.and(bits, mask)
    }

    /// The bits of a number without its sign. As unsigned integers, they are in the order of the magnitudes.
    pub(super) fn magnitude(self, emit: &mut Emitter<'_, '_>, value: Value) -> Value {
        self.masked(emit, value, self.sign() - 1)
    }

    pub(super) fn real_of(self, emit: &mut Emitter<'_, '_>, bits: Value) -> Value {
        emit.cast(CastOp::BitCast, bits, self.ty)
    }

    /// The number with the bits `magnitude` and the sign of `signed`.
    pub(super) fn with_sign_of(self, emit: &mut Emitter<'_, '_>, magnitude: Value, signed: Value) -> Value {
        let sign = self.masked(emit, signed, self.sign());
        let bits = emit.or(magnitude, sign);
        self.real_of(emit, bits)
    }
}
