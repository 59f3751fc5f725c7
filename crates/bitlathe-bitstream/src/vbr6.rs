//! Reading and writing numbers in chunks of 6 bits (VBR6), which is how most operands are stored.
//!
//! Each chunk has five bits of payload, and a top bit that says whether another chunk follows. A loop over the chunks
//! would spend most of its time on mispredicted branches, so these routines work on a whole word of chunks with masks.
//! The masks are written in octal, in which a chunk is two digits.

use core::num::NonZeroU64;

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

/// The number in up to five chunks. The masks are small enough to be part of their instructions.
#[inline(always)]
fn join_five(chunks: u32) -> u32 {
    let pairs = chunks & EVEN_CHUNKS as u32 | chunks >> 1 & 0o1740_1740;
    pairs & 0o1777 | pairs >> 2 & 0o1777 << 10 | pairs >> 24 << 20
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
                return read_large(self.bits, self.window);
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
            if self.ends & 0o4040 == 0o4000 && self.bits.peek() & MORE == FOUR_PAIRS {
                operands = read_characters(self.bits, operands);
                self = Vbr6Run::new(self.bits);
            }
            let Some(operand) = operands.split_off_first_mut() else { return };
            *operand = self.next();
        }
    }
}

/// Reads numbers of two chunks each, as characters are, four at a time. Returns the operands that are still to be read.
#[inline(always)]
fn read_characters<'o>(bits: &mut Bits<'_>, mut operands: &'o mut [u64]) -> &'o mut [u64] {
    while let Some(four) = operands.first_chunk_mut()
        && let window = bits.peek()
        && window & MORE == FOUR_PAIRS
    {
        let pairs = window & EVEN_CHUNKS | window >> 1 & EVEN_CHUNKS << 5;
        *four = [pairs, pairs >> 12, pairs >> 24, pairs >> 36].map(|pair| pair & 0o1777);
        operands = &mut operands[4..];
        bits.skip(48);
    }
    operands
}

/// Fills `operands` from the first `width` bits of `window`, and returns how many bits they took. Fails if they do not
/// all end within those bits, or if one has more than five chunks.
#[inline(always)]
pub(crate) fn take_from(window: u64, width: u32, operands: &mut [u64]) -> Option<u64> {
    let (mut ends, mut used) = (!window & MORE_OF_NINE & !(u64::MAX << width), 0);
    for operand in operands {
        let end = NonZeroU64::new(ends)?.trailing_zeros() + 1;
        let chunks = (end - used <= 30).then_some((window & (ends ^ (ends - 1))) >> used)? as u32;
        *operand = join_five(chunks).into();
        (ends, used) = (ends & (ends - 1), end);
    }
    Some(used.into())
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

/// A number of two chunks or more. `window` holds the next bits.
#[inline(always)]
pub(crate) fn read_long(bits: &mut Bits<'_>, window: u64) -> u64 {
    if window & 0o4000 == 0 {
        bits.skip(12);
        return window & 0o37 | window >> 1 & 0o1740;
    }
    let ends = !window & MORE & FOUR_CHUNKS;
    if ends == 0 {
        return read_large(bits, window);
    }
    bits.skip(u64::from(ends.trailing_zeros()) + 1);
    join(window & (ends ^ (ends - 1)) & FOUR_CHUNKS)
}

/// A number of more than four chunks, such as the bits of a float. `window` holds the next bits.
#[inline(always)]
fn read_large(bits: &mut Bits<'_>, window: u64) -> u64 {
    /// The number that ends among the chunks whose top bits are `tops`, if one does.
    #[inline(always)]
    fn ending(bits: &mut Bits<'_>, window: u64, tops: u64) -> Option<u64> {
        let ends = NonZeroU64::new(!window & tops)?;
        bits.skip(u64::from(ends.trailing_zeros()) + 1);
        Some(join(window & (ends.get() ^ (ends.get() - 1))))
    }
    bits.apart(move |bits| {
        ending(bits, window, MORE).unwrap_or_else(|| {
            // 64 bits take 13 chunks, which is five more.
            bits.skip(48);
            let high = ending(bits, bits.peek(), MORE >> 18);
            high.map_or_else(|| bits.overflow(), |high| join(window & !(u64::MAX << 48)) | high << 40)
        })
    })
}
