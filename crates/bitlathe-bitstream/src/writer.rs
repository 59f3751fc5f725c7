//! Writing blocks, records and abbreviations.

use alloc::vec::Vec;

use crate::abbrev::{Abbrev, AbbrevTail, kind};
use crate::bits::Bits;
use crate::block_info::BlockInfo;
use crate::cursor::{Cursor, Entry};
use crate::encoding::Encoding;
use crate::entry_id::{DEFINE_ABBREV, END_BLOCK, ENTER_BLOCK, FIRST_ABBREV, TOP_LEVEL_WIDTH, UNABBREVIATED};
use crate::layout::RecordLayout;
use crate::packing::Packing;
use crate::sink::{Sink, StreamEnd, WIDEST};

/// An abbreviation that has been written, with the id that records name it by.
#[derive(Clone, Debug)]
pub struct Defined {
    id: u64,
    abbrev: Abbrev,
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
        let mut sink = Sink::new(&mut self.bytes, self.end);
        let result = write(&mut sink);
        self.end = sink.finish();
        result
    }

    /// Starts a record with the abbreviation `id`, and lets `write` go on. If that fails, nothing is written.
    #[inline(always)]
    fn try_with_sink(&mut self, id: u64, id_width: u32, write: impl FnOnce(&mut Sink<'_>) -> Option<()>) -> bool {
        debug_assert_eq!(id_width, self.id_width);
        let mut sink = Sink::new(&mut self.bytes, self.end);
        sink.put(id, id_width);
        let fits = write(&mut sink).is_some();
        if fits {
            self.end = sink.finish();
        }
        fits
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
        let outer_width = self.id_width;
        self.with_sink(|sink| {
            sink.put(ENTER_BLOCK, outer_width);
            sink.vbr(id.into(), 8);
            sink.vbr(id_width.into(), 4);
            sink.align_to_word();
        });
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
        self.write_abbrev(&abbrev);
        self.next_abbrev += 1;
        Defined { id: self.next_abbrev - 1, abbrev }
    }

    /// Like [`define`](Self::define), for [`try_record`](Self::try_record).
    ///
    /// # Panics
    /// If the layout's id is not the next one of this block, or an encoding is not valid in its place.
    pub fn define_layout<const N: usize>(&mut self, layout: RecordLayout<N>) {
        assert_eq!((layout.id, layout.id_width), (self.next_abbrev, self.id_width), "a layout has the wrong id");
        self.write_definition(layout.code, &layout.singles, layout.tail);
        self.next_abbrev += 1;
    }

    /// Writes the BLOCKINFO block. `contents` gets a function that defines an abbreviation for all later blocks of one
    /// id.
    pub fn block_info<R>(&mut self, contents: impl FnOnce(&mut dyn FnMut(u32, Abbrev) -> Defined) -> R) -> R {
        self.block_info_of_layouts(|info| {
            contents(&mut |block, abbrev| {
                let id = info.next_id(block);
                info.writer.write_abbrev(&abbrev);
                Defined { id, abbrev }
            })
        })
    }

    /// Like [`block_info`](Self::block_info), for [`try_record`](Self::try_record).
    pub fn block_info_of_layouts<R>(&mut self, contents: impl FnOnce(&mut BlockInfoWriter<'_>) -> R) -> R {
        self.shared.clear();
        self.block(BlockInfo::BLOCK_ID, 2, |writer| contents(&mut BlockInfoWriter { writer }))
    }

    fn write_abbrev(&mut self, abbrev: &Abbrev) {
        let singles: Vec<_> = abbrev.operands.iter().map(Packing::encoding).collect();
        self.write_definition(abbrev.code.encoding(), &singles, abbrev.tail);
    }

    fn write_definition(&mut self, code: Encoding, singles: &[Encoding], tail: AbbrevTail) {
        let (tail_kind, element) = match tail {
            AbbrevTail::None | AbbrevTail::Unusable => (None, None),
            AbbrevTail::Blob => (Some(kind::BLOB), None),
            AbbrevTail::Array(element) => (Some(kind::ARRAY), Some(element)),
        };
        assert!(singles.len() <= Abbrev::MAX_OPERANDS && !matches!(element, Some(Encoding::Literal(_))));
        let (id_width, count) = (self.id_width, 1 + singles.len() + tail_kind.iter().len() + element.iter().len());
        self.with_sink(|sink| {
            sink.put(DEFINE_ABBREV, id_width);
            sink.vbr(count as u64, 5);
            [code].iter().chain(singles).for_each(|&encoding| put_encoding(sink, encoding));
            tail_kind.into_iter().for_each(|kind| put_kind(sink, kind));
            element.into_iter().for_each(|element| put_encoding(sink, element));
        });
    }
}

fn put_encoding(sink: &mut Sink<'_>, encoding: Encoding) {
    assert!(encoding.is_valid());
    match encoding {
        Encoding::Literal(value) => {
            sink.put(1, 1);
            sink.vbr(value, 8);
        }
        Encoding::Fixed(width) | Encoding::Vbr(width) => {
            put_kind(sink, if matches!(encoding, Encoding::Fixed(_)) { kind::FIXED } else { kind::VBR });
            sink.vbr(width.into(), 5);
        }
        Encoding::Char6 => put_kind(sink, kind::CHAR6),
    }
}

fn put_kind(sink: &mut Sink<'_>, kind: u64) {
    // The low bit is clear, which says that this is no literal.
    sink.put(kind << 1, 4);
}

/// Writes the contents of the BLOCKINFO block, for [`Writer::block_info_of_layouts`].
#[derive(Debug)]
pub struct BlockInfoWriter<'w> {
    writer: &'w mut Writer,
}

impl BlockInfoWriter<'_> {
    /// Defines an abbreviation for all later blocks with the id `block`.
    ///
    /// # Panics
    /// As [`Writer::define_layout`] does.
    pub fn share<const N: usize>(&mut self, block: u32, layout: RecordLayout<N>) {
        assert_eq!(layout.id, self.next_id(block), "a layout has the wrong id");
        self.writer.write_definition(layout.code, &layout.singles, layout.tail);
    }

    /// Prepares for a definition that is for `block`, and returns the id that it gets.
    fn next_id(&mut self, block: u32) -> u64 {
        if self.writer.shared.last() != Some(&block) {
            self.writer.record(BlockInfo::SET_BLOCK, &[block.into()]);
        }
        self.writer.shared.push(block);
        self.writer.first_unshared(block) - 1
    }
}

/// Records.
impl Writer {
    /// A record without an abbreviation.
    pub fn record(&mut self, code: u32, operands: &[u64]) {
        let id_width = self.id_width;
        self.with_sink(|sink| {
            sink.put(UNABBREVIATED, id_width);
            sink.vbr6(code.into());
            sink.try_tail(AbbrevTail::Array(Encoding::Vbr(6)), operands.iter().copied());
        });
    }

    /// Writes a record with the first of `abbrevs` that can hold it, or without an abbreviation if none can.
    pub fn record_using(&mut self, abbrevs: &[Defined], code: u32, operands: &[u64]) {
        let write = |Defined { id, abbrev }: &Defined| {
            self.try_with_sink(*id, self.id_width, |sink| {
                let rest = try_singles(sink, abbrev, code, operands)?;
                sink.try_tail(abbrev.tail, rest.iter().copied())
            })
        };
        if !abbrevs.iter().any(write) {
            self.record(code, operands);
        }
    }

    /// Writes a record if `layout` can hold it. Otherwise this writes nothing, and returns false. The layout must have
    /// been defined for the current block.
    #[inline(always)]
    #[must_use]
    pub fn try_record<const N: usize>(&mut self, layout: RecordLayout<N>, code: u32, operands: [u64; N]) -> bool {
        self.try_record_with(layout, code, operands, core::iter::empty::<u64>())
    }

    /// Like [`try_record`](Self::try_record), for a record that goes on with an array. An element that is `None` does
    /// not fit, so the elements can be worked out while they are written.
    #[inline(always)]
    #[must_use]
    pub fn try_record_with<const N: usize>(
        &mut self,
        layout: RecordLayout<N>,
        code: u32,
        singles: [u64; N],
        array: impl ExactSizeIterator<Item: Into<Option<u64>>>,
    ) -> bool {
        self.try_with_sink(
            layout.id,
            layout.id_width,
            #[inline(always)]
            |sink| {
                layout.try_singles(sink, code, singles)?;
                sink.try_tail(layout.tail, array)
            },
        )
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

/// Writes the code and the single operands, and returns the other operands.
fn try_singles<'a>(sink: &mut Sink<'_>, abbrev: &Abbrev, code: u32, operands: &'a [u64]) -> Option<&'a [u64]> {
    let (singles, rest) = operands.split_at_checked(abbrev.operands.len())?;
    sink.try_encoded(abbrev.code.encoding(), code.into())?;
    for (packing, &operand) in abbrev.operands.iter().zip(singles) {
        sink.try_encoded(packing.encoding(), operand)?;
    }
    Some(rest)
}
