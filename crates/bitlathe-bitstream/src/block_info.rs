//! The abbreviations that a BLOCKINFO block shares among all later blocks.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::abbrev::Abbrev;
use crate::cursor::{BlockHeader, Cursor, Entry};
use crate::error::{Error, ErrorKind};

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

    /// Reads a BLOCKINFO block. Inner blocks, and the names that it may give to blocks and records, are ignored.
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
                Entry::Record(_) | Entry::Block(_) => {}
                Entry::End => return Ok(info),
            }
        }
    }

    #[inline]
    pub(crate) fn abbrevs(&self, block: u32) -> &[Abbrev] {
        self.shared.get(&block).map_or(&[], Vec::as_slice)
    }
}
