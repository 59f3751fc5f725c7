//! The ways in which one operand can be packed.

use crate::bits::Bits;

/// How one operand is packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Always this value, in no bits.
    Literal(u64),
    /// This many bits, up to 32.
    Fixed(u32),
    /// Chunks of this many bits, from 2 to 32.
    Vbr(u32),
    /// One of `a-z`, `A-Z`, `0-9`, `.` and `_`, in 6 bits.
    Char6,
}

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// For each byte, its position in [`CHAR6`]. A byte that is not in that alphabet has 64 or more.
const CHAR6_POSITIONS: [u8; 256] = {
    let mut positions = [u8::MAX; 256];
    let mut position = 0;
    while position < CHAR6.len() {
        positions[CHAR6[position] as usize] = position as u8;
        position += 1;
    }
    positions
};

impl Encoding {
    /// The narrowest fixed width that holds every value up to `highest`, which must fit 32 bits.
    pub fn fixed_up_to(highest: u64) -> Self {
        Self::Fixed(highest.max(1).ilog2() + 1)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn read(self, bits: &mut Bits<'_>) -> u64 {
        match self {
            Self::Literal(value) => value,
            Self::Fixed(width) => bits.fixed(width),
            Self::Vbr(width) => bits.vbr(width),
            Self::Char6 => CHAR6[bits.fixed(6) as usize].into(),
        }
    }

    #[inline]
    pub(crate) fn char6_position(value: u64) -> Option<u64> {
        let position = CHAR6_POSITIONS[usize::from(u8::try_from(value).ok()?)];
        (position < 64).then_some(position.into())
    }

    pub(crate) fn is_valid(self) -> bool {
        match self {
            Self::Fixed(width) => (1..=32).contains(&width),
            Self::Vbr(width) => (2..=32).contains(&width),
            Self::Literal(_) | Self::Char6 => true,
        }
    }
}
