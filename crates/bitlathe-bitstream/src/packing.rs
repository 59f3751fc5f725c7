//! An [`Encoding`] turned into masks, so that a typical operand is read without a `match` on its encoding.
//!
//! A literal, a fixed-width number and the first chunk of a VBR are all `base | bits & payload`. Only if one of the
//! `escape` bits is set does an operand need more work.

use crate::bits::Bits;
use crate::encoding::Encoding;

/// How one operand of an abbreviation is packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Packing {
    /// The value if all bits are zero: that of a literal, `a` for `Char6`, and otherwise 0.
    base: u64,
    /// The bits of a chunk that hold the value.
    payload: u32,
    /// The bits of a chunk that must be zero for the fast path: a VBR's top bit, or all bits of a `Char6`.
    escape: u32,
    width: u32,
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
        Self { base, payload, escape: ones(width) & !payload, width }
    }
}

impl Packing {
    #[inline]
    pub(crate) fn encoding(&self) -> Encoding {
        match *self {
            Self { width: 0, base, .. } => Encoding::Literal(base),
            Self { escape: 0, width, .. } => Encoding::Fixed(width),
            Self { payload: 0, .. } => Encoding::Char6,
            Self { width, .. } => Encoding::Vbr(width),
        }
    }

    #[inline(always)]
    pub(crate) fn read(&self, bits: &mut Bits<'_>) -> u64 {
        let window = bits.peek();
        if window as u32 & self.escape == 0 {
            bits.skip(self.width.into());
            return self.base | u64::from(window as u32 & self.payload);
        }
        match self.escape {
            0o40 => crate::vbr6::read_long(bits, window),
            _ if self.payload != 0 => bits.vbr(self.width),
            _ => Encoding::Char6.read(bits),
        }
    }

    /// The width of the operand's first chunk, or `None` if [`take`](Self::take) cannot read this encoding.
    pub(crate) fn least_width(&self) -> Option<u32> {
        (self.encoding() != Encoding::Char6).then_some(self.width)
    }

    /// Shifts a number out of `window`, and adds its width to `used`. The caller must check afterwards that `used` is
    /// within the bits that the window had, and otherwise discard the number.
    #[inline(always)]
    pub(crate) fn take(&self, window: &mut u64, used: &mut u32) -> u64 {
        let mut next_chunk = || {
            let chunk = *window as u32;
            (*window, *used) = (*window >> self.width, *used + self.width);
            chunk
        };
        let mut chunk = next_chunk();
        let (mut value, mut shift) = (self.base | u64::from(chunk & self.payload), 0u32);
        while chunk & self.escape != 0 {
            (chunk, shift) = (next_chunk(), shift + self.width - 1);
            value |= u64::from(chunk & self.payload).wrapping_shl(shift);
        }
        value
    }
}
