//! Appending numbers to bytes, lowest bit first.

use alloc::vec::Vec;

use crate::abbrev::AbbrevTail;
use crate::encoding::Encoding;
use crate::vbr6;

/// The widest number that [`Sink::put`] takes.
pub(crate) const WIDEST: u32 = 56;

/// Where the stream ends. The buffer is kept longer than the stream, so that writing a number is one store of eight
/// bytes, whatever its width.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StreamEnd {
    /// The number of whole bytes.
    pub(crate) len: usize,
    /// The bits that follow the whole bytes. Outside a [`Sink`] there are fewer than 8.
    word: u64,
    width: u32,
}

/// Writes numbers. It works on a copy of the stream's end, which can stay in registers, and gathers bits there until
/// they fill a word. Dropping the sink without storing that copy takes back what it wrote.
pub(crate) struct Sink<'a> {
    bytes: &'a mut Vec<u8>,
    end: StreamEnd,
}

#[cold]
#[inline(never)]
fn grow(bytes: &mut Vec<u8>, len: usize, word: u64) {
    bytes.truncate(len);
    bytes.extend_from_slice(&word.to_le_bytes());
    bytes.resize(len + 1024, 0);
}

// These methods are inlined so that known widths fold away. That is left out for WebAssembly, which is built for size,
// and for debug builds, where every copy would make its caller's stack frame larger.
impl<'a> Sink<'a> {
    #[inline(always)]
    pub(crate) fn new(bytes: &'a mut Vec<u8>, end: StreamEnd) -> Self {
        // The mask changes nothing, but tells the compiler how many more bits are sure to fit.
        Self { bytes, end: StreamEnd { width: end.width % 8, ..end } }
    }

    #[inline(always)]
    pub(crate) fn finish(mut self) -> StreamEnd {
        self.store();
        self.end
    }

    #[inline(always)]
    fn store(&mut self) {
        let StreamEnd { len, word, width } = self.end;
        match self.bytes.get_mut(len..).and_then(<[u8]>::first_chunk_mut) {
            Some(place) => *place = word.to_le_bytes(),
            None => grow(self.bytes, len, word),
        }
        self.end = StreamEnd { len: len + width as usize / 8, word: word >> (width & WIDEST), width: width % 8 };
    }

    /// A number that fits `width` bits, up to [`WIDEST`].
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub(crate) fn put(&mut self, value: u64, width: u32) {
        debug_assert!(width <= WIDEST && value >> width == 0);
        if self.end.width + width >= u64::BITS {
            self.store();
        }
        self.end.word |= value << self.end.width;
        self.end.width += width;
    }

    /// How many bits have been written.
    pub(crate) fn position(&self) -> u64 {
        8 * self.end.len as u64 + u64::from(self.end.width)
    }

    /// Writes bytes. The stream must end on a byte.
    pub(crate) fn put_bytes(&mut self, bytes: &[u8]) {
        self.store();
        debug_assert_eq!(self.end.width, 0);
        self.bytes.truncate(self.end.len);
        self.bytes.extend_from_slice(bytes);
        self.end.len = self.bytes.len();
        // The extra bytes leave room for the header of the next block.
        self.bytes.extend_from_slice(&[0; 16]);
    }

    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub(crate) fn vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.put(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.put(value, width);
    }

    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub(crate) fn vbr6(&mut self, mut value: u64) {
        let (chunks, width) = vbr6::split_small(value).unwrap_or_else(
            #[inline(always)]
            || {
                while value > vbr6::LOW_HALF {
                    self.put(vbr6::split(value & vbr6::LOW_HALF).0 | 0o4040_4040, 24);
                    value >>= 20;
                }
                vbr6::split(value)
            },
        );
        self.put(chunks, width);
    }

    /// Writes nothing if the encoding cannot hold the value.
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub(crate) fn try_encoded(&mut self, encoding: Encoding, value: u64) -> Option<()> {
        match encoding {
            Encoding::Literal(literal) => (value == literal).then_some(())?,
            Encoding::Fixed(width) => self.put((value >> width == 0).then_some(value)?, width),
            Encoding::Vbr(6) => self.vbr6(value),
            Encoding::Vbr(width) => self.vbr(value, width),
            Encoding::Char6 => self.put(Encoding::char6_position(value)?, 6),
        }
        Some(())
    }

    /// Writes the operands that follow the single ones of a record. Fails if `tail` cannot hold them.
    #[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
    pub(crate) fn try_tail(
        &mut self,
        tail: AbbrevTail,
        operands: impl ExactSizeIterator<Item: Into<Option<u64>>>,
    ) -> Option<()> {
        let AbbrevTail::Array(element) = tail else {
            return (tail == AbbrevTail::None && operands.len() == 0).then_some(());
        };
        self.vbr6(operands.len() as u64);
        for operand in operands {
            self.try_encoded(element, operand.into()?)?;
        }
        Some(())
    }

    /// Pads with zeros to a word of 32 bits.
    #[inline]
    pub(crate) fn align_to_word(&mut self) {
        self.put(0, (self.end.len as u32 % 4 * 8 + self.end.width).wrapping_neg() % 32);
    }
}
