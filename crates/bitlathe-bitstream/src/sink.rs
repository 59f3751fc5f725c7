//! Appending numbers to bytes, lowest bit first.

use alloc::vec::Vec;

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
    /// The bits that follow the whole bytes. There are fewer than 8.
    word: u64,
    width: u32,
}

/// Writes numbers. It works on a copy of the stream's end, which can stay in registers. Dropping the sink without
/// storing that copy takes back what it wrote.
pub(crate) struct Sink<'a> {
    pub(crate) bytes: &'a mut Vec<u8>,
    pub(crate) end: StreamEnd,
}

#[cold]
#[inline(never)]
fn grow(bytes: &mut Vec<u8>, len: usize, word: u64) {
    bytes.truncate(len);
    bytes.extend_from_slice(&word.to_le_bytes());
    bytes.resize(len + 1024, 0);
}

impl Sink<'_> {
    /// A number that fits `width` bits, up to [`WIDEST`].
    #[inline(always)]
    pub(crate) fn put(&mut self, value: u64, width: u32) {
        debug_assert!(width <= WIDEST && value >> width == 0);
        let (len, word, width) = (self.end.len, self.end.word | value << self.end.width, self.end.width + width);
        match self.bytes.get_mut(len..).and_then(<[u8]>::first_chunk_mut) {
            Some(place) => *place = word.to_le_bytes(),
            None => grow(self.bytes, len, word),
        }
        self.end = StreamEnd { len: len + width as usize / 8, word: word >> (width & WIDEST), width: width % 8 };
    }

    /// How many bits have been written.
    pub(crate) fn position(&self) -> u64 {
        8 * self.end.len as u64 + u64::from(self.end.width)
    }

    /// Writes bytes. The stream must end on a byte.
    pub(crate) fn put_bytes(&mut self, bytes: &[u8]) {
        debug_assert_eq!(self.end.width, 0);
        self.bytes.truncate(self.end.len);
        self.bytes.extend_from_slice(bytes);
        self.end.len = self.bytes.len();
        // The extra bytes leave room for the header of the next block.
        self.bytes.extend_from_slice(&[0; 16]);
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

    /// Writes numbers in chunks of 6 bits, after the bits that are `held` back. As many numbers as fit are joined into
    /// one store. Returns the bits that are still held back, which the caller must [`put`](Self::put).
    // WebAssembly is built for size, so it keeps one copy of this.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn gather_vbr6(&mut self, held: (u64, u32), values: &[u64]) -> (u64, u32) {
        let (mut bits, mut width) = held;
        for &value in values {
            let (chunks, chunks_width) = match vbr6::split_small(value) {
                Some(split) => split,
                None if value <= vbr6::LOW_HALF => vbr6::split(value),
                None => {
                    self.put(bits, width);
                    (bits, width) = (0, 0);
                    self.put_low_chunks(value)
                }
            };
            if width + chunks_width > WIDEST {
                self.put(bits, width);
                (bits, width) = (0, 0);
            }
            (bits, width) = (bits | chunks << width, width + chunks_width);
        }
        (bits, width)
    }

    /// Writes the bits that are `held` back, and then the count of `values` and each of them, in chunks of 6 bits.
    #[inline(always)]
    pub(crate) fn vbr6_array(&mut self, held: (u64, u32), values: &[u64]) {
        let mut held = self.gather_vbr6(held, &[values.len() as u64]);
        let mut rest = values;
        if values.len() as u64 >= vbr6::LONG_RUN {
            let fours;
            (fours, rest) = values.as_chunks();
            for four in fours {
                held = match vbr6::split_characters(four) {
                    Some(chunks) => {
                        self.put(held.0, held.1);
                        (chunks, 48)
                    }
                    None => self.gather_vbr6(held, four),
                };
            }
        }
        let (bits, width) = self.gather_vbr6(held, rest);
        self.put(bits, width);
    }

    /// Writes all but the last few chunks of a large number, and returns those.
    #[inline(always)]
    fn put_low_chunks(&mut self, mut value: u64) -> (u64, u32) {
        while value > vbr6::LOW_HALF {
            self.put(vbr6::split(value & vbr6::LOW_HALF).0 | 0o4040_4040, 24);
            value >>= 20;
        }
        vbr6::split(value)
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

    /// Pads with zeros to a word of 32 bits.
    #[inline]
    pub(crate) fn align_to_word(&mut self) {
        self.put(0, (self.end.len as u32 % 4 * 8 + self.end.width).wrapping_neg() % 32);
    }
}
