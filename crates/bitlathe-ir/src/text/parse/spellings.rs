//! Remembers short types, literals and attachments by their text. A few spellings make up most of a body.

use crate::{Id, TypeId};

const LONGEST: usize = 16;
const SLOT_BITS: u32 = 10;

/// The start of some text.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Spelling {
    bytes: u128,
    pub len: usize,
}

impl Spelling {
    /// A vector to its `>`, a pointer with an address space to its `)`, or a word that a space or a comma follows.
    #[inline]
    pub(super) fn of_type(text: &[u8]) -> Option<Self> {
        let window = text.first_chunk::<LONGEST>()?;
        let bytes = u128::from_le_bytes(*window);
        let len = match window {
            [b'<', ..] => first_of(bytes, b'>') + 1,
            _ if window.starts_with(b"ptr addrspace") => first_of(bytes, b')') + 1,
            [b'a'..=b'z', ..] => Some(first_of(bytes, b' ').min(first_of(bytes, b','))).filter(|&len| len < LONGEST)?,
            _ => return None,
        };
        (len <= LONGEST).then(|| Self::new(bytes, len))
    }

    /// A token of `len` bytes, as a value of type `ty`.
    #[inline]
    pub(super) fn of_literal(text: &[u8], len: usize, ty: TypeId) -> Option<Self> {
        const ROOM: usize = LONGEST - size_of::<u32>();
        let window = text.first_chunk().filter(|_| (1..=ROOM).contains(&len))?;
        let Self { bytes, len } = Self::new(u128::from_le_bytes(*window), len);
        Some(Self { bytes: bytes | (ty.index() as u128) << (8 * ROOM), len })
    }

    /// All that is left of a line.
    #[inline]
    pub(super) fn of_line(text: &[u8]) -> Option<Self> {
        let bytes = u128::from_le_bytes(*text.first_chunk()?);
        let len = first_of(bytes, b'\n');
        (1..LONGEST).contains(&len).then(|| Self::new(bytes, len))
    }

    #[inline]
    fn new(bytes: u128, len: usize) -> Self {
        Self { bytes: bytes & u128::MAX >> (8 * (LONGEST - len)), len }
    }

    #[inline]
    fn slot(self) -> usize {
        let folded = self.bytes as u64 ^ ((self.bytes >> 64) as u64).rotate_left(29);
        (folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS)) as usize
    }
}

/// The position of the first `byte`, or 16.
#[inline]
fn first_of(bytes: u128, byte: u8) -> usize {
    const ONES: u128 = u128::MAX / 0xFF;
    let differences = bytes ^ (ONES * u128::from(byte));
    (differences.wrapping_sub(ONES) & !differences & ONES << 7).trailing_zeros() as usize / 8
}

/// Spellings that collide replace each other, so no text can make this slow.
pub(super) struct Spellings<T>(alloc::boxed::Box<[Option<(Spelling, T)>]>);

impl<T: Copy> Default for Spellings<T> {
    fn default() -> Self {
        Self(alloc::vec![None; 1 << SLOT_BITS].into())
    }
}

impl<T: Copy> Spellings<T> {
    #[inline]
    pub(super) fn get(&self, spelling: Spelling) -> Option<T> {
        self.0[spelling.slot()].filter(|entry| entry.0 == spelling).map(|entry| entry.1)
    }

    pub(super) fn insert(&mut self, spelling: Spelling, meaning: T) {
        // A comment may go on further the next time.
        if !spelling.bytes.to_le_bytes()[..spelling.len].iter().any(|byte| b";/".contains(byte)) {
            self.0[spelling.slot()] = Some((spelling, meaning));
        }
    }
}
