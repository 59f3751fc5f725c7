//! Abbreviations, which say how the records that use them are packed.

use alloc::vec::Vec;

use crate::bits::Bits;
use crate::encoding::Encoding;
use crate::packing::Packing;

/// What follows an abbreviation's *single* operands, which are those that are not in an array or a blob.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AbbrevTail {
    None,
    Array(Encoding),
    Blob,
    /// The definition could be read, but no record can be read with it. As in LLVM, only using it is an error.
    Unusable,
}

/// The numbers of the encodings in a definition.
pub(crate) mod kind {
    pub(crate) const FIXED: u64 = 1;
    pub(crate) const VBR: u64 = 2;
    pub(crate) const ARRAY: u64 = 3;
    pub(crate) const CHAR6: u64 = 4;
    pub(crate) const BLOB: u64 = 5;
}

/// An abbreviation counts as *short* if its single operands take at most this many bits when each fits its first chunk.
/// One 64-bit load from the stream gives at least 57 bits, which leaves room for the id and for a few more chunks.
const SHORT_BITS: u32 = 34;

/// How a record's code and operands are packed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Abbrev {
    pub(crate) code: Packing,
    pub(crate) operands: Vec<Packing>,
    pub(crate) tail: AbbrevTail,
    /// Whether all single operands together usually fit one load from the stream.
    pub(crate) is_short: bool,
    /// The record's code, if the abbreviation is short, has only single operands, and is for that code alone.
    pub(crate) plain_code: Option<u32>,
}

impl Abbrev {
    /// The most single operands in one abbreviation. Literals take no bits, so without a bound a stream could make
    /// its reader do quadratic work. Real producers use fewer than 40.
    pub const MAX_OPERANDS: usize = 255;

    /// An abbreviation for records with this code and exactly these operands.
    ///
    /// # Panics
    /// If a width is out of range, or there are more than [`MAX_OPERANDS`](Self::MAX_OPERANDS).
    pub fn new(code: u32, operands: &[Encoding]) -> Self {
        assert!(operands.len() <= Self::MAX_OPERANDS && operands.iter().all(|operand| operand.is_valid()));
        let operands = operands.iter().map(|&operand| operand.into()).collect();
        Self::of(Encoding::Literal(code.into()), operands, AbbrevTail::None)
    }

    fn of(code: Encoding, operands: Vec<Packing>, tail: AbbrevTail) -> Self {
        let least_width: Option<u32> = operands.iter().map(Packing::least_width).sum();
        let is_short = least_width.is_some_and(|width| width <= SHORT_BITS);
        let plain_code = match code {
            Encoding::Literal(code) if is_short && tail == AbbrevTail::None => code.try_into().ok(),
            _ => None,
        };
        Self { code: code.into(), operands, tail, is_short, plain_code }
    }

    /// Makes the abbreviation suit any record code that the encoding `code` can hold, instead of one fixed code.
    ///
    /// # Panics
    /// If the width is out of range.
    #[must_use]
    pub fn with_code(self, code: Encoding) -> Self {
        assert!(code.is_valid());
        Self::of(code, self.operands, self.tail)
    }

    /// Lets any number of operands follow the single ones.
    ///
    /// # Panics
    /// If `element` is a literal, or its width is out of range.
    #[must_use]
    pub fn with_array(self, element: Encoding) -> Self {
        assert!(element.is_valid() && !matches!(element, Encoding::Literal(_)));
        Self::of(self.code.encoding(), self.operands, AbbrevTail::Array(element))
    }

    /// Lets a blob, which is a run of bytes, follow the single operands.
    #[must_use]
    pub fn with_blob(self) -> Self {
        Self::of(self.code.encoding(), self.operands, AbbrevTail::Blob)
    }

    /// Reads a definition. Returns `None` if it is so damaged that its end cannot be found.
    pub(crate) fn read(bits: &mut Bits<'_>) -> Option<Self> {
        use DefinitionPart::{Array, Blob, Single};
        // Past the end of the stream all bits are zero, which is not a valid part, so a huge count ends there.
        let (mut remaining, code) = (bits.vbr(5).checked_sub(1)?, read_part(bits)?);
        let (mut singles, mut tail) = (Vec::with_capacity(remaining.min(64) as usize), AbbrevTail::None);
        let mut is_usable = true;
        while remaining > 0 {
            remaining -= 1;
            match (read_part(bits)?, remaining) {
                (Single(encoding), _) if singles.len() < Self::MAX_OPERANDS => singles.push(encoding.into()),
                (Blob, 0) => tail = AbbrevTail::Blob,
                (Array, 1) => {
                    remaining = 0;
                    match read_part(bits)? {
                        Single(element) if !matches!(element, Encoding::Literal(_)) => {
                            tail = AbbrevTail::Array(element)
                        }
                        _ => is_usable = false,
                    }
                }
                _ => is_usable = false,
            }
        }
        Some(match code {
            Single(code) if is_usable => Self::of(code, singles, tail),
            _ => Self::of(Encoding::Literal(0), Vec::new(), AbbrevTail::Unusable),
        })
    }
}

/// One of the operands that the definition of an abbreviation lists.
enum DefinitionPart {
    Single(Encoding),
    Array,
    Blob,
    /// Chunks of one bit, which have no room for a value.
    Unusable,
}

#[inline(always)]
fn read_part(bits: &mut Bits<'_>) -> Option<DefinitionPart> {
    let lead = bits.peek();
    if lead & 1 == 1 {
        bits.skip(1);
        return Some(DefinitionPart::Single(Encoding::Literal(bits.vbr(8))));
    }
    bits.skip(4);
    let encoding = match lead >> 1 & 7 {
        kind::ARRAY => return Some(DefinitionPart::Array),
        kind::BLOB => return Some(DefinitionPart::Blob),
        kind::CHAR6 => Encoding::Char6,
        kind @ (kind::FIXED | kind::VBR) => match u32::try_from(bits.vbr(5)).ok()? {
            0 => Encoding::Literal(0),
            width if kind == kind::FIXED => Encoding::Fixed(width),
            1 => return Some(DefinitionPart::Unusable),
            width => Encoding::Vbr(width),
        },
        _ => return None,
    };
    encoding.is_valid().then_some(DefinitionPart::Single(encoding))
}
