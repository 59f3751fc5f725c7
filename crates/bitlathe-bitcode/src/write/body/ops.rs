//! The numbers that stand for an operation and its flags in a record.

use bitlathe_ir::{Flags, Misfit, Op};

use crate::error::Result;
use crate::fields::{CASTS, FLOAT_PREDICATES, INT_PREDICATES, encode_binary, encode_flags};
use crate::write::context::WriteContext;

/// The fields of a record that follow from its operation alone.
#[derive(Clone, Copy, Default)]
pub(super) struct EncodedOp {
    /// The number of a binary operation, a cast or a predicate.
    pub(super) variant: u16,
    pub(super) flags: u16,
}

impl EncodedOp {
    /// Refuses an operation that the module's release does not have.
    pub(super) fn of(context: &WriteContext<'_>, op: &Op) -> Result<Self> {
        context.check_fit(|release| Misfit::of_op(op, release))?;
        let variant = match *op {
            Op::Binary(binary, _) => encode_binary(binary)?,
            Op::Cast(cast, _) => CASTS.encode(cast)?,
            Op::ICmp(predicate, _) => INT_PREDICATES.encode(predicate)?,
            Op::FCmp(predicate, _) => FLOAT_PREDICATES.encode(predicate)?,
            _ => 0,
        };
        Ok(Self { variant: variant as u16, flags: encode_flags(op, context.forms.split_fast_math)? as u16 })
    }
}

/// The operations that were encoded last. A module has few different ones, and asking the tables of releases about each
/// instruction would take a sixth of the time of writing it (`tools/speed warm`).
pub(super) struct OpEncodings([(u32, EncodedOp); 128]);

impl OpEncodings {
    pub(super) fn new() -> Self {
        Self([Default::default(); 128])
    }

    /// The encoding of `op`. The code of its record, `variant` and `flags` must tell it from all other operations.
    #[inline(always)]
    pub(super) fn get(
        &mut self,
        context: &WriteContext<'_>,
        op: &Op,
        (code, variant, flags): (u32, u8, Flags),
    ) -> Result<EncodedOp> {
        let key = code << 24 | u32::from(variant) << 16 | flags.to_bits() as u32;
        let entry = &mut self.0[(key.wrapping_mul(0x9e37_79b1) >> 25) as usize];
        if entry.0 != key {
            *entry = (key, EncodedOp::of(context, op)?);
        }
        Ok(entry.1)
    }
}
