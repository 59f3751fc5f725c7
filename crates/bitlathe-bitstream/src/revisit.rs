//! Reading a record again by its position, without walking the block up to it.

use alloc::vec::Vec;

use crate::abbrev::Abbrev;
use crate::bits::Bits;
use crate::cursor::{BlockHeader, Cursor, Entry, find_abbrev};
use crate::entry_id::{ENTER_BLOCK, UNABBREVIATED};
use crate::error::{Error, ErrorKind};
use crate::operands::{read_abbreviated, read_unabbreviated};

impl Cursor<'_> {
    /// Keeps what is needed to read again any record that this cursor has passed.
    pub fn to_revisit(&self) -> Revisit {
        Revisit { width: self.header.width, limit: self.limit, abbrevs: [self.shared, &self.own].concat() }
    }
}

/// Reads single records of a block by position. It borrows nothing, so it can be kept beside the bytes.
#[derive(Clone, Debug, Default)]
pub struct Revisit {
    width: u32,
    limit: u64,
    abbrevs: Vec<Abbrev>,
}

impl Revisit {
    /// The inner block whose [`entry_position`](Cursor::entry_position) is `position`, if one starts there.
    pub fn block_at(&self, bytes: &[u8], position: u64) -> Option<BlockHeader> {
        let mut cursor =
            Cursor::new(bytes, BlockHeader { id: 0, width: self.width, start: position, end: self.limit }, &[]);
        match (cursor.bits.fixed(self.width), cursor.pass_block()) {
            (ENTER_BLOCK, Ok(Entry::Block(header))) => Some(header),
            _ => None,
        }
    }

    /// Reads the record whose [`entry_position`](Cursor::entry_position) was `position`, and returns its code.
    pub fn record_at(&self, bytes: &[u8], position: u64, operands: &mut Vec<u64>) -> Result<u32, Error> {
        let mut bits = Bits::new(bytes, position);
        let (code, found) = match bits.fixed(self.width) {
            UNABBREVIATED => read_unabbreviated(&mut bits, self.limit, operands),
            id => {
                let abbrev =
                    find_abbrev(&self.abbrevs, &[], id).ok_or(Error::new(position, ErrorKind::UndefinedAbbrev))?;
                read_abbreviated(&mut bits, self.limit, abbrev, operands, &mut (0..0))
            }
        };
        let len = found.len();
        operands.truncate(len);
        u32::try_from(code)
            .ok()
            .filter(|_| bits.position() <= self.limit)
            .ok_or(Error::new(position, ErrorKind::Overflow))
    }
}
