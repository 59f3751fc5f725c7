//! Mutating bitcode by records.
//!
//! Fields have variable widths, so one flipped bit garbles all that follows it. The bitstream reader refuses nearly every
//! such file, and the code that interprets records would hardly be reached.

use bitlathe::{Module, bitcode};
use bitlathe_bitstream::{Abbrev, BlockInfo, Cursor, Entry, Writer};
use fastrand::Rng;

use super::{Structure, other_number};

/// How deeply blocks may nest. LLVM's own files go three deep.
const MAX_DEPTH: usize = 8;
const IDENTIFICATION_BLOCK: u32 = 13;

/// The entries of a stream, without its abbreviations.
pub struct Records(Vec<Item>);

#[derive(Clone)]
enum Item {
    Open(u32),
    Close,
    Record(Record),
}

#[derive(Clone)]
struct Record {
    block: u32,
    code: u32,
    operands: Vec<u64>,
    blob: Vec<u8>,
}

impl Structure for Records {
    fn decode(bytes: &[u8]) -> Option<Self> {
        let (stream, mut records) = (bitcode::bitstream(bytes).ok()?, Self(Vec::new()));
        records.read(stream, Cursor::top_level(stream), &BlockInfo::default(), &[])?;
        let has_records = records.positions().next().is_some();
        has_records.then_some(records)
    }

    fn encode(&self) -> Vec<u8> {
        let mut writer = Writer::new(*b"BC\xC0\xDE");
        write(&mut writer, &mut self.0.iter());
        writer.finish()
    }

    fn bytes_of(module: &Module) -> Option<Vec<u8>> {
        bitcode::write(module).ok()
    }

    fn edit(&mut self, rng: &mut Rng) {
        let (at, mut record) = self.pick(rng);
        match rng.u8(..20) {
            0 => drop(self.0.remove(at)),
            1 => self.insert(record, rng),
            2 => {
                self.0.remove(at);
                self.insert(record, rng);
            }
            3 => self.repeat_or_drop_block(at, rng),
            _ => {
                record.edit(rng);
                self.0[at] = Item::Record(record);
            }
        }
    }

    fn borrow_from(&mut self, other: &Self, rng: &mut Rng) {
        self.insert(other.pick(rng).1, rng);
    }
}

impl Records {
    fn read(&mut self, stream: &[u8], mut cursor: Cursor<'_>, inherited: &BlockInfo, path: &[u32]) -> Option<()> {
        let mut own = None;
        loop {
            let mut operands = Vec::new();
            match cursor.next(&mut operands).ok()? {
                Entry::End => return Some(()),
                Entry::Record(code) => {
                    let blob = stream[cursor.take_blob()].to_vec();
                    self.0.push(Item::Record(Record { block: *path.last()?, code, operands, blob }));
                }
                Entry::Block(header) if header.id() == BlockInfo::BLOCK_ID => {
                    own = BlockInfo::read(stream, header).ok()
                }
                Entry::Block(_) if path.len() == MAX_DEPTH => return None,
                Entry::Block(header) => {
                    let info = own.as_ref().unwrap_or(inherited);
                    self.0.push(Item::Open(header.id()));
                    self.read(stream, Cursor::enter(stream, header, info), info, &[path, &[header.id()]].concat())?;
                    self.0.push(Item::Close);
                }
            }
        }
    }

    fn positions(&self) -> impl Iterator<Item = (usize, &Record)> {
        self.0.iter().enumerate().filter_map(|(at, item)| match item {
            Item::Record(record) => Some((at, record)),
            _ => None,
        })
    }

    /// A random record with its position. The kind is chosen first, so that a long symbol table does not get most edits.
    fn pick(&self, rng: &mut Rng) -> (usize, Record) {
        let mut kinds: Vec<_> = self.positions().map(|(_, record)| (record.block, record.code)).collect();
        kinds.sort_unstable();
        kinds.dedup();
        let kind = kinds[rng.usize(..kinds.len())];
        let of_kind: Vec<_> = self.positions().filter(|(_, record)| (record.block, record.code) == kind).collect();
        let (at, record) = of_kind[rng.usize(..of_kind.len())];
        (at, record.clone())
    }

    /// Inserts `record` before a random record from the same kind of block, or replaces that record.
    fn insert(&mut self, record: Record, rng: &mut Rng) {
        let places: Vec<_> = self.positions().filter(|(_, other)| other.block == record.block).collect();
        if let Some((at, _)) = rng.choice(places) {
            self.0.splice(at..at + rng.usize(..2), [Item::Record(record)]);
        }
    }

    /// Doubles or removes the block that holds position `at`, unless that block contains other blocks.
    fn repeat_or_drop_block(&mut self, at: usize, rng: &mut Rng) {
        let is_edge = |item: &Item| !matches!(item, Item::Record(_));
        let start = self.0[..at].iter().rposition(is_edge).expect("a record is inside a block");
        let end = at + self.0[at..].iter().position(is_edge).expect("a record is inside a block");
        if let (Item::Open(_), Item::Close) = (&self.0[start], &self.0[end]) {
            let block = self.0[start..=end].to_vec();
            let times = 2 * rng.usize(..2);
            self.0.splice(start..=end, block.iter().cycle().take(times * block.len()).cloned());
        }
    }
}

impl Record {
    fn edit(&mut self, rng: &mut Rng) {
        let len = self.operands.len();
        match rng.u8(..16) {
            _ if (self.block, self.code) == (IDENTIFICATION_BLOCK, 1) => {
                self.operands = format!("LLVM{}.{}.0", rng.u8(3..24), rng.u8(..10)).bytes().map(u64::from).collect();
            }
            0..10 if !self.blob.is_empty() => {
                let at = rng.usize(..self.blob.len());
                self.blob[at] = other_number(self.blob[at].into(), rng) as u8;
            }
            0 => self.code = rng.u32(..70),
            1 => self.operands.truncate(rng.usize(..=len)),
            2 if len > 0 => drop(self.operands.remove(rng.usize(..len))),
            3 if len > 0 => self.operands.swap(rng.usize(..len), rng.usize(..len)),
            5.. if len > 0 => {
                let operand = &mut self.operands[rng.usize(..len)];
                *operand = other_number(*operand, rng);
            }
            _ => self.operands.insert(rng.usize(..=len), other_number(0, rng)),
        }
    }
}

/// Writes up to the end of the current block.
fn write<'a>(writer: &mut Writer, items: &mut impl Iterator<Item = &'a Item>) {
    loop {
        match items.next() {
            None | Some(Item::Close) => return,
            Some(&Item::Open(id)) => writer.block(id, 16, |writer| write(writer, items)),
            Some(Item::Record(Record { code, operands, blob, .. })) if blob.is_empty() => {
                writer.record(*code, operands)
            }
            Some(Item::Record(Record { code, operands, blob, .. })) => {
                let operands = &operands[..operands.len().min(Abbrev::MAX_OPERANDS)];
                let encodings = vec![bitlathe_bitstream::Encoding::Vbr(6); operands.len()];
                let defined = writer.define(Abbrev::new(*code, &encodings).with_blob());
                writer.record_with_blob(&defined, *code, operands, blob);
            }
        }
    }
}
