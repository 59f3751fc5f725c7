//! Finds the DXIL program in Direct3D's `DXBC` container.

use core::ops::Range;

use super::fields::FieldCursor;
use crate::{Error, ErrorKind, Result};

pub(crate) const MAGIC: &[u8] = b"DXBC";

/// The container's size follows the magic, a digest of 16 bytes and the version.
const SIZE_OFFSET: u64 = 24;

/// The parts that hold a program, best first. `ILDB` is a copy with debug info, and a stripped debug file has only that.
const PROGRAM_PARTS: [&[u8]; 2] = [b"DXIL", b"ILDB"];

/// The place of the program's bitcode.
///
/// The header ends with the number of parts and the offset of each. A part is a name of 4 letters, a size and the data.
pub(crate) fn program(bytes: &[u8]) -> Result<Range<usize>> {
    let mut header = FieldCursor::new("DXBC container", bytes).at(SIZE_OFFSET)?;
    let size = header.number(4)?;
    header.truncate(size)?;
    let mut programs = [None; PROGRAM_PARTS.len()];
    for _ in 0..header.number(4)? {
        let offset = header.number(4)?;
        let mut part = header.at(offset)?;
        let (name, size) = (part.bytes(4)?, part.number(4)?);
        part.truncate(part.position() as u64 + size)?;
        if let Some(rank) = PROGRAM_PARTS.iter().position(|&known| known == name) {
            programs[rank].get_or_insert(part);
        }
    }
    let no_program = "a DXBC container without DXIL; only shader model 6 and later are LLVM bitcode";
    bitcode_in(programs.into_iter().flatten().next().ok_or_else(|| Error::new(ErrorKind::Unrecognized, no_program))?)
}

/// A program starts with its shader model and its size. Then come `DXIL`, DXIL's version, and the offset and size of
/// the bitcode. That offset counts from the word `DXIL`.
fn bitcode_in(mut program: FieldCursor<'_>) -> Result<Range<usize>> {
    program.bytes(8)?;
    let origin = program.position() as u64;
    if program.bytes(4)? != b"DXIL" {
        return Err(program.damaged("the program's header is missing"));
    }
    let (_version, offset, size) = (program.number(4)?, program.number(4)?, program.number(4)?);
    program.range(origin + offset, size)
}
