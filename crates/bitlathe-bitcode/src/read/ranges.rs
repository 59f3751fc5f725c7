//! Decoding integer ranges and wide integers.

use alloc::vec::Vec;

use bitlathe_ir::WordsId;

use super::decoder::Decoder;
use crate::error::Result;
use crate::fields::decode_signed;
use crate::raw_attrs::{RawRanges, take_bounds};
use crate::record::Operands;

/// Each word of a wide integer is spelled as a signed number.
pub(super) fn wide_words(words: &[u64]) -> impl Iterator<Item = u64> {
    words.iter().map(|&word| decode_signed(word) as u64)
}

impl Decoder<'_> {
    /// Interns ranges as `[width, (lower, upper)...]`, each bound in as many words as the width needs.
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
