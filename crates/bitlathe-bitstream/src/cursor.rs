//! Reading the entries of one block.

use alloc::vec::Vec;
use core::ops::Range;

use crate::abbrev::Abbrev;
use crate::bits::{Bits, WINDOW};
use crate::block_info::BlockInfo;
use crate::entry_id::{END_BLOCK, ENTER_BLOCK, FIRST_ABBREV, TOP_LEVEL_WIDTH, UNABBREVIATED};
use crate::error::{Error, ErrorKind};
use crate::operands::{read_abbreviated, read_unabbreviated, take_singles};

/// Where a block lies. It is all that is needed to [enter](Cursor::enter) the block, at any later time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockHeader {
    pub(crate) id: u32,
    /// The width in bits of the abbreviation id that starts each entry.
    pub(crate) width: u32,
    pub(crate) start: u64,
    pub(crate) end: u64,
}

impl BlockHeader {
    /// What kind of block it is.
    #[inline]
    pub fn id(&self) -> u32 {
        self.id
    }

    /// The bits of its contents, from the start of the stream. In a damaged stream they may lie past the end.
    pub fn bits(&self) -> Range<u64> {
        self.start..self.end
    }
}

/// What comes next in a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A record with this code.
    Record(u32),
    /// A block inside this one. The cursor goes on after it.
    Block(BlockHeader),
    /// The end of the block. At the top level, the end of the stream.
    End,
}

/// Reads the entries of one block, passing over the blocks inside it.
#[derive(Clone, Debug)]
pub struct Cursor<'a> {
    pub(crate) bits: Bits<'a>,
    pub(crate) header: BlockHeader,
    /// The end of the block, or of the bytes if that comes first.
    pub(crate) limit: u64,
    /// The abbreviations from BLOCKINFO. Those that the block defines itself are numbered after them.
    pub(crate) shared: &'a [Abbrev],
    pub(crate) own: Vec<Abbrev>,
    pub(crate) entry_position: u64,
    /// The bits of a word that hold an abbreviation id.
    id_mask: u64,
    blob: Range<usize>,
}

impl<'a> Cursor<'a> {
    const TOP_LEVEL: u32 = u32::MAX;

    /// A cursor outside any block, just past the stream's four magic bytes.
    pub fn top_level(bytes: &'a [u8]) -> Self {
        Self { bits: Bits::new(bytes, 32), ..Self::without_magic(bytes) }
    }

    pub(crate) fn without_magic(bytes: &'a [u8]) -> Self {
        let header = BlockHeader { id: Self::TOP_LEVEL, width: TOP_LEVEL_WIDTH, start: 0, end: 8 * bytes.len() as u64 };
        Self::new(bytes, header, &[])
    }

    /// A cursor at the start of a block.
    #[inline]
    pub fn enter(bytes: &'a [u8], header: BlockHeader, info: &'a BlockInfo) -> Self {
        Self::new(bytes, header, info.abbrevs(header.id))
    }

    #[inline]
    pub(crate) fn new(bytes: &'a [u8], header: BlockHeader, shared: &'a [Abbrev]) -> Self {
        Self {
            bits: Bits::new(bytes, header.start),
            header,
            limit: header.end.min(8 * bytes.len() as u64),
            shared,
            own: Vec::new(),
            entry_position: header.start,
            id_mask: !(u64::MAX << header.width),
            blob: 0..0,
        }
    }

    /// The bit at which the next entry starts.
    #[inline]
    pub fn position(&self) -> u64 {
        self.bits.position()
    }

    /// How many bits of the block lie ahead.
    pub fn bits_left(&self) -> u64 {
        self.limit.saturating_sub(self.position())
    }

    /// The bit at which the last entry started.
    #[inline]
    pub fn entry_position(&self) -> u64 {
        self.entry_position
    }

    /// The bytes of the stream that the last blob takes. The range is empty if there was no blob since the last call.
    #[inline]
    pub fn take_blob(&mut self) -> Range<usize> {
        core::mem::take(&mut self.blob)
    }

    /// Reads the next entry. A record's operands replace the contents of `operands`.
    ///
    /// At the top level, zeros where a block could start are padding, and end the stream.
    pub fn next(&mut self, operands: &mut Vec<u64>) -> Result<Entry, Error> {
        let next = self.next_in(operands).map(|(entry, operands)| (entry, operands.len()));
        operands.truncate(next.map_or(0, |(_, len)| len));
        next.map(|(entry, _)| entry)
    }

    /// Like [`next`](Self::next), but faster: a record's operands are returned as the first part of `room`.
    ///
    /// `room` is only scratch space, and is never shortened. Once it is as long as the longest record, reading a record
    /// neither grows nor clears it.
    #[inline(always)]
    pub fn next_in<'r>(&mut self, room: &'r mut Vec<u64>) -> Result<(Entry, &'r [u64]), Error> {
        // Most records of a function take one of these two ways (`tools/speed roundtrip`).
        let (mut bits, width) = (self.bits, self.header.width);
        let window = bits.peek();
        let id = window & self.id_mask;
        self.entry_position = bits.position();
        let (code, len) = if id == UNABBREVIATED {
            bits.skip(width.into());
            let (code, operands) = read_unabbreviated(&mut bits, self.limit, room);
            match u32::try_from(code) {
                Ok(code) => (code, operands.len()),
                Err(_) => return self.any_entry(room),
            }
        } else if let Some(abbrev) = find_abbrev(self.shared, &self.own, id)
            && let Some(code) = abbrev.plain_code
            && let Some(operands) = room.get_mut(..abbrev.operands.len())
            && let used @ ..=WINDOW = width + take_singles(window >> width, abbrev, operands)
        {
            bits.skip(used.into());
            (code, operands.len())
        } else {
            return self.any_entry(room);
        };
        if bits.position() > self.limit {
            return self.any_entry(room);
        }
        self.bits.skip(bits.position() - self.bits.position());
        Ok((Entry::Record(code), &room[..len]))
    }

    #[inline(never)]
    fn any_entry<'r>(&mut self, room: &'r mut Vec<u64>) -> Result<(Entry, &'r [u64]), Error> {
        loop {
            self.entry_position = self.bits.position();
            let mut bits = self.bits;
            let (code, operands) = match bits.fixed(self.header.width) {
                UNABBREVIATED => read_unabbreviated(&mut bits, self.limit, room),
                id @ FIRST_ABBREV.. => {
                    let Some(abbrev) = find_abbrev(self.shared, &self.own, id) else {
                        return Err(self.fault(ErrorKind::UndefinedAbbrev));
                    };
                    read_abbreviated(&mut bits, self.limit, abbrev, room, &mut self.blob)
                }
                id => {
                    self.bits = bits;
                    match id {
                        END_BLOCK => return Ok((self.end_block()?, &[])),
                        ENTER_BLOCK => return Ok((self.pass_block()?, &[])),
                        _ => self.define_abbrev()?,
                    }
                    continue;
                }
            };
            self.bits = bits;
            self.check_position()?;
            let code = u32::try_from(code).map_err(|_| self.fault(ErrorKind::Overflow))?;
            return Ok((Entry::Record(code), operands));
        }
    }

    #[inline(never)]
    fn end_block(&mut self) -> Result<Entry, Error> {
        if self.header.id == Self::TOP_LEVEL && self.entry_position <= self.limit {
            self.seek(self.entry_position);
            return Ok(Entry::End);
        }
        self.bits.align_to_word();
        self.check_position()?;
        if self.position() == self.header.end { Ok(Entry::End) } else { Err(self.fault(ErrorKind::BlockLength)) }
    }

    #[inline(never)]
    pub(crate) fn pass_block(&mut self) -> Result<Entry, Error> {
        let (id, width) = (self.bits.vbr(8), self.bits.vbr(4));
        self.bits.align_to_word();
        let len = 32 * self.bits.fixed(32);
        self.check_position()?;
        if !(1..=32).contains(&width) {
            return Err(self.fault(ErrorKind::IdWidth));
        }
        if id >= u64::from(Self::TOP_LEVEL) {
            return Err(self.fault(ErrorKind::Overflow));
        }
        let start = self.position();
        self.bits.skip(len);
        // If a block could overrun its parent, a walk of all blocks could be made to read the same bits at every level.
        if self.position() > self.header.end && self.header.id != Self::TOP_LEVEL {
            return Err(self.fault(ErrorKind::BlockLength));
        }
        Ok(Entry::Block(BlockHeader { id: id as u32, width: width as u32, start, end: start + len }))
    }

    fn define_abbrev(&mut self) -> Result<(), Error> {
        let abbrev = Abbrev::read(&mut self.bits);
        self.check_position()?;
        self.own.push(abbrev.ok_or_else(|| self.fault(ErrorKind::MalformedAbbrev))?);
        Ok(())
    }

    #[inline]
    fn check_position(&self) -> Result<(), Error> {
        if self.position() <= self.limit { Ok(()) } else { Err(self.overrun()) }
    }

    #[cold]
    fn overrun(&self) -> Error {
        self.fault(match self.position() {
            Bits::UNUSABLE_ABBREV.. => ErrorKind::MalformedAbbrev,
            Bits::OVERFLOWED.. => ErrorKind::Overflow,
            _ if self.limit < self.header.end || self.header.id == Self::TOP_LEVEL => ErrorKind::Truncated,
            _ => ErrorKind::BlockLength,
        })
    }

    fn fault(&self, kind: ErrorKind) -> Error {
        Error::new(self.entry_position, kind)
    }

    pub(crate) fn take_abbrevs(&mut self) -> Vec<Abbrev> {
        core::mem::take(&mut self.own)
    }

    /// Moves to another entry of this block. The cursor keeps the abbreviations that it has read so far.
    pub fn seek(&mut self, position: u64) {
        self.bits = Bits::new(self.bits.bytes(), position);
    }
}

#[inline(always)]
pub(crate) fn find_abbrev<'a>(shared: &'a [Abbrev], own: &'a [Abbrev], id: u64) -> Option<&'a Abbrev> {
    // The ids with a fixed meaning wrap around to indices that no list has.
    let index = id.wrapping_sub(FIRST_ABBREV) as u32 as usize;
    shared.get(index).or_else(|| own.get(index - shared.len()))
}
