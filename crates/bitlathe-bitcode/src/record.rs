//! Taking a record's operands apart.

use alloc::vec::Vec;

use bitlathe_bitstream::{BlockHeader, Cursor, Entry};

use crate::codes::block_name;
use crate::error::{Error, Result, ensure, error};

#[cold]
pub(crate) fn unknown_record(block: u32, code: u32) -> Error {
    error!(Unknown, "unknown record {code} in the {} block", block_name(block).unwrap_or_default())
}

#[cold]
pub(crate) fn unknown_block(header: BlockHeader) -> Error {
    error!(Unknown, "unknown or misplaced block {}", header.id()).at(header.bits().start)
}

/// A buffer for one record, which few records will have to grow.
pub(crate) fn record_buffer() -> Vec<u64> {
    Vec::with_capacity(120)
}

/// Text is one byte an operand. Some writers extend high bytes by their sign.
pub(crate) fn to_bytes(words: &[u64]) -> impl ExactSizeIterator<Item = u8> {
    words.iter().map(|&word| word as u8)
}

pub(crate) fn from_bytes(bytes: &[u8]) -> impl ExactSizeIterator<Item = u64> {
    bytes.iter().map(|&byte| byte.into())
}

/// The operands of a record whose writer put its text in a blob, which LLVM never does.
#[cold]
pub(crate) fn with_blob(words: &[u64], blob: &[u8]) -> Vec<u64> {
    words.iter().copied().chain(from_bytes(blob)).collect()
}

/// An operand as a position in a table. One that is too large for any table stays so.
#[inline]
pub(crate) fn to_index(word: u64) -> usize {
    usize::try_from(word).unwrap_or(usize::MAX)
}

/// The row of `table` that an operand names.
#[inline]
pub(crate) fn look_up<'a, T>(table: &'a [T], word: u64, what: &str) -> Result<&'a T> {
    table.get(to_index(word)).ok_or_else(|| error!(Malformed, "{what} {word} is not defined"))
}

/// Calls `visit` with each record of a block that holds no other blocks, and says where it failed.
#[inline]
pub(crate) fn for_each_record(
    mut cursor: Cursor<'_>,
    room: &mut Vec<u64>,
    mut visit: impl FnMut(u32, &[u64], &mut Cursor<'_>) -> Result<()>,
) -> Result<()> {
    loop {
        match cursor.next_in(room)? {
            (Entry::End, _) => return Ok(()),
            (Entry::Block(header), _) => return Err(unknown_block(header)),
            (Entry::Record(code), words) => {
                visit(code, words, &mut cursor).map_err(|error| error.at(cursor.entry_position()))?
            }
        }
    }
}

/// The operands of a record that have not been taken yet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Operands<'a>(pub(crate) &'a [u64]);

impl<'a> Operands<'a> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub(crate) fn optional(&mut self) -> Option<u64> {
        self.0.split_off_first().copied()
    }

    #[inline]
    pub(crate) fn next(&mut self) -> Result<u64> {
        self.optional().ok_or_else(too_short)
    }

    /// A field that older releases lack.
    #[inline]
    pub(crate) fn or_zero(&mut self) -> u64 {
        self.optional().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn flag(&mut self) -> Result<bool> {
        Ok(self.next()? != 0)
    }

    pub(crate) fn take(&mut self, count: u64) -> Result<&'a [u64]> {
        self.0.split_off(..to_index(count)).ok_or_else(too_short)
    }

    /// A run that its length precedes.
    pub(crate) fn counted(&mut self) -> Result<&'a [u64]> {
        let count = self.next()?;
        self.take(count)
    }

    /// A run that a zero ends.
    pub(crate) fn terminated(&mut self) -> Result<&'a [u64]> {
        let len = self.0.iter().position(|&word| word == 0).ok_or_else(too_short)?;
        Ok(&self.take(len as u64 + 1)?[..len])
    }

    #[inline]
    pub(crate) fn rest(&mut self) -> &'a [u64] {
        core::mem::take(&mut self.0)
    }

    /// Refuses a field that was not taken: a newer release may have given it a meaning.
    #[inline]
    pub(crate) fn finish(&self, what: &str) -> Result<()> {
        ensure!(self.is_empty(), Unknown, "unknown field at the end of {what} record");
        Ok(())
    }
}

#[cold]
fn too_short() -> Error {
    error!(Malformed, "a record is too short")
}
