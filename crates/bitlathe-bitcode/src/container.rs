//! What lies around the modules of a file: the Darwin wrapper, the identification and the string table.

use alloc::vec::Vec;
use core::ops::Range;

use bitlathe_bitstream::{BlockHeader, BlockInfo, Cursor, Entry};

use crate::codes::{block, identification, table};
use crate::error::{Result, ensure, error};
use crate::record::{to_bytes, unknown_block, unknown_record};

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

/// Where the stream lies, and the wrapper's CPU type.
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

pub(crate) fn wrap(stream: &[u8], cpu: u32) -> Result<Vec<u8>> {
    let size = u32::try_from(stream.len()).map_err(|_| error!(Unwritable, "the Darwin wrapper holds at most 4 GiB"))?;
    let fields = [0, WRAPPER_BYTES as u32, size, cpu].map(u32::to_le_bytes);
    let mut file = [&WRAPPER_MAGIC, fields.as_flattened(), stream].concat();
    file.resize(file.len().next_multiple_of(16), 0);
    Ok(file)
}

/// Where the parts of one module lie.
#[derive(Clone, Debug)]
pub(crate) struct Located {
    /// In the file. Every other position is in this stream.
    pub(crate) stream: Range<usize>,
    pub(crate) wrapper_cpu: Option<u32>,
    pub(crate) producer: Option<Vec<u8>>,
    /// The bit that offsets in the module count from: one word ahead of its first block.
    pub(crate) origin: u64,
    pub(crate) block: BlockHeader,
    pub(crate) strtab: Option<Range<usize>>,
}

/// Finds the modules of a file: at least one. A linker that joins sections of bitcode leaves zeros between the files.
pub(crate) fn locate(file: &[u8]) -> Result<Vec<Located>> {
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

/// Adds the modules of the stream that starts `range`, and returns how many bytes it has.
fn locate_in_stream(
    file: &[u8],
    range: Range<usize>,
    wrapper_cpu: Option<u32>,
    modules: &mut Vec<Located>,
) -> Result<usize> {
    let (stream, first) = (&file[range.clone()], modules.len());
    let (mut cursor, mut producer, mut end) = (Cursor::top_level(stream), None, MAGIC.len());
    while stream.len() > end + PADDING_BYTES && !stream[end..].starts_with(&MAGIC) {
        let header = match cursor.next(&mut Vec::new())? {
            Entry::Block(header) => header,
            Entry::Record(_) => {
                return Err(error!(Malformed, "a record stands outside any block").at(cursor.entry_position()));
            }
            Entry::End => break,
        };
        ensure!(header.bits().end <= 8 * stream.len() as u64, Malformed, "the file is truncated");
        end = (header.bits().end / 8) as usize;
        match header.id() {
            block::IDENTIFICATION => producer = Some((read_identification(stream, header)?, cursor.entry_position())),
            block::MODULE => {
                let (producer, first_block) = producer.take().unzip();
                let origin = first_block.unwrap_or(cursor.entry_position()) - 32;
                modules.push(Located {
                    stream: range.clone(),
                    wrapper_cpu,
                    producer,
                    origin,
                    block: header,
                    strtab: None,
                });
            }
            block::STRTAB => {
                let strtab = read_strtab(stream, header)?;
                let waiting = modules[first..].iter_mut().rev().take_while(|module| module.strtab.is_none());
                waiting.for_each(|module| module.strtab = Some(strtab.clone()));
            }
            block::SYMTAB => {}
            _ => return Err(unknown_block(header).written_by(modules.last().and_then(|last| last.producer.as_deref()))),
        }
    }
    ensure!(modules.len() > first && producer.is_none(), Malformed, "the file is truncated: a module is missing");
    Ok(end)
}

/// The only module of a file.
pub(crate) fn locate_one(file: &[u8]) -> Result<Located> {
    let mut modules = locate(file)?;
    ensure!(modules.len() == 1, SeveralModules, "the file holds {} modules, where one is needed", modules.len());
    Ok(modules.remove(0))
}

fn read_identification(stream: &[u8], header: BlockHeader) -> Result<Vec<u8>> {
    let info = BlockInfo::default();
    let (mut cursor, mut words, mut producer) = (Cursor::enter(stream, header, &info), Vec::new(), Vec::new());
    loop {
        let unknown = match cursor.next(&mut words)? {
            Entry::End => return Ok(producer),
            Entry::Record(identification::PRODUCER) => {
                producer = to_bytes(&words).collect();
                continue;
            }
            Entry::Record(identification::EPOCH) if words == [0] => continue,
            Entry::Record(identification::EPOCH) => error!(Unknown, "unknown bitcode epoch {:?}", words.first()),
            Entry::Record(code) => unknown_record(block::IDENTIFICATION, code),
            Entry::Block(header) => unknown_block(header),
        };
        return Err(unknown.at(cursor.entry_position()).written_by(Some(&producer)));
    }
}

fn read_strtab(stream: &[u8], header: BlockHeader) -> Result<Range<usize>> {
    let info = BlockInfo::default();
    let mut cursor = Cursor::enter(stream, header, &info);
    match cursor.next(&mut Vec::new())? {
        Entry::Record(table::ENTRY) => Ok(cursor.take_blob()),
        Entry::End => Ok(0..0),
        _ => Err(error!(Malformed, "the string table holds no strings").at(cursor.entry_position())),
    }
}
