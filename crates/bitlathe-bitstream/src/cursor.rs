//! Reading the entries of one block.

use alloc::vec::Vec;
use core::ops::Range;

use crate::abbrev::Tail;
use crate::entry_id::{END_BLOCK, ENTER_BLOCK, FIRST_ABBREV, TOP_LEVEL_WIDTH, UNABBREVIATED};
use crate::vbr6::{LONG_RUN, Run};
use crate::{Abbrev, Bits, BlockInfo, Encoding, Error, ErrorKind};

/// Where a block lies. It is all that is needed to [enter](Cursor::enter) the block, at any later time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockHeader {
    id: u32,
    width: u32,
    start: u64,
    end: u64,
}

impl BlockHeader {
    /// What kind of block it is.
    #[inline]
    pub fn id(&self) -> u32 {
        self.id
    }

    pub(crate) fn id_width(&self) -> u32 {
        self.width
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
    /// The end of the block, or at the top level of the stream.
    End,
}

/// Reads the entries of one block, passing over the blocks inside it.
#[derive(Clone, Debug)]
pub struct Cursor<'a> {
    bits: Bits<'a>,
    header: BlockHeader,
    /// The end of the block, or of the bytes if that comes first.
    limit: u64,
    shared: &'a [Abbrev],
    own: Vec<Abbrev>,
    entry_position: u64,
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
    fn new(bytes: &'a [u8], header: BlockHeader, shared: &'a [Abbrev]) -> Self {
        Self {
            bits: Bits::new(bytes, header.start),
            header,
            limit: header.end.min(8 * bytes.len() as u64),
            shared,
            own: Vec::new(),
            entry_position: header.start,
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

    /// Where in the stream the last blob lies, the first time that this is asked; otherwise an empty range.
    #[inline]
    pub fn take_blob(&mut self) -> Range<usize> {
        core::mem::take(&mut self.blob)
    }

    /// Reads the next entry. A record's operands replace the contents of `operands`.
    ///
    /// At the top level, zeros where a block could start are padding, and end the stream.
    #[inline(always)]
    pub fn next(&mut self, operands: &mut Vec<u64>) -> Result<Entry, Error> {
        operands.clear();
        loop {
            self.entry_position = self.bits.position();
            let mut bits = self.bits;
            let code = match bits.fixed(self.header.width) {
                UNABBREVIATED => read_unabbreviated(&mut bits, self.limit, operands),
                id @ FIRST_ABBREV.. => {
                    let Some(abbrev) = find_abbrev(self.shared, &self.own, id) else {
                        return Err(self.fault(ErrorKind::UndefinedAbbrev));
                    };
                    read_abbreviated(&mut bits, self.limit, abbrev, operands, &mut self.blob)
                }
                id => {
                    self.bits.skip(self.header.width.into());
                    match id {
                        END_BLOCK => return self.end_block(),
                        ENTER_BLOCK => return self.pass_block(),
                        _ => self.define_abbrev()?,
                    }
                    continue;
                }
            };
            self.bits = bits;
            self.check_position()?;
            return u32::try_from(code).map(Entry::Record).map_err(|_| self.fault(ErrorKind::Overflow));
        }
    }

    /// Gives `visit` the position and the first `N` operands of each record ahead, which is faster than reading them.
    ///
    /// It stops before the first entry that is not a sound record with this `code` and at least that many operands. It
    /// also stops at an abbreviated record, unless that has just `N` single operands.
    #[inline(always)]
    pub fn skim<const N: usize, E>(
        &mut self,
        code: u32,
        mut visit: impl FnMut(u64, [u64; N]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut bits, mut operands) = (self.bits, [0; N]);
        loop {
            let found = match bits.fixed(self.header.width) {
                UNABBREVIATED => skim_unabbreviated(&mut bits, self.limit, &mut operands),
                id => find_abbrev(self.shared, &self.own, id).and_then(|it| read_singles(&mut bits, it, &mut operands)),
            };
            if found != Some(code.into()) || bits.position() > self.limit {
                return Ok(());
            }
            self.entry_position = core::mem::replace(&mut self.bits, bits).position();
            visit(self.entry_position, operands)?;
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
    fn pass_block(&mut self) -> Result<Entry, Error> {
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
        // A block that overruns its parent would let a walk read the same bits once for every level.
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

    /// Keeps what is needed to read again any record that this cursor has passed.
    pub fn to_revisit(&self) -> Revisit {
        Revisit { width: self.header.width, limit: self.limit, abbrevs: [self.shared, &self.own].concat() }
    }

    /// Goes on at another entry of this block. The abbreviations that it knows stay the same.
    pub fn seek(&mut self, position: u64) {
        self.bits = Bits::new(self.bits.bytes(), position);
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
        operands.clear();
        let code = match bits.fixed(self.width) {
            UNABBREVIATED => read_unabbreviated(&mut bits, self.limit, operands),
            id => {
                let abbrev =
                    find_abbrev(&self.abbrevs, &[], id).ok_or(Error::new(position, ErrorKind::UndefinedAbbrev))?;
                read_abbreviated(&mut bits, self.limit, abbrev, operands, &mut (0..0))
            }
        };
        u32::try_from(code)
            .ok()
            .filter(|_| bits.position() <= self.limit)
            .ok_or(Error::new(position, ErrorKind::Overflow))
    }
}

#[inline(always)]
fn find_abbrev<'a>(shared: &'a [Abbrev], own: &'a [Abbrev], id: u64) -> Option<&'a Abbrev> {
    let index = id.checked_sub(FIRST_ABBREV)? as usize;
    shared.get(index).or_else(|| own.get(index - shared.len()))
}

/// Checks a count of items that take at least `least` bits each. A count that the block has no room for becomes 0, and
/// moves the position past `limit`, so nothing is ever allocated on a stream's word alone.
#[inline(always)]
fn checked_count(count: u64, bits: &mut Bits<'_>, limit: u64, least: u64) -> u64 {
    if count.saturating_mul(least) <= limit.saturating_sub(bits.position()) {
        return count;
    }
    bits.skip(limit + 1);
    0
}

/// A loop and not `extend`, whose closure would keep the reader's state in memory.
#[inline(always)]
fn read_run(run: &mut Run<'_, '_>, count: u64, operands: &mut Vec<u64>) {
    if count >= LONG_RUN {
        run.apart(|run| read_long_run(run, count, operands));
        return;
    }
    for _ in 0..count {
        operands.push(run.next());
    }
}

#[inline(always)]
fn read_long_run(run: &mut Run<'_, '_>, count: u64, operands: &mut Vec<u64>) {
    for _ in 0..count / 4 {
        operands.extend(run.four_characters().unwrap_or_else(|| [run.next(), run.next(), run.next(), run.next()]));
    }
    for _ in 0..count % 4 {
        operands.push(run.next());
    }
}

#[inline(always)]
fn read_unabbreviated(bits: &mut Bits<'_>, limit: u64, operands: &mut Vec<u64>) -> u64 {
    let (code, mut run) = (bits.vbr(6), Run::new(bits));
    let count = checked_count(run.next(), run.bits, limit, 6);
    read_run(&mut run, count, operands);
    code
}

#[inline(always)]
fn skim_unabbreviated<const N: usize>(bits: &mut Bits<'_>, limit: u64, operands: &mut [u64; N]) -> Option<u64> {
    let (code, mut run) = (bits.vbr(6), Run::new(bits));
    let rest = checked_count(run.next(), run.bits, limit, 6).checked_sub(N as u64)?;
    for operand in operands {
        *operand = run.next();
    }
    run.skip(rest);
    Some(code)
}

#[inline(always)]
fn read_singles<const N: usize>(bits: &mut Bits<'_>, abbrev: &Abbrev, operands: &mut [u64; N]) -> Option<u64> {
    let (Ok(packings), Tail::None) = (<&[_; N]>::try_from(&abbrev.operands[..]), abbrev.tail) else { return None };
    let code = abbrev.code.read(bits);
    for (operand, packing) in operands.iter_mut().zip(packings) {
        *operand = packing.read(bits);
    }
    Some(code)
}

#[inline(always)]
fn read_abbreviated(
    bits: &mut Bits<'_>,
    limit: u64,
    abbrev: &Abbrev,
    operands: &mut Vec<u64>,
    blob: &mut Range<usize>,
) -> u64 {
    let code = abbrev.code.read(bits);
    for packing in &abbrev.operands {
        operands.push(packing.read(bits));
    }
    match abbrev.tail {
        Tail::None => {}
        Tail::Array(Encoding::Vbr(6)) => {
            let mut run = Run::new(bits);
            let count = checked_count(run.next(), run.bits, limit, 6);
            read_run(&mut run, count, operands);
        }
        Tail::Array(element) => bits.apart(|bits| read_array(bits, limit, element, operands)),
        Tail::Blob => bits.apart(|bits| read_blob(bits, limit, blob)),
    }
    code
}

#[inline(always)]
fn read_array(bits: &mut Bits<'_>, limit: u64, element: Encoding, operands: &mut Vec<u64>) {
    let count = checked_count(bits.vbr(6), bits, limit, 1);
    for _ in 0..count {
        operands.push(element.read(bits));
    }
}

fn read_blob(bits: &mut Bits<'_>, limit: u64, blob: &mut Range<usize>) {
    let len = checked_count(bits.vbr(6), bits, limit, 8);
    bits.align_to_word();
    let start = bits.position();
    bits.skip(8 * len);
    *blob = if bits.position() <= limit { (start / 8) as usize..(bits.position() / 8) as usize } else { 0..0 };
    bits.align_to_word();
}
