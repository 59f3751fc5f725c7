//! Reading and writing numbers in chunks of 6 bits (VBR6), which is how most operands are stored.
//!
//! Each chunk has five bits of payload, and a top bit that says whether another chunk follows. A loop over the chunks
//! would spend most of its time on mispredicted branches, so these routines work on a whole word of chunks with masks.
//! The masks are written in octal, in which a chunk is two digits.

use crate::bits::Bits;

/// The top bit of each of eight chunks, which says that another chunk follows.
const MORE: u64 = 0o4040_4040_4040_4040;
/// The top bit of each of the nine chunks that one load from the stream gives.
const MORE_OF_NINE: u64 = MORE << 6 | 0o40;
/// The payload of every second chunk, and of every second pair of chunks once those are joined.
const EVEN_CHUNKS: u64 = 0o0037_0037_0037_0037;
const EVEN_PAIRS: u64 = 0o0000_1777_0000_1777;
/// The top bits of four numbers of two chunks each.
const FOUR_PAIRS: u64 = 0o0040_0040_0040_0040;
const FOUR_CHUNKS: u64 = 0o7777_7777;
/// What four chunks can hold.
pub(crate) const LOW_HALF: u64 = (1 << 20) - 1;

/// The number in up to eight chunks.
#[inline(always)]
fn join(chunks: u64) -> u64 {
    let pairs = chunks & EVEN_CHUNKS | chunks >> 1 & EVEN_CHUNKS << 5;
    let halves = pairs & EVEN_PAIRS | pairs >> 2 & EVEN_PAIRS << 10;
    halves & LOW_HALF | halves >> 24 << 20
}

/// The chunks of a number up to [`LOW_HALF`], and their width.
#[inline(always)]
pub(crate) const fn split(number: u64) -> (u64, u32) {
    let pairs = number & 0o1777 | (number & 0o1777 << 10) << 2;
    let chunks = pairs & 0o37_0037 | (pairs & 0o37_0037 << 5) << 1;
    let followed = 6 * ((number >> 5 != 0) as u32 + (number >> 10 != 0) as u32 + (number >> 15 != 0) as u32);
    (chunks | MORE & !(u64::MAX << followed), followed + 6)
}

/// What [`split`] gives, from a table, if the number takes one chunk or two. Nearly every operand does.
#[inline(always)]
pub(crate) fn split_small(number: u64) -> Option<(u64, u32)> {
    /// Each entry has the width in its low four bits, and the chunks above them.
    static TABLE: [u16; 1024] = {
        let (mut table, mut number) = ([0; 1024], 0);
        while number < table.len() {
            let (chunks, width) = split(number as u64);
            table[number] = (chunks as u16) << 4 | width as u16;
            number += 1;
        }
        table
    };
    let entry = u32::from(*TABLE.get(usize::try_from(number).ok()?)?);
    Some(((entry >> 4).into(), entry & 15))
}

/// The 48 bits of four numbers, if each takes two chunks, as characters do.
#[inline(always)]
pub(crate) fn split_characters(&[a, b, c, d]: &[u64; 4]) -> Option<u64> {
    let pairs = a | b << 12 | c << 24 | d << 36;
    let are_pairs = a | b | c | d < 1024 && a.min(b).min(c).min(d) >= 32;
    are_pairs.then_some(pairs & EVEN_CHUNKS | (pairs & EVEN_CHUNKS << 5) << 1 | FOUR_PAIRS)
}

/// A record with at least this many operands is likely to be text, and takes the paths that are tuned for characters.
pub(crate) const LONG_RUN: u64 = 12;

/// Reads a run of such numbers, loading bytes only when a word of chunks is used up.
pub(crate) struct Vbr6Run<'a, 'b> {
    pub(crate) bits: &'b mut Bits<'a>,
    window: u64,
    /// The top bit of each chunk in `window` that ends a number.
    ends: u64,
}

impl<'a, 'b> Vbr6Run<'a, 'b> {
    #[inline(always)]
    pub(crate) fn new(bits: &'b mut Bits<'a>) -> Self {
        let window = bits.peek();
        Self { bits, window, ends: !window & MORE_OF_NINE }
    }

    #[inline(always)]
    pub(crate) fn next(&mut self) -> u64 {
        if self.ends & 0o40 != 0 {
            return self.take(6, self.window & 0o37);
        }
        if self.ends & 0o4000 != 0 {
            return self.take(12, self.window & 0o37 | self.window >> 1 & 0o1740);
        }
        if self.ends & FOUR_CHUNKS == 0 {
            self.window = self.bits.peek();
            self.ends = !self.window & MORE_OF_NINE;
            if self.ends & FOUR_CHUNKS == 0 {
                self.ends = 0;
                return self.bits.apart(read_large);
            }
        }
        self.take(self.ends.trailing_zeros() + 1, join(self.window & (self.ends ^ (self.ends - 1)) & FOUR_CHUNKS))
    }

    #[inline(always)]
    fn take(&mut self, width: u32, number: u64) -> u64 {
        (self.window, self.ends) = (self.window >> width, self.ends >> width);
        self.bits.skip(width.into());
        number
    }

    /// Reads as many numbers as `operands` holds.
    #[inline(always)]
    pub(crate) fn fill(mut self, operands: &mut [u64]) {
        if operands.len() as u64 >= LONG_RUN {
            return self.bits.apart(|bits| Vbr6Run::new(bits).fill_long(operands));
        }
        for operand in operands {
            *operand = self.next();
        }
    }

    #[inline(always)]
    fn fill_long(mut self, mut operands: &mut [u64]) {
        loop {
            // Characters take two chunks each.
            while self.ends & 0o4040 == 0o4000
                && let Some(four) = operands.first_chunk_mut()
                && let window = self.bits.peek()
                && window & MORE == FOUR_PAIRS
            {
                let pairs = window & EVEN_CHUNKS | window >> 1 & EVEN_CHUNKS << 5;
                *four = [pairs, pairs >> 12, pairs >> 24, pairs >> 36].map(|pair| pair & 0o1777);
                operands = &mut operands[4..];
                self.bits.skip(48);
                self = Vbr6Run::new(self.bits);
            }
            let Some(operand) = operands.split_off_first_mut() else { return };
            *operand = self.next();
        }
    }
}

/// Passes over `count` numbers. It looks at nine chunks at a time, and counts those that end a number.
#[inline(always)]
pub(crate) fn skip(bits: &mut Bits<'_>, mut count: u64) {
    const ONES: u64 = MORE_OF_NINE >> 5;
    while count > 0 {
        // Chunk `n` of the product counts the numbers that end in chunks 0 to `n`.
        let ended = (!bits.peek() >> 5 & ONES).wrapping_mul(ONES);
        let total = ended >> 48 & 0o77;
        if total >= count {
            let reached = ended.wrapping_add((32 - count) * ONES) & MORE_OF_NINE;
            return bits.skip(u64::from(reached.trailing_zeros()) + 1);
        }
        count -= total;
        bits.skip(54);
    }
}

/// A number of more than four chunks, such as the bits of a float.
#[inline(always)]
fn read_large(bits: &mut Bits<'_>) -> u64 {
    let window = bits.peek();
    let ends = !window & MORE;
    if ends == 0 {
        return bits.long_vbr(6);
    }
    bits.skip(u64::from(ends.trailing_zeros()) + 1);
    join(window & (ends ^ (ends - 1)))
}
