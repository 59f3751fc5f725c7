//! Describes the bitstream under a module, for people.
//!
//! It walks blocks and records without decoding any IR, so it can describe a damaged file up to the damage.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt::Write;

use bitlathe_bitstream::{BlockHeader, BlockInfo, Cursor, Entry};

use crate::error::InFile;
use crate::input::Piece;
use crate::reading::Reading;
use crate::{Error, ErrorKind, Input, Job, Limit, Limits, Result, bitcode, printable};

/// The walk recurses into blocks, so their depth needs a bound. LLVM nests them three deep.
const MAX_DEPTH: usize = 16;

const BLOCKINFO_BLOCK: u32 = 0;
const MODULE_BLOCK: u32 = 8;
const IDENTIFICATION_BLOCK: u32 = 13;

/// The records that say where a module comes from. Each row has a block ID, a record code and the label to show.
const FACTS: [(u32, u32, &str); 4] = [
    (IDENTIFICATION_BLOCK, 1, "producer"),
    (MODULE_BLOCK, 2, "target"),
    (MODULE_BLOCK, 3, "data layout"),
    (MODULE_BLOCK, 16, "source"),
];

/// How much [`Job::dump`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// The producer, release and target, and the size of each kind of block.
    Summary,
    /// Every block and record, then the summary.
    Records,
}

impl Job {
    /// The lines of [`Job::dump`] as one string.
    pub fn dump_text(&self, input: Input<'_>, detail: Detail) -> Result<String, Error> {
        let mut text = String::new();
        self.dump::<Error>(input, detail, |line| {
            text.push_str(line);
            Ok(())
        })?;
        Ok(text)
    }

    /// Gives `sink` a description of the bitcode in an input, a line at a time. The layout is for people, and may change.
    ///
    /// A damaged stream is described up to the damage, and then refused.
    pub fn dump<E: From<Error>>(
        &self,
        input: Input<'_>,
        detail: Detail,
        mut sink: impl FnMut(&str) -> Result<(), E>,
    ) -> Result<(), E> {
        for piece in input.unpack(self.unpacking())? {
            if piece.is_text {
                return Err(Error::new(ErrorKind::Unrecognized, "this is text, not bitcode")
                    .in_file(&piece.name)
                    .into());
            }
            let stream = bitcode::bitstream(piece.bytes.as_ref()).in_file(&piece.name)?;
            let mut walk = StreamWalk::new(&piece.name, stream, &piece.limits, detail, &mut sink);
            let walked = walk.entries(None, &BlockInfo::default(), 0);
            let summarized = walk.summarize(self.releases(&piece));
            walked.and(summarized)?;
        }
        Ok(())
    }

    /// The release of each module in a piece, as text.
    fn releases(&self, piece: &Piece<'_>) -> String {
        let any_release = Reading { output_release: None, ..self.reading };
        let Ok(modules) = any_release.index(piece) else { return "unknown".into() };
        let described = modules.iter().map(|module| {
            let doubt = if module.header().release_is_inferred { " or later, by its records" } else { "" };
            format!("{}{doubt}", module.dialect().release())
        });
        described.collect::<Vec<_>>().join(", ")
    }
}

/// The totals for one kind of block.
#[derive(Default)]
struct BlockTally {
    blocks: u64,
    records: u64,
    /// The size of these blocks, not counting the blocks nested in them.
    bits: u64,
}

/// A walk through one stream, which shows records as it goes and gathers the summary.
struct StreamWalk<'a, Sink> {
    name: &'a str,
    stream: &'a [u8],
    limits: &'a Limits,
    detail: Detail,
    sink: Sink,
    facts: Vec<(&'static str, String)>,
    tallies: BTreeMap<u32, BlockTally>,
    operands: Vec<u64>,
    /// An abbreviation can stand for many operands in no bits at all. So the operands read count against the memory
    /// limit, and the bytes shown against the text limit.
    operands_read: u64,
    bytes_shown: u64,
}

impl<'a, E: From<Error>, Sink: FnMut(&str) -> Result<(), E>> StreamWalk<'a, Sink> {
    fn new(name: &'a str, stream: &'a [u8], limits: &'a Limits, detail: Detail, sink: Sink) -> Self {
        let (facts, tallies, operands) = (vec![], BTreeMap::new(), vec![]);
        Self { name, stream, limits, detail, sink, facts, tallies, operands, operands_read: 0, bytes_shown: 0 }
    }

    fn damage(&self, cause: bitlathe_bitstream::Error) -> Error {
        Error::from(bitcode::Error::from(cause)).in_file(self.name)
    }

    /// Walks the inside of a block, or the top level.
    fn entries(&mut self, block: Option<BlockHeader>, inherited: &BlockInfo, depth: usize) -> Result<(), E> {
        let mut cursor = block.map_or(Cursor::top_level(self.stream), |it| Cursor::enter(self.stream, it, inherited));
        let mut own = None;
        loop {
            let start = cursor.position();
            let entry = cursor.next(&mut self.operands).map_err(|error| self.damage(error))?;
            if let Some(block) = block {
                let end = if let Entry::Block(inner) = entry { inner.bits().start } else { cursor.position() };
                self.tallies.entry(block.id()).or_default().bits += end - start;
            }
            match entry {
                Entry::End => return Ok(()),
                Entry::Record(code) => {
                    self.record(block.map_or(u32::MAX, |it| it.id()), code, cursor.take_blob().len(), depth)?
                }
                Entry::Block(inner) => {
                    self.announce(inner, depth)?;
                    if inner.id() == BLOCKINFO_BLOCK {
                        own = Some(BlockInfo::read(self.stream, inner).map_err(|error| self.damage(error))?);
                    }
                    self.entries(Some(inner), own.as_ref().unwrap_or(inherited), depth + 1)?;
                }
            }
        }
    }

    fn announce(&mut self, block: BlockHeader, depth: usize) -> Result<(), E> {
        if depth == MAX_DEPTH {
            let cause = format_args!("bit {}: blocks nest too deeply", block.bits().start);
            return Err(Error::new(ErrorKind::Malformed, cause).in_file(self.name).into());
        }
        self.tallies.entry(block.id()).or_default().blocks += 1;
        if self.detail == Detail::Records {
            let (bits, indent) = (block.bits(), "  ".repeat(depth));
            self.show(format!("{indent}{} block, bits {} to {}", block_name(block.id()), bits.start, bits.end))?;
        }
        Ok(())
    }

    fn record(&mut self, block: u32, code: u32, blob_bytes: usize, depth: usize) -> Result<(), E> {
        self.operands_read += self.operands.len() as u64;
        if self.operands_read > self.limits.memory_budget(self.stream.len()) / 8 {
            return Err(Error::from(self.limits.exceeded(Limit::MemoryFactor)).in_file(self.name).into());
        }
        self.tallies.entry(block).or_default().records += 1;
        if let Some(&(.., label)) = FACTS.iter().find(|fact| (fact.0, fact.1) == (block, code)) {
            let text: Vec<u8> = self.operands.iter().map(|&letter| letter as u8).collect();
            self.facts.push((label, printable(&text).into_owned()));
        }
        if self.detail == Detail::Records {
            let name = bitcode::record_name(block, code).map_or_else(|| format!("record {code}"), String::from);
            let mut line = "  ".repeat(depth) + &name;
            self.operands.iter().for_each(|operand| _ = write!(line, " {operand}"));
            if blob_bytes > 0 {
                _ = write!(line, " and {blob_bytes} bytes");
            }
            self.show(line)?;
        }
        Ok(())
    }

    fn summarize(&mut self, releases: String) -> Result<(), E> {
        let file = [("file", printable(self.name.as_bytes()).into_owned()), ("bytes", self.stream.len().to_string())];
        for (label, text) in file.into_iter().chain([("release", releases)]).chain(core::mem::take(&mut self.facts)) {
            self.show(format!("{label:<12} {text}"))?;
        }
        self.show(format!("\n{:<28} {:>8} {:>10} {:>10} {:>6}", "block", "count", "records", "bytes", "share"))?;
        for (id, BlockTally { blocks, records, bits }) in core::mem::take(&mut self.tallies) {
            let (name, bytes) = (block_name(id), bits / 8);
            let permille = 1000 * bytes / self.stream.len().max(1) as u64;
            self.show(format!(
                "{name:<28} {blocks:>8} {records:>10} {bytes:>10} {:>3}.{}%",
                permille / 10,
                permille % 10
            ))?;
        }
        Ok(())
    }

    fn show(&mut self, line: String) -> Result<(), E> {
        self.bytes_shown += line.len() as u64 + 1;
        self.limits.check(Limit::TextSize, self.bytes_shown).in_file(self.name)?;
        (self.sink)(&(line + "\n"))
    }
}

fn block_name(id: u32) -> String {
    bitcode::block_name(id).map_or_else(|| format!("number {id}"), String::from)
}
