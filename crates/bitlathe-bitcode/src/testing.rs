//! For unit tests: bitcode as a tree of blocks and records, which a test assembles by hand or takes apart.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};

use bitlathe_bitstream::{Abbrev, BlockInfo, Cursor, Encoding, Entry, Writer};
use bitlathe_ir::text::{ParseOptions, parse_with};
use bitlathe_ir::{Module, Release};

use crate::codes::{block, function, identification, module, table, ty};
use crate::container::MAGIC;

/// A record or a block, without the abbreviations that it was written with.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StreamItem {
    Record(u32, Vec<u64>),
    Blob(u32, Vec<u64>, Vec<u8>),
    Block(u32, Vec<StreamItem>),
}

pub(crate) fn record(code: u32, operands: &[u64]) -> StreamItem {
    StreamItem::Record(code, operands.into())
}

/// A record of some numbers and then some text.
pub(crate) fn text_record(code: u32, numbers: &[u64], text: &str) -> StreamItem {
    StreamItem::Record(code, numbers.iter().copied().chain(text.bytes().map(u64::from)).collect())
}

pub(crate) fn block(id: u32, items: &[StreamItem]) -> StreamItem {
    StreamItem::Block(id, items.into())
}

pub(crate) fn assemble(items: &[StreamItem]) -> Vec<u8> {
    fn write(out: &mut Writer, items: &[StreamItem]) {
        for item in items {
            match item {
                StreamItem::Record(code, operands) => out.record(*code, operands),
                StreamItem::Block(id, inner) => out.block(*id, 4, |out| write(out, inner)),
                StreamItem::Blob(code, operands, blob) => {
                    let abbrev = out.define(Abbrev::new(*code, &vec![Encoding::Vbr(6); operands.len()]).with_blob());
                    out.record_with_blob(&abbrev, *code, operands, blob);
                }
            }
        }
    }
    let mut out = Writer::new(MAGIC);
    write(&mut out, items);
    out.finish()
}

/// The operands of every record with this code in every block with this id.
pub(crate) fn records_in(bytes: &[u8], wanted_block: u32, wanted_code: u32) -> Vec<Vec<u64>> {
    fn walk(bytes: &[u8], mut cursor: Cursor<'_>, id: u32, info: &mut BlockInfo, all: &mut Vec<(u32, u32, Vec<u64>)>) {
        let mut operands = Vec::new();
        loop {
            match cursor.next(&mut operands).unwrap() {
                Entry::End => return,
                Entry::Record(code) => all.push((id, code, operands.clone())),
                Entry::Block(header) if header.id() == block::BLOCKINFO => {
                    *info = BlockInfo::read(bytes, header).unwrap()
                }
                Entry::Block(header) => {
                    walk(bytes, Cursor::enter(bytes, header, &info.clone()), header.id(), info, all)
                }
            }
        }
    }
    let mut all = Vec::new();
    walk(bytes, Cursor::top_level(bytes), u32::MAX, &mut BlockInfo::default(), &mut all);
    all.into_iter().filter(|&(id, code, _)| (id, code) == (wanted_block, wanted_code)).map(|found| found.2).collect()
}

/// The ids of the types that every [`SampleFile`] has.
pub(crate) mod type_id {
    pub(crate) const I32: u64 = 0;
    pub(crate) const FLOAT: u64 = 1;
    pub(crate) const PTR: u64 = 2;
    /// `i32 (i32, ptr)`
    pub(crate) const SIGNATURE: u64 = 3;
    /// The first of the types that a test adds.
    pub(crate) const ADDED: u64 = 4;
}

/// A file that defines `i32 @f(i32 %0, ptr %1)`, with places for a test to add its records.
///
/// `@f` is value 0. If nothing is added, its arguments are values 1 and 2, and so have the relative ids 2 and 1.
#[derive(Clone)]
pub(crate) struct SampleFile {
    pub(crate) producer: &'static str,
    pub(crate) types: Vec<StreamItem>,
    /// The record of `@f`.
    pub(crate) header: Vec<u64>,
    /// What follows that record in the module block. The string table is `fgh` and then `llvm.lifetime.start.p0`.
    pub(crate) module: Vec<StreamItem>,
    /// What the function block has before its last instruction, `ret i32 %0`.
    pub(crate) body: Vec<StreamItem>,
    /// The relative id of `%0` after `body`.
    pub(crate) returned: u64,
    pub(crate) top_level: Vec<StreamItem>,
}

impl SampleFile {
    pub(crate) fn by(producer: &'static str) -> Self {
        let header = vec![0, 1, type_id::SIGNATURE, 0, 0, 0, 0, 0, 0, 0];
        Self { producer, types: vec![], header, module: vec![], body: vec![], returned: 2, top_level: vec![] }
    }

    /// Adds an instruction that yields a value.
    pub(crate) fn computing(mut self, code: u32, operands: &[u64]) -> Self {
        self.body.push(record(code, operands));
        self.returned += 1;
        self
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        use type_id::{I32, PTR};
        let fixed_types = [
            record(ty::INTEGER, &[32]),
            record(ty::FLOAT, &[]),
            record(ty::OPAQUE_POINTER, &[0]),
            record(ty::FUNCTION, &[0, I32, I32, PTR]),
        ];
        let start = [
            record(module::VERSION, &[2]),
            block(block::TYPES, &[&fixed_types[..], &self.types].concat()),
            record(module::FUNCTION, &self.header),
        ];
        let body = [&[record(function::BLOCK_COUNT, &[1])], &self.body[..], &[record(function::RET, &[self.returned])]];
        let identification =
            [text_record(identification::PRODUCER, &[], self.producer), record(identification::EPOCH, &[0])];
        let file = [
            block(block::IDENTIFICATION, &identification),
            block(block::MODULE, &[&start[..], &self.module, &[block(block::FUNCTION, &body.concat())]].concat()),
            block(block::STRTAB, &[StreamItem::Blob(table::ENTRY, vec![], b"fghllvm.lifetime.start.p0".into())]),
        ];
        assemble(&[&file[..], &self.top_level].concat())
    }

    #[track_caller]
    pub(crate) fn read(&self) -> Module {
        crate::read(&self.bytes()).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Asserts that the module's text has this line.
    #[track_caller]
    pub(crate) fn assert_has(&self, line: &str) {
        let text = self.read().to_string();
        assert!(text.lines().any(|found| found.trim() == line), "no line is `{line}` in:\n{text}");
    }

    /// The message of the error that reading gives.
    #[track_caller]
    pub(crate) fn refusal(&self) -> String {
        format!("{}", crate::read(&self.bytes()).expect_err("the sample is refused"))
    }
}

#[track_caller]
pub(crate) fn parse(release: u8, text: &str) -> Module {
    let options = ParseOptions::new().release(Release::major(release));
    parse_with(text.as_bytes(), &options).unwrap_or_else(|error| panic!("{error}"))
}
