//! Small caches from a short piece of text to the type or attachments that it spells.
//!
//! A few spellings, such as `i32` and `!tbaa !5`, make up most of what has no [template](super::templates). Looking one
//! up by its bytes is faster than parsing and interning it again.

const LONGEST: usize = 16;
const SLOT_BITS: u32 = 10;

/// Up to 16 bytes of text, packed into one integer.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Spelling {
    bytes: u128,
    pub len: usize,
}

impl Spelling {
    /// The likely extent of the type that `text` starts with: a vector up to its `>`, a pointer with an address space
    /// up to its `)`, or a word up to a space or a comma.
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

    /// The rest of the line, if it is short.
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

/// The position of the first `byte` among the 16 bytes, or 16 if there is none. All bytes are tested at once.
#[inline]
fn first_of(bytes: u128, byte: u8) -> usize {
    const ONES: u128 = u128::MAX / 0xFF;
    let differences = bytes ^ (ONES * u128::from(byte));
    (differences.wrapping_sub(ONES) & !differences & ONES << 7).trailing_zeros() as usize / 8
}

/// A cache with one entry for each hash. A collision replaces the entry, so no input can make a lookup slow.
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
        // Text with a comment is not cached: the same bytes could start a longer comment elsewhere.
        if !spelling.bytes.to_le_bytes()[..spelling.len].iter().any(|byte| b";/".contains(byte)) {
            self.0[spelling.slot()] = Some((spelling, meaning));
        }
    }
}
