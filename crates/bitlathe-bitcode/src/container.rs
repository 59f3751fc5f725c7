//! What lies around the modules of a file: the Darwin wrapper, the identification block and the string table.

use alloc::vec::Vec;
use core::ops::Range;

use bitlathe_bitstream::{BlockHeader, BlockInfo, Cursor, Entry};
use bitlathe_ir::Skipped;

use crate::codes::{block, identification, table};
use crate::error::{Result, ensure, error};
use crate::record::{are_zeros, to_bytes, unknown_record};
use crate::walker::add_kind;

pub(crate) const MAGIC: [u8; 4] = *b"BC\xC0\xDE";
const WRAPPER_MAGIC: [u8; 4] = 0x0B17_C0DE_u32.to_le_bytes();
const WRAPPER_BYTES: usize = 20;
/// Archivers pad a member with up to this many arbitrary bytes, too few for a block.
const PADDING_BYTES: usize = 8;

/// Whether the bytes start as bitcode does, bare or in the Darwin wrapper.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC) || bytes.starts_with(&WRAPPER_MAGIC)
}

/// The bitstream in a file: all of it, or what its Darwin wrapper holds.
pub fn bitstream(file: &[u8]) -> Result<&[u8]> {
    Ok(&file[unwrap(file)?.0])
}

/// Finds the bitstream in a file, and the CPU type in its Darwin wrapper if it has one.
fn unwrap(file: &[u8]) -> Result<(Range<usize>, Option<u32>)> {
    ensure!(!file.is_empty(), NotBitcode, "the file is empty");
    ensure!(is_bitcode(file), NotBitcode, "not LLVM bitcode");
    if file.starts_with(&MAGIC) {
        return Ok((0..file.len(), None));
    }
    let [_, _, offset, size, cpu, ..] = file.as_chunks().0 else {
        return Err(error!(Malformed, "the file is truncated"));
    };
    let [offset, size] = [offset, size].map(|&word| u32::from_le_bytes(word) as usize);
    let stream = offset..offset.saturating_add(size);
    ensure!(stream.end <= file.len(), Malformed, "the file is truncated: its wrapper claims {} bytes", stream.end);
    ensure!(file[stream.clone()].starts_with(&MAGIC), Malformed, "the wrapper does not hold bitcode");
    Ok((stream, Some(u32::from_le_bytes(*cpu))))
}

/// Puts a bitstream in the Darwin wrapper.
pub(crate) fn wrap(stream: &[u8], cpu: u32) -> Result<Vec<u8>> {
    let size = u32::try_from(stream.len()).map_err(|_| error!(Unwritable, "the Darwin wrapper holds at most 4 GiB"))?;
    let fields = [0, WRAPPER_BYTES as u32, size, cpu].map(u32::to_le_bytes);
    let mut file = [&WRAPPER_MAGIC, fields.as_flattened(), stream].concat();
    file.resize(file.len().next_multiple_of(16), 0);
    Ok(file)
}

/// Where the parts of one module lie.
#[derive(Clone, Debug)]
pub(crate) struct ModuleLocation {
    /// Where the bitstream lies in the file. Every other position counts from the start of that stream.
    pub(crate) stream: Range<usize>,
    pub(crate) wrapper_cpu: Option<u32>,
    pub(crate) producer: Option<Vec<u8>>,
    /// The bit that the offsets of bodies count from: one word before the module's identification or module block.
    pub(crate) origin: u64,
    pub(crate) block: BlockHeader,
    pub(crate) strtab: Option<Range<usize>>,
    /// The unknown blocks at the top level of the stream. They are listed with its first module.
    pub(crate) skipped: Vec<Skipped>,
}

/// Finds the modules of a file. There is at least one.
///
/// A file may hold several bitstreams, with zeros between them: a native linker that joins `.llvmbc` sections does that.
pub(crate) fn locate(file: &[u8]) -> Result<Vec<ModuleLocation>> {
    let (mut range, wrapper_cpu) = unwrap(file)?;
    let mut modules = Vec::new();
    loop {
        let end = locate_in_stream(file, range.clone(), wrapper_cpu, &mut modules)?;
        let rest = &file[range.start + end..range.end];
        let zeros = rest.iter().take_while(|&&byte| byte == 0).count();
        if rest[zeros..].starts_with(&MAGIC) {
            range.start += end + zeros;
        } else if rest.len() <= PADDING_BYTES || zeros == rest.len() {
            return Ok(modules);
        } else {
            return Err(error!(Malformed, "other data follows the bitcode").at(8 * end as u64));
        }
    }
}

/// Adds the modules of the bitstream at the start of `range`, and returns the length of that stream in bytes.
fn locate_in_stream(
    file: &[u8],
    range: Range<usize>,
    wrapper_cpu: Option<u32>,
    modules: &mut Vec<ModuleLocation>,
) -> Result<usize> {
    let (stream, first) = (&file[range.clone()], modules.len());
    let (mut cursor, mut producer, mut end) = (Cursor::top_level(stream), None, MAGIC.len());
    let mut skipped = Vec::new();
    while stream.len() > end + PADDING_BYTES && !stream[end..].starts_with(&MAGIC) {
        let header = match cursor.next(&mut Vec::new())? {
            Entry::Block(header) => header,
            Entry::Record(_) => {
                return Err(error!(Malformed, "a record stands outside any block").at(cursor.entry_position()));
            }
            Entry::End => break,
        };
        if header.bits().end > 8 * stream.len() as u64 {
            return Err(error!(Malformed, "the file is truncated").at(cursor.entry_position()));
        }
        end = (header.bits().end / 8) as usize;
        match header.id() {
            block::IDENTIFICATION => producer = Some((read_identification(stream, header)?, cursor.entry_position())),
            block::MODULE => {
                let (producer, first_block) = producer.take().unzip();
                let origin = first_block.unwrap_or(cursor.entry_position()) - 32;
                modules.push(ModuleLocation {
                    stream: range.clone(),
                    wrapper_cpu,
                    producer,
                    origin,
                    block: header,
                    strtab: None,
                    skipped: Vec::new(),
                });
            }
            block::STRTAB => {
                let strtab = read_strtab(stream, header)?;
                let waiting = modules[first..].iter_mut().rev().take_while(|module| module.strtab.is_none());
                waiting.for_each(|module| module.strtab = Some(strtab.clone()));
            }
            block::SYMTAB => {}
            id => add_kind(&mut skipped, Skipped::new(id, None, cursor.entry_position())),
        }
    }
    if modules.len() == first || producer.is_some() {
        return Err(error!(Malformed, "the file is truncated: a module is missing").at(8 * end as u64));
    }
    modules[first].skipped = skipped;
    Ok(end)
}

/// The only module of a file.
pub(crate) fn locate_one(file: &[u8]) -> Result<ModuleLocation> {
    let mut modules = locate(file)?;
    ensure!(modules.len() == 1, SeveralModules, "the file holds {} modules, where one is needed", modules.len());
    Ok(modules.remove(0))
}

/// Returns the producer string. LLVM refuses anything unknown in this block, and so does this function.
fn read_identification(stream: &[u8], header: BlockHeader) -> Result<Vec<u8>> {
    let info = BlockInfo::default();
    let (mut cursor, mut words, mut producer) = (Cursor::enter(stream, header, &info), Vec::new(), Vec::new());
    loop {
        let unknown = match cursor.next(&mut words)? {
            Entry::End => return Ok(producer),
            Entry::Record(identification::PRODUCER) => {
                producer = to_bytes(&words).chain(stream[cursor.take_blob()].iter().copied()).collect();
                continue;
            }
            Entry::Record(identification::EPOCH) if !words.is_empty() && are_zeros(&words) => continue,
            Entry::Record(identification::EPOCH) => error!(Unknown, "unknown bitcode epoch {:?}", words.first()),
            Entry::Record(code) => unknown_record(block::IDENTIFICATION, code),
            Entry::Block(header) => error!(Unknown, "unknown block {} in the identification block", header.id()),
        };
        return Err(unknown.at(cursor.entry_position()).written_by(Some(&producer)));
    }
}

/// Returns where the strings lie. They are the blob of the block's only record.
fn read_strtab(stream: &[u8], header: BlockHeader) -> Result<Range<usize>> {
    let info = BlockInfo::default();
    let mut cursor = Cursor::enter(stream, header, &info);
    match cursor.next(&mut Vec::new())? {
        Entry::Record(table::ENTRY) => Ok(cursor.take_blob()),
        Entry::End => Ok(0..0),
        _ => Err(error!(Malformed, "the string table holds no strings").at(cursor.entry_position())),
    }
}
