//! Taking a record's operands apart.

use alloc::vec::Vec;

use crate::codes::block_name;
use crate::error::{Error, Result, ensure, error};

#[cold]
pub(crate) fn unknown_record(block: u32, code: u32) -> Error {
    error!(Unknown, "unknown record {code} in the {} block", block_name(block).unwrap_or_default())
}

/// A buffer for the operands of one record. It is large enough for nearly all records.
pub(crate) fn record_buffer() -> Vec<u64> {
    Vec::with_capacity(120)
}

/// Text has one byte in each operand. Some writers sign-extend the bytes above 127, so the high bits are dropped.
pub(crate) fn to_bytes(words: &[u64]) -> impl ExactSizeIterator<Item = u8> {
    words.iter().map(|&word| word as u8)
}

pub(crate) fn from_bytes(bytes: &[u8]) -> impl ExactSizeIterator<Item = u64> {
    bytes.iter().map(|&byte| byte.into())
}

/// An operand as a position in a table. An operand that does not fit `usize` becomes a position that no table has.
#[inline]
pub(crate) fn to_index(word: u64) -> usize {
    usize::try_from(word).unwrap_or(usize::MAX)
}

/// The row of `table` that an operand names.
#[inline]
pub(crate) fn look_up<'a, T>(table: &'a [T], word: u64, what: &str) -> Result<&'a T> {
    table.get(to_index(word)).ok_or_else(|| error!(Malformed, "{what} {word} is not defined"))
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

    /// Takes a field that older releases lack, and that means 0 when it is absent.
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

    /// Takes a count, and then that many operands.
    pub(crate) fn counted(&mut self) -> Result<&'a [u64]> {
        let count = self.next()?;
        self.take(count)
    }

    /// Takes the operands up to the next zero, and that zero.
    pub(crate) fn terminated(&mut self) -> Result<&'a [u64]> {
        let len = self.0.iter().position(|&word| word == 0).ok_or_else(too_short)?;
        Ok(&self.take(len as u64 + 1)?[..len])
    }

    #[inline]
    pub(crate) fn rest(&mut self) -> &'a [u64] {
        core::mem::take(&mut self.0)
    }

    /// Refuses the record if a field other than 0 is left, because dropping that field might change the meaning.
    ///
    /// Zeros are let through: LLVM appends fields so that 0 means the same as their absence, and vendors pad with them.
    #[inline]
    pub(crate) fn finish(&self, what: &str) -> Result<()> {
        ensure!(self.0.is_empty() || are_zeros(self.0), Unknown, "unknown field at the end of {what} record");
        Ok(())
    }
}

#[inline]
pub(crate) fn are_zeros(words: &[u64]) -> bool {
    words.iter().all(|&word| word == 0)
}

#[cold]
fn too_short() -> Error {
    error!(Malformed, "a record is too short")
}
