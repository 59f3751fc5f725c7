//! Decoding integer ranges and wide integers.

use alloc::vec::Vec;

use bitlathe_ir::{Type, WordsId};

use super::Decoder;
use crate::error::{Result, ensure};
use crate::fields::decode_signed;
use crate::record::Operands;

/// Each word of a wide integer is spelled as a signed number.
pub(super) fn wide_words(words: &[u64]) -> impl Iterator<Item = u64> {
    words.iter().map(|&word| decode_signed(word) as u64)
}

/// Ranges as a record spells them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RawRanges<'a> {
    bits: u64,
    count: u64,
    words: &'a [u64],
}

impl<'a> RawRanges<'a> {
    /// Takes `[width, range...]`.
    pub(super) fn take(operands: &mut Operands<'a>, count: u64) -> Result<Self> {
        let bits = operands.next()?;
        ensure!((1..=Type::MAX_INT_BITS.into()).contains(&bits), Malformed, "a range has {bits} bits");
        let start = operands.0;
        for _ in 0..count {
            take_bounds(operands, bits)?;
        }
        Ok(Self { bits, count, words: &start[..start.len() - operands.len()] })
    }
}

/// `[lower, upper]`; above 64 bits, `[both lengths in one word, lower..., upper...]`.
fn take_bounds<'a>(operands: &mut Operands<'a>, bits: u64) -> Result<[&'a [u64]; 2]> {
    let lengths = if bits > 64 { operands.next()? } else { 1 << 32 | 1 };
    Ok([operands.take(lengths & u64::from(u32::MAX))?, operands.take(lengths >> 32)?])
}

impl Decoder<'_> {
    pub(super) fn ranges(&mut self, raw: RawRanges<'_>) -> Result<WordsId> {
        let len = raw.bits.div_ceil(64);
        self.budget.spend(2 * raw.count, 8 * len)?;
        let (mut operands, mut words) = (Operands(raw.words), Vec::from([raw.bits]));
        for _ in 0..raw.count {
            for bound in take_bounds(&mut operands, raw.bits)? {
                words.extend(wide_words(bound).chain(core::iter::repeat(0)).take(len as usize));
                let top = words.len() - 1;
                words[top] &= u64::MAX >> (raw.bits.wrapping_neg() % 64);
            }
        }
        Ok(self.module.intern_words(&words))
    }
}
