//! Abbreviations, which say how the records that use them are packed, and the BLOCKINFO block that shares them.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::packing::Packing;
use crate::{Bits, BlockHeader, Cursor, Entry, Error, ErrorKind};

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

/// For each byte, its position in [`CHAR6`], or 64 and above.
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

    #[inline(always)]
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

    fn is_valid(self) -> bool {
        match self {
            Self::Fixed(width) => (1..=32).contains(&width),
            Self::Vbr(width) => (2..=32).contains(&width),
            Self::Literal(_) | Self::Char6 => true,
        }
    }
}

/// What follows an abbreviation's single operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tail {
    None,
    Array(Encoding),
    Blob,
}

/// The numbers of the encodings in a definition.
pub(crate) mod kind {
    pub(crate) const FIXED: u64 = 1;
    pub(crate) const VBR: u64 = 2;
    pub(crate) const ARRAY: u64 = 3;
    pub(crate) const CHAR6: u64 = 4;
    pub(crate) const BLOB: u64 = 5;
}

/// Leaves a word room for a few more chunks.
const SHORT_BITS: u32 = 44;

/// How a record's code and operands are packed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Abbrev {
    pub(crate) code: Packing,
    pub(crate) operands: Vec<Packing>,
    pub(crate) tail: Tail,
    /// Whether the single operands are numbers that will mostly fit one word.
    pub(crate) is_short: bool,
}

impl Abbrev {
    /// The most single operands in one abbreviation. Literals take no bits, so without a bound a stream could make
    /// its reader do quadratic work. Real producers use fewer than 40.
    pub const MAX_OPERANDS: usize = 255;

    /// Records with this code and exactly these operands.
    ///
    /// # Panics
    /// If a width is out of range, or there are more than [`MAX_OPERANDS`](Self::MAX_OPERANDS).
    pub fn new(code: u32, operands: &[Encoding]) -> Self {
        assert!(operands.len() <= Self::MAX_OPERANDS && operands.iter().all(|operand| operand.is_valid()));
        let operands = operands.iter().map(|&operand| operand.into()).collect();
        Self::of(Encoding::Literal(code.into()), operands, Tail::None)
    }

    fn of(code: Encoding, operands: Vec<Packing>, tail: Tail) -> Self {
        let least_width: Option<u32> = operands.iter().map(Packing::least_width).sum();
        Self { code: code.into(), is_short: least_width.is_some_and(|width| width <= SHORT_BITS), operands, tail }
    }

    /// The same for any code that `code` can hold.
    ///
    /// # Panics
    /// If the width is out of range.
    #[must_use]
    pub fn with_code(self, code: Encoding) -> Self {
        assert!(code.is_valid());
        Self { code: code.into(), ..self }
    }

    /// The same, followed by any number of operands.
    ///
    /// # Panics
    /// If `element` is a literal, or its width is out of range.
    #[must_use]
    pub fn with_array(self, element: Encoding) -> Self {
        assert!(element.is_valid() && !matches!(element, Encoding::Literal(_)));
        Self { tail: Tail::Array(element), ..self }
    }

    /// The same, followed by a run of bytes.
    #[must_use]
    pub fn with_blob(self) -> Self {
        Self { tail: Tail::Blob, ..self }
    }

    pub(crate) fn read(bits: &mut Bits<'_>) -> Option<Self> {
        let mut remaining = bits.vbr(5).checked_sub(1).filter(|&rest| rest <= Self::MAX_OPERANDS as u64 + 2)?;
        let Part::Single(code) = read_part(bits)? else { return None };
        let (mut singles, mut tail) = (Vec::with_capacity(remaining as usize), Tail::None);
        while remaining > 0 {
            remaining -= 1;
            match (read_part(bits)?, remaining) {
                (Part::Single(encoding), _) => singles.push(encoding.into()),
                (Part::Blob, 0) => tail = Tail::Blob,
                (Part::Array, 1) => match read_part(bits)? {
                    Part::Single(Encoding::Literal(_)) | Part::Array | Part::Blob => return None,
                    Part::Single(element) => (tail, remaining) = (Tail::Array(element), 0),
                },
                _ => return None,
            }
        }
        Some(Self::of(code, singles, tail))
    }
}

enum Part {
    Single(Encoding),
    Array,
    Blob,
}

#[inline(always)]
fn read_part(bits: &mut Bits<'_>) -> Option<Part> {
    if bits.fixed(1) == 1 {
        return Some(Part::Single(Encoding::Literal(bits.vbr(8))));
    }
    let encoding = match bits.fixed(3) {
        kind::ARRAY => return Some(Part::Array),
        kind::BLOB => return Some(Part::Blob),
        kind::CHAR6 => Encoding::Char6,
        kind @ (kind::FIXED | kind::VBR) => match u32::try_from(bits.vbr(5)).ok()? {
            0 => Encoding::Literal(0),
            width if kind == kind::FIXED => Encoding::Fixed(width),
            width => Encoding::Vbr(width),
        },
        _ => return None,
    };
    encoding.is_valid().then_some(Part::Single(encoding))
}

/// The abbreviations that every block with a given id starts with.
#[derive(Clone, Debug, Default)]
pub struct BlockInfo {
    shared: BTreeMap<u32, Vec<Abbrev>>,
}

impl BlockInfo {
    /// The id of the BLOCKINFO block.
    pub const BLOCK_ID: u32 = 0;
    /// The record that says which block the next abbreviations are for.
    pub(crate) const SET_BLOCK: u32 = 1;

    /// Reads a BLOCKINFO block. The names that it may give to blocks and records are ignored.
    pub fn read(bytes: &[u8], header: BlockHeader) -> Result<Self, Error> {
        let (none, mut info) = (Self::default(), Self::default());
        let mut cursor = Cursor::enter(bytes, header, &none);
        let (mut operands, mut target) = (Vec::new(), None);
        loop {
            let entry = cursor.next(&mut operands)?;
            let malformed = Error::new(cursor.entry_position(), ErrorKind::MalformedBlockInfo);
            for abbrev in cursor.take_abbrevs() {
                info.shared.entry(target.ok_or(malformed)?).or_default().push(abbrev);
            }
            match entry {
                Entry::Record(Self::SET_BLOCK) => target = operands.first().and_then(|&id| u32::try_from(id).ok()),
                Entry::Record(_) => {}
                Entry::Block(_) => return Err(malformed),
                Entry::End => return Ok(info),
            }
        }
    }

    #[inline]
    pub(crate) fn abbrevs(&self, block: u32) -> &[Abbrev] {
        self.shared.get(&block).map_or(&[], Vec::as_slice)
    }
}
