//! Visiting the records of a block, and noting the unknown blocks and records that are left out.

use alloc::vec::Vec;
use core::ops::Range;

use bitlathe_bitstream::{BlockHeader, BlockInfo, Cursor, Entry, Unread};
use bitlathe_ir::Skipped;

use crate::codes::{block, metadata};
use crate::error::{Result, error};
use crate::producer::is_from_newer_release;
use crate::record::{from_bytes, record_buffer, unknown_record};

/// A module's header lists at most this many kinds of unknown blocks and records.
const MOST_SKIPPED_KINDS: usize = 16;

/// A block, with all that is needed to read it.
#[derive(Clone, Copy)]
pub(crate) struct BlockView<'a> {
    pub(crate) stream: &'a [u8],
    pub(crate) header: BlockHeader,
    pub(crate) info: &'a BlockInfo,
}

impl<'a> BlockView<'a> {
    #[inline]
    pub(crate) fn cursor(self) -> Cursor<'a> {
        Cursor::enter(self.stream, self.header, self.info)
    }

    pub(crate) fn len_in_bits(self) -> u64 {
        self.header.bits().end - self.header.bits().start
    }
}

/// A record as [`Walker::for_each_record`] finds it.
pub(crate) struct FoundRecord<'a> {
    pub(crate) code: u32,
    pub(crate) words: &'a [u64],
    /// The position of the record in the stream.
    pub(crate) bit: u64,
    /// The operands, if they were left in the stream. `words` is then empty.
    pub(crate) unread: Option<Unread>,
    /// Where the blob of a record of metadata strings lies. The bytes of any other blob are added to `words`.
    pub(crate) blob: Range<usize>,
}

/// What to do with the operands of a long record.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LongRecords {
    Read,
    /// Leave them in the stream, because a link needs few of a library's attribute groups and constants.
    LeaveUnread,
}

/// What a visitor made of a record.
pub(crate) enum Visited {
    Known,
    /// LLVM's reader would ignore the record, so it is left out and listed.
    Unknown,
}

/// Reads blocks of records, and collects what they hold that is unknown.
#[derive(Default)]
pub(crate) struct Walker {
    /// The buffer for one record's operands.
    pub(crate) room: Vec<u64>,
    skipped: Vec<Skipped>,
}

impl Walker {
    pub(crate) fn new() -> Self {
        Self { room: record_buffer(), skipped: Vec::new() }
    }

    /// Calls `visit` with each record of a block, and adds the record's position to any error. Inner blocks are skipped.
    #[inline]
    pub(crate) fn for_each_record(
        &mut self,
        view: BlockView<'_>,
        long: LongRecords,
        mut visit: impl FnMut(FoundRecord<'_>) -> Result<Visited>,
    ) -> Result<()> {
        let (mut cursor, mut joined) = (view.cursor(), Vec::new());
        loop {
            let passed = (long == LongRecords::LeaveUnread).then(|| cursor.pass_long_record()).flatten();
            let (code, mut words, unread) = match passed {
                Some((code, unread)) => (code, &[][..], Some(unread)),
                None => match cursor.next_in(&mut self.room)? {
                    (Entry::Record(code), words) => (code, words, None),
                    (Entry::Block(inner), _) => {
                        self.skip(Skipped::new(inner.id(), None, cursor.entry_position()));
                        continue;
                    }
                    (Entry::End, _) => return Ok(()),
                },
            };
            let (bit, blob) = (cursor.entry_position(), cursor.take_blob());
            if !blob.is_empty() && (view.header.id(), code) != (block::METADATA, metadata::STRINGS) {
                join(&mut joined, words, &view.stream[blob.clone()]);
                words = &joined;
            }
            match visit(FoundRecord { code, words, bit, unread, blob }).map_err(|error| error.at(bit))? {
                Visited::Known => {}
                Visited::Unknown => self.skip(Skipped::new(view.header.id(), Some(code), bit)),
            }
        }
    }

    /// Notes that a block or record is left out.
    #[cold]
    pub(crate) fn skip(&mut self, skipped: Skipped) {
        add_kind(&mut self.skipped, skipped);
    }

    pub(crate) fn has_skipped(&self) -> bool {
        !self.skipped.is_empty()
    }

    /// Moves what has been left out to a header's `list`.
    ///
    /// A release after the newest known one has given such a block or record a meaning, so its files are refused.
    pub(crate) fn report_skipped(&mut self, producer: Option<&[u8]>, list: &mut Vec<Skipped>) -> Result<()> {
        if let Some(first) = self.skipped.first().filter(|_| producer.is_some_and(is_from_newer_release)) {
            let unknown_block = || error!(Unknown, "unknown block {}", first.block);
            return Err(first
                .record
                .map_or_else(unknown_block, |code| unknown_record(first.block, code))
                .at(first.bit));
        }
        self.skipped.drain(..).for_each(|skipped| add_kind(list, skipped));
        Ok(())
    }
}

/// Adds `skipped` to the list, unless that has one of the same kind or is full.
pub(crate) fn add_kind(list: &mut Vec<Skipped>, skipped: Skipped) {
    let is_new = list.iter().all(|listed| (listed.block, listed.record) != (skipped.block, skipped.record));
    if is_new && list.len() < MOST_SKIPPED_KINDS {
        list.push(skipped);
    }
}

/// LLVM's reader takes the bytes of a blob as further operands. LLVM's writer never relies on that, but others may.
#[cold]
fn join(joined: &mut Vec<u64>, words: &[u64], blob: &[u8]) {
    joined.clear();
    joined.extend(words.iter().copied().chain(from_bytes(blob)));
}
