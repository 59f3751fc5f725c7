//! Writing blocks, records and abbreviations.

use alloc::vec::Vec;

use crate::abbrev::{Abbrev, AbbrevTail, kind};
use crate::bits::Bits;
use crate::block_info::BlockInfo;
use crate::cursor::{Cursor, Entry};
use crate::encoding::Encoding;
use crate::entry_id::{DEFINE_ABBREV, END_BLOCK, ENTER_BLOCK, FIRST_ABBREV, TOP_LEVEL_WIDTH, UNABBREVIATED};
use crate::packing::Packing;
use crate::sink::{Sink, StreamEnd, WIDEST};

/// An abbreviation that has been written, with the id that records name it by.
#[derive(Clone, Debug)]
pub struct Defined {
    id: u64,
    abbrev: Abbrev,
}

impl Defined {
    /// Packs the abbreviation's id, the code and the single operands into one number, if they are small enough.
    /// Returns that number, its width, and the operands that are left for an array.
    #[inline(always)]
    fn pack_singles<'a>(&self, id_width: u32, code: u32, operands: &'a [u64]) -> Option<(u64, u32, &'a [u64])> {
        let (singles, rest) = operands.split_at_checked(self.abbrev.operands.len())?;
        let (code, code_width) = self.abbrev.code.pack_in_one(code.into())?;
        let (mut bits, mut width) = (self.id | code << id_width, id_width + code_width);
        for (packing, &operand) in self.abbrev.operands.iter().zip(singles) {
            let (own_bits, own_width) = packing.pack(operand)?;
            (bits, width) = (bits | own_bits.wrapping_shl(width), width + own_width);
        }
        (width <= WIDEST).then_some((bits, width, rest))
    }
}

/// Writes a stream.
#[derive(Clone, Debug)]
pub struct Writer {
    bytes: Vec<u8>,
    end: StreamEnd,
    id_width: u32,
    next_abbrev: u64,
    /// The block id of each abbreviation in BLOCKINFO.
    shared: Vec<u32>,
}

impl Writer {
    /// A stream that starts with these four bytes.
    pub fn new(magic: [u8; 4]) -> Self {
        let mut writer = Self::raw();
        writer.with_sink(|sink| sink.put_bytes(&magic));
        writer
    }

    /// A stream with no magic, for bare numbers.
    pub fn raw() -> Self {
        Self {
            bytes: Vec::new(),
            end: StreamEnd::default(),
            id_width: TOP_LEVEL_WIDTH,
            next_abbrev: FIRST_ABBREV,
            shared: Vec::new(),
        }
    }

    /// The bytes, padded with zeros to a whole word.
    pub fn finish(mut self) -> Vec<u8> {
        self.align_to_word();
        self.bytes.truncate(self.end.len);
        self.bytes
    }

    /// Makes room for this many more bytes.
    pub fn reserve(&mut self, bytes: usize) {
        self.bytes.reserve(bytes);
    }

    /// A number in `width` bits, up to 32, which it must fit.
    #[inline]
    pub fn fixed(&mut self, value: u64, width: u32) {
        self.with_sink(|sink| sink.put(value, width));
    }

    /// A number in chunks of `width` bits, from 2 to 32.
    #[inline]
    pub fn vbr(&mut self, value: u64, width: u32) {
        self.with_sink(|sink| sink.vbr(value, width));
    }

    fn align_to_word(&mut self) {
        self.with_sink(|sink| sink.align_to_word());
    }

    #[inline(always)]
    fn with_sink<R>(&mut self, write: impl FnOnce(&mut Sink<'_>) -> R) -> R {
        let mut sink = Sink { bytes: &mut self.bytes, end: self.end };
        let result = write(&mut sink);
        self.end = sink.end;
        result
    }
}

/// Blocks.
impl Writer {
    /// A block whose entries `contents` writes. Their ids are `id_width` bits wide, which must hold every abbreviation.
    ///
    /// # Panics
    /// If the block is longer than 16 GiB, which is the greatest length that its header can state.
    #[inline]
    pub fn block<R>(&mut self, id: u32, id_width: u32, contents: impl FnOnce(&mut Self) -> R) -> R {
        self.open_block(id, id_width);
        self.block_contents(id, id_width, contents)
    }

    /// A writer for blocks that are written separately, perhaps on another thread, and put in by
    /// [`splice`](Self::splice). The new writer knows the BLOCKINFO abbreviations that this writer has defined so far.
    pub fn side_writer(&self) -> Self {
        Self { shared: self.shared.clone(), ..Self::raw() }
    }

    /// Copies in the blocks that a [side writer](Self::side_writer) wrote. `blocks` is what its `finish` returned.
    ///
    /// # Panics
    /// If `blocks` holds anything but whole blocks.
    pub fn splice(&mut self, blocks: &[u8]) {
        let (mut cursor, mut operands) = (Cursor::without_magic(blocks), Vec::new());
        while let Entry::Block(header) = cursor.next(&mut operands).expect("a side writer wrote these") {
            // Contents are word-aligned, so only the header depends on where a block stands.
            self.open_block(header.id(), header.width);
            let bits = header.bits();
            self.with_sink(|sink| sink.put_bytes(&blocks[(bits.start / 8) as usize - 4..(bits.end / 8) as usize]));
        }
    }

    /// A writer for records that are written separately, perhaps on another thread, and then added to the current block
    /// by [`append`](Self::append). They may use this block's abbreviations, but must not define any, hold a blob or
    /// open a block: those depend on their place in the stream.
    ///
    /// ```
    /// use bitlathe_bitstream::Writer;
    ///
    /// let (mut direct, mut joined) = (Writer::new(*b"DEMO"), Writer::new(*b"DEMO"));
    /// direct.block(8, 3, |writer| writer.record(1, &[20, 300]));
    /// joined.block(8, 3, |writer| {
    ///     let mut apart = writer.record_writer();
    ///     apart.record(1, &[20, 300]);
    ///     writer.append(apart);
    /// });
    /// assert_eq!(joined.finish(), direct.finish());
    /// ```
    pub fn record_writer(&self) -> Self {
        Self { id_width: self.id_width, ..Self::raw() }
    }

    /// Copies in all that a [record writer](Self::record_writer) wrote.
    pub fn append(&mut self, mut records: Self) {
        let width = records.with_sink(|sink| sink.position());
        let bytes = records.finish();
        self.reserve(bytes.len());
        let mut bits = Bits::new(&bytes, 0);
        self.with_sink(|sink| {
            while let left @ 1.. = (width - bits.position()).min(WIDEST.into()) {
                sink.put(bits.peek() & !(u64::MAX << left), left as u32);
                bits.skip(left);
            }
        });
    }

    #[inline]
    fn open_block(&mut self, id: u32, id_width: u32) {
        self.fixed(ENTER_BLOCK, self.id_width);
        self.vbr(id.into(), 8);
        self.vbr(id_width.into(), 4);
        self.align_to_word();
    }

    #[inline]
    fn block_contents<R>(&mut self, id: u32, id_width: u32, contents: impl FnOnce(&mut Self) -> R) -> R {
        let length_at = self.end.len;
        self.fixed(0, 32);
        let outer = (self.id_width, self.next_abbrev);
        (self.id_width, self.next_abbrev) = (id_width, self.first_unshared(id));
        let result = contents(self);
        self.fixed(END_BLOCK, id_width);
        self.align_to_word();
        (self.id_width, self.next_abbrev) = outer;
        let words = u32::try_from((self.end.len - length_at) / 4 - 1).expect("a block is under 16 GiB");
        self.bytes[length_at..length_at + 4].copy_from_slice(&words.to_le_bytes());
        result
    }

    fn first_unshared(&self, block: u32) -> u64 {
        FIRST_ABBREV + self.shared.iter().filter(|&&id| id == block).count() as u64
    }
}

/// Abbreviations.
impl Writer {
    /// Defines an abbreviation for the rest of the current block.
    pub fn define(&mut self, abbrev: Abbrev) -> Defined {
        self.write_definition(&abbrev);
        self.next_abbrev += 1;
        Defined { id: self.next_abbrev - 1, abbrev }
    }

    /// Writes the BLOCKINFO block. `contents` gets a function that defines an abbreviation for all later blocks of one
    /// id.
    pub fn block_info<R>(&mut self, contents: impl FnOnce(&mut dyn FnMut(u32, Abbrev) -> Defined) -> R) -> R {
        self.shared.clear();
        self.block(BlockInfo::BLOCK_ID, 2, |writer| {
            contents(&mut |block, abbrev| {
                if writer.shared.last() != Some(&block) {
                    writer.record(BlockInfo::SET_BLOCK, &[block.into()]);
                }
                writer.write_definition(&abbrev);
                let id = writer.first_unshared(block);
                writer.shared.push(block);
                Defined { id, abbrev }
            })
        })
    }

    fn write_definition(&mut self, abbrev: &Abbrev) {
        let tail_parts = match abbrev.tail {
            AbbrevTail::None | AbbrevTail::Unusable => 0,
            AbbrevTail::Blob => 1,
            AbbrevTail::Array(_) => 2,
        };
        self.fixed(DEFINE_ABBREV, self.id_width);
        self.vbr(1 + abbrev.operands.len() as u64 + tail_parts, 5);
        self.write_encoding(abbrev.code.encoding);
        abbrev.operands.iter().for_each(|packing| self.write_encoding(packing.encoding));
        match abbrev.tail {
            AbbrevTail::None | AbbrevTail::Unusable => {}
            AbbrevTail::Blob => self.write_kind(kind::BLOB),
            AbbrevTail::Array(element) => {
                self.write_kind(kind::ARRAY);
                self.write_encoding(element);
            }
        }
    }

    fn write_encoding(&mut self, encoding: Encoding) {
        match encoding {
            Encoding::Literal(value) => {
                self.fixed(1, 1);
                self.vbr(value, 8);
            }
            Encoding::Fixed(width) | Encoding::Vbr(width) => {
                self.write_kind(if matches!(encoding, Encoding::Fixed(_)) { kind::FIXED } else { kind::VBR });
                self.vbr(width.into(), 5);
            }
            Encoding::Char6 => self.write_kind(kind::CHAR6),
        }
    }

    fn write_kind(&mut self, kind: u64) {
        // The low bit is clear, which says that this is no literal.
        self.fixed(kind << 1, 4);
    }
}

/// Records.
impl Writer {
    /// A record without an abbreviation.
    pub fn record(&mut self, code: u32, operands: &[u64]) {
        let id_width = self.id_width;
        self.with_sink(|sink| {
            let held = sink.gather_vbr6((UNABBREVIATED, id_width), &[code.into()]);
            sink.vbr6_array(held, operands);
        });
    }

    /// Writes a record with the first of `abbrevs` that can hold it, or without an abbreviation if none can.
    #[inline]
    pub fn record_using(&mut self, abbrevs: &[Defined], code: u32, operands: &[u64]) {
        let Some(first) = abbrevs.first() else { return self.record(code, operands) };
        match first.pack_singles(self.id_width, code, operands) {
            Some((bits, width, [])) if first.abbrev.tail == AbbrevTail::None => {
                self.with_sink(|sink| sink.put(bits, width))
            }
            Some((bits, width, rest)) if first.abbrev.tail == AbbrevTail::Array(Encoding::Vbr(6)) => {
                self.with_sink(|sink| sink.vbr6_array((bits, width), rest));
            }
            _ => self.try_each(abbrevs, code, operands),
        }
    }

    /// Writes the same as [`record_using`](Self::record_using), but is always inlined. Where the compiler knows the
    /// number of operands, a record that fits one store then takes no loop.
    #[inline(always)]
    pub fn short_record_using(&mut self, abbrevs: &[Defined], code: u32, operands: &[u64]) {
        if let Some(first) = abbrevs.first()
            && first.abbrev.operands.len() == operands.len()
            && matches!(first.abbrev.tail, AbbrevTail::None)
            && let Some((bits, width, _)) = first.pack_singles(self.id_width, code, operands)
        {
            return self.with_sink(|sink| sink.put(bits, width));
        }
        self.try_each(abbrevs, code, operands);
    }

    #[inline(never)]
    fn try_each(&mut self, abbrevs: &[Defined], code: u32, operands: &[u64]) {
        for defined in abbrevs {
            let mut sink = Sink { bytes: &mut self.bytes, end: self.end };
            sink.put(defined.id, self.id_width);
            if try_abbreviated(&mut sink, &defined.abbrev, code, operands).is_some() {
                self.end = sink.end;
                return;
            }
        }
        self.record(code, operands);
    }

    /// A record that ends in a run of bytes.
    ///
    /// # Panics
    /// If `defined` has no blob, or cannot hold the code and the operands.
    pub fn record_with_blob(&mut self, defined: &Defined, code: u32, operands: &[u64], blob: &[u8]) {
        self.fixed(defined.id, self.id_width);
        let rest = self.with_sink(|sink| try_singles(sink, &defined.abbrev, code, operands));
        assert!(
            defined.abbrev.tail == AbbrevTail::Blob && rest == Some(&[]),
            "the abbreviation does not suit the record"
        );
        self.vbr(blob.len() as u64, 6);
        self.align_to_word();
        self.with_sink(|sink| sink.put_bytes(blob));
        self.align_to_word();
    }
}

#[inline(always)]
fn try_abbreviated(sink: &mut Sink<'_>, abbrev: &Abbrev, code: u32, operands: &[u64]) -> Option<()> {
    match (try_singles(sink, abbrev, code, operands)?, abbrev.tail) {
        ([], AbbrevTail::None) => {}
        (rest, AbbrevTail::Array(Encoding::Vbr(6))) => sink.vbr6_array((0, 0), rest),
        (rest, AbbrevTail::Array(element)) => {
            sink.vbr(rest.len() as u64, 6);
            for &operand in rest {
                sink.try_encoded(element, operand)?;
            }
        }
        _ => return None,
    }
    Some(())
}

/// Writes the code and the single operands, and returns the other operands.
#[inline(always)]
fn try_singles<'a>(sink: &mut Sink<'_>, abbrev: &Abbrev, code: u32, operands: &'a [u64]) -> Option<&'a [u64]> {
    let (singles, rest) = operands.split_at_checked(abbrev.operands.len())?;
    try_single(sink, &abbrev.code, code.into())?;
    for (packing, &operand) in abbrev.operands.iter().zip(singles) {
        try_single(sink, packing, operand)?;
    }
    Some(rest)
}

#[inline(always)]
fn try_single(sink: &mut Sink<'_>, packing: &Packing, operand: u64) -> Option<()> {
    match packing.pack(operand) {
        Some((bits, width)) => sink.put(bits, width),
        None => sink.try_encoded(packing.encoding, operand)?,
    }
    Some(())
}
