//! Reads the little-endian headers of containers, and checks every offset and size that they give.

use core::fmt::Display;
use core::ops::Range;

use crate::{Error, ErrorKind, Result};

/// A position in a container. Reading a field moves past it.
#[derive(Clone, Copy)]
pub(super) struct FieldCursor<'a> {
    /// What the container is called in messages, such as "offload bundle".
    format: &'static str,
    bytes: &'a [u8],
    position: usize,
}

impl<'a> FieldCursor<'a> {
    pub(super) fn new(format: &'static str, bytes: &'a [u8]) -> Self {
        Self { format, bytes, position: 0 }
    }

    pub(super) fn position(&self) -> usize {
        self.position
    }

    /// Another cursor, at `offset` from the start of the container.
    pub(super) fn at(&self, offset: u64) -> Result<Self> {
        Ok(Self { position: self.range(offset, 0)?.start, ..*self })
    }

    /// Ends the container after the `size` bytes that its header claims.
    pub(super) fn truncate(&mut self, size: u64) -> Result<()> {
        self.bytes = &self.bytes[self.range(0, size)?];
        Ok(())
    }

    /// The `size` bytes at `offset`, which must lie inside the container.
    pub(super) fn range(&self, offset: u64, size: u64) -> Result<Range<usize>> {
        let (end, length) = (offset.saturating_add(size), self.bytes.len());
        if end > length as u64 {
            return Err(self.damaged(format_args!("it is truncated: it needs {end} bytes, and has {length}")));
        }
        Ok(offset as usize..end as usize)
    }

    pub(super) fn bytes(&mut self, count: u64) -> Result<&'a [u8]> {
        let range = self.range(self.position as u64, count)?;
        self.position = range.end;
        Ok(&self.bytes[range])
    }

    /// An unsigned number of `width` bytes, which is at most 8.
    pub(super) fn number(&mut self, width: u64) -> Result<u64> {
        Ok(self.bytes(width)?.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    /// Everything from here to the end of the container.
    pub(super) fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.position..).unwrap_or_default()
    }

    pub(super) fn damaged(&self, cause: impl Display) -> Error {
        damaged(self.format, cause)
    }

    pub(super) fn unknown_version(&self, version: u64) -> Error {
        Error::new(ErrorKind::Unsupported, format_args!("version {version} of the {} format is unknown", self.format))
    }

    /// Refuses parts that add up to more than the container.
    ///
    /// Each part is decoded separately, so parts that share their bytes would multiply the cost of a small file.
    pub(super) fn check_total_size<'r>(&self, parts: impl Iterator<Item = &'r Range<usize>>) -> Result<()> {
        let total = parts.fold(0_usize, |total, part| total.saturating_add(part.len()));
        if total > self.bytes.len() { Err(self.damaged("its parts overlap")) } else { Ok(()) }
    }
}

pub(super) fn damaged(format: &str, cause: impl Display) -> Error {
    Error::new(ErrorKind::Malformed, format_args!("a damaged {format}: {cause}"))
}

/// Where `part`, which was cut from `whole`, lies in it.
pub(super) fn place_in(whole: &[u8], part: &[u8]) -> Range<usize> {
    let start = part.first().and_then(|first| whole.element_offset(first)).unwrap_or(0);
    start..start + part.len()
}
