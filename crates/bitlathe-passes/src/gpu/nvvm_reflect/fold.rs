//! Integer operations on numbers of 1 to 64 bits, held zero-extended.

use bitlathe_ir::{BinOp, CastOp, IntPredicate};

/// An integer and its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Int {
    pub(super) value: u64,
    bits: u32,
}

impl Int {
    /// `value` cut to `bits`, unless that is more than 64.
    pub(super) fn new(value: u64, bits: u32) -> Option<Self> {
        (1..=64).contains(&bits).then(|| Self { value: value & (u64::MAX >> (64 - bits)), bits })
    }

    fn signed(self) -> i64 {
        (self.value << (64 - self.bits)) as i64 >> (64 - self.bits)
    }

    /// The result of `op` where this operand alone decides it.
    pub(super) fn absorbs(self, op: BinOp) -> Option<u64> {
        let decides = match op {
            BinOp::And | BinOp::Mul => self.value == 0,
            BinOp::Or => self.signed() == -1,
            _ => false,
        };
        decides.then_some(self.value)
    }

    /// The result, not yet cut to its width. There is none for a division by zero or too long a shift.
    pub(super) fn binary(self, op: BinOp, right: Self) -> Option<u64> {
        let (a, b) = (self.value, right.value);
        let shift = Some(b).filter(|&shift| shift < u64::from(self.bits));
        Some(match op {
            BinOp::Add => a.wrapping_add(b),
            BinOp::Sub => a.wrapping_sub(b),
            BinOp::Mul => a.wrapping_mul(b),
            BinOp::UDiv => a.checked_div(b)?,
            BinOp::URem => a.checked_rem(b)?,
            BinOp::SDiv => self.signed().checked_div(right.signed())? as u64,
            BinOp::SRem => self.signed().checked_rem(right.signed())? as u64,
            BinOp::Shl => a << shift?,
            BinOp::LShr => a >> shift?,
            BinOp::AShr => (self.signed() >> shift?) as u64,
            BinOp::And => a & b,
            BinOp::Or => a | b,
            BinOp::Xor => a ^ b,
            _ => return None,
        })
    }

    pub(super) fn compare(self, predicate: IntPredicate, right: Self) -> Option<u64> {
        let (unsigned, signed) = (self.value.cmp(&right.value), self.signed().cmp(&right.signed()));
        Some(u64::from(match predicate {
            IntPredicate::Eq => unsigned.is_eq(),
            IntPredicate::Ne => unsigned.is_ne(),
            IntPredicate::Ugt => unsigned.is_gt(),
            IntPredicate::Uge => unsigned.is_ge(),
            IntPredicate::Ult => unsigned.is_lt(),
            IntPredicate::Ule => unsigned.is_le(),
            IntPredicate::Sgt => signed.is_gt(),
            IntPredicate::Sge => signed.is_ge(),
            IntPredicate::Slt => signed.is_lt(),
            IntPredicate::Sle => signed.is_le(),
            _ => return None,
        }))
    }

    /// The result, not yet cut to its width.
    pub(super) fn cast(self, op: CastOp) -> Option<u64> {
        match op {
            CastOp::Trunc | CastOp::ZExt => Some(self.value),
            CastOp::SExt => Some(self.signed() as u64),
            _ => None,
        }
    }
}
