//! An [`Encoding`] turned into masks, so that a typical operand is read or written without a `match` on its encoding.
//!
//! A literal, a fixed-width number and the first chunk of a VBR are all `base | bits & payload`. Only if one of the
//! `escape` bits is set does an operand need more work.

use core::hint::select_unpredictable;

use crate::bits::{Bits, WINDOW};
use crate::encoding::Encoding;

/// How one operand of an abbreviation is packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Packing {
    pub(crate) encoding: Encoding,
    /// The value if all bits are zero: that of a literal, `a` for `Char6`, and otherwise 0.
    base: u64,
    /// The bits of a chunk that hold the value.
    payload: u32,
    /// The bits of a chunk that must be zero for the fast path: a VBR's top bit, or all bits of a `Char6`.
    escape: u32,
    width: u32,
    /// Whether a value may go on in a second chunk, and both fit one load.
    has_pairs: bool,
    /// The most that [`pack`](Self::pack) can hold above `base`.
    largest: u64,
}

impl From<Encoding> for Packing {
    #[inline]
    fn from(encoding: Encoding) -> Self {
        let ones = |width: u32| !(u64::MAX << width) as u32;
        let (base, width, payload) = match encoding {
            Encoding::Literal(value) => (value, 0, 0),
            Encoding::Fixed(width) => (0, width, ones(width)),
            Encoding::Vbr(width) => (0, width, ones(width - 1)),
            Encoding::Char6 => (b'a'.into(), 6, 0),
        };
        let has_pairs = matches!(encoding, Encoding::Vbr(_)) && 2 * width < WINDOW;
        let largest = if has_pairs { !(u64::MAX << (2 * width - 2)) } else { payload.into() };
        Self { encoding, base, payload, escape: ones(width) & !payload, width, has_pairs, largest }
    }
}

impl Packing {
    #[inline(always)]
    pub(crate) fn read(&self, bits: &mut Bits<'_>) -> u64 {
        let window = bits.peek();
        let low = u64::from(window as u32 & self.payload);
        if window as u32 & self.escape == 0 {
            bits.skip(self.width.into());
            return self.base | low;
        }
        let second = (window >> self.width) as u32;
        if self.has_pairs && second & self.escape == 0 {
            bits.skip(u64::from(2 * self.width));
            return low | u64::from(second & self.payload) << (self.width - 1);
        }
        match self.encoding {
            // The usual widths have arms of their own, so that the compiler can make their shifts constants.
            Encoding::Vbr(6) => bits.apart(|bits| bits.long_vbr(6)),
            Encoding::Vbr(8) => bits.apart(|bits| bits.long_vbr(8)),
            encoding => bits.apart(move |bits| encoding.read(bits)),
        }
    }

    /// The width of the operand's first chunk, or `None` if [`take`](Self::take) cannot read this encoding.
    pub(crate) fn least_width(&self) -> Option<u32> {
        (self.encoding != Encoding::Char6).then_some(self.width)
    }

    /// Shifts a number out of `window`, and adds its width to `used`. The caller must check afterwards that `used` is
    /// within the bits that the window had, and otherwise discard the number.
    #[inline(always)]
    pub(crate) fn take(&self, window: &mut u64, used: &mut u32) -> u64 {
        let (mut value, mut shift) = (self.base, 0u32);
        loop {
            let chunk = *window as u32;
            value |= u64::from(chunk & self.payload).wrapping_shl(shift);
            (*window, *used) = (*window >> self.width, *used + self.width);
            if chunk & self.escape == 0 {
                return value;
            }
            shift += self.width - 1;
        }
    }

    /// The bits of an operand and their width, if it takes one chunk.
    #[inline(always)]
    pub(crate) fn pack_in_one(&self, operand: u64) -> Option<(u64, u32)> {
        (operand ^ self.base <= self.payload.into()).then_some((operand ^ self.base, self.width))
    }

    /// The bits of an operand and their width, if it takes one chunk or two. Choosing between those two cases takes no
    /// branch, because such a branch would often be mispredicted.
    #[inline(always)]
    pub(crate) fn pack(&self, operand: u64) -> Option<(u64, u32)> {
        let (value, payload) = (operand ^ self.base, u64::from(self.payload));
        // Adding the high bits to themselves moves them past the escape bit.
        let pair = (value.wrapping_add(value & !payload) | u64::from(self.escape), 2 * self.width);
        (value <= self.largest).then(|| select_unpredictable(value > payload, pair, (value, self.width)))
    }
}
