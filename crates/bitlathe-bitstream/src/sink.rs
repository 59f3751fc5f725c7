//! Appending numbers to bytes, lowest bit first.

use alloc::vec::Vec;

use crate::{Encoding, vbr6};

/// The bits that have not reached the bytes yet: fewer than 64.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pending {
    word: u64,
    width: u32,
}

/// Writes numbers. It holds the pending bits by value, so that they stay in registers for a whole record.
pub(crate) struct Sink<'a> {
    pub(crate) bytes: &'a mut Vec<u8>,
    pub(crate) pending: Pending,
}

impl Sink<'_> {
    /// A number that fits `width` bits, fewer than 64.
    #[inline(always)]
    pub(crate) fn put(&mut self, value: u64, width: u32) {
        debug_assert!(value >> width == 0);
        let Pending { word, width: before } = self.pending;
        self.pending = Pending { word: word | value << before, width: before + width };
        if self.pending.width >= 64 {
            self.bytes.extend_from_slice(&self.pending.word.to_le_bytes());
            self.pending = Pending { word: value >> (64 - before), width: self.pending.width - 64 };
        }
    }

    #[inline(always)]
    pub(crate) fn vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.put(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.put(value, width);
    }

    #[inline(always)]
    pub(crate) fn vbr6_each(&mut self, values: &[u64]) {
        for &value in values {
            self.vbr6(value);
        }
    }

    #[inline(always)]
    fn vbr6(&mut self, mut value: u64) {
        if value < 32 {
            return self.put(value, 6);
        }
        while value > vbr6::LOW_HALF {
            self.put(vbr6::split(value & vbr6::LOW_HALF).0 | 0o4040_4040, 24);
            value >>= 20;
        }
        let (chunks, width) = vbr6::split(value);
        self.put(chunks, width);
    }

    /// Writes nothing if the encoding cannot hold the value.
    #[inline(always)]
    pub(crate) fn try_encoded(&mut self, encoding: Encoding, value: u64) -> Option<()> {
        match encoding {
            Encoding::Literal(literal) => (value == literal).then_some(())?,
            Encoding::Fixed(width) => self.put((value >> width == 0).then_some(value)?, width),
            Encoding::Vbr(width) => self.vbr(value, width),
            Encoding::Char6 => self.put(Encoding::char6_position(value)?, 6),
        }
        Some(())
    }

    /// Pads with zeros to a word of 32 bits, and leaves nothing pending.
    pub(crate) fn align_to_word(&mut self) {
        let Pending { word, width } = core::mem::take(&mut self.pending);
        let len = self.bytes.len() + 4 * width.div_ceil(32) as usize;
        self.bytes.extend_from_slice(&word.to_le_bytes());
        self.bytes.truncate(len);
    }
}
