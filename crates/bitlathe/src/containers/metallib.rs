//! Finds the modules in Apple's `.metallib`, which holds one module of AIR bitcode for each function.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::fields::FieldCursor;
use crate::{Error, ErrorKind, Result};

pub(crate) const MAGIC: &[u8] = b"MTLB";

/// The file's size follows the magic and several version numbers.
const SIZE_OFFSET: u64 = 16;

/// The name of each function, and the place of its module.
///
/// After its size, the header has an offset and a size for each of four sections: the list of functions, two kinds of
/// metadata, and the bitcode.
pub(crate) fn modules(bytes: &[u8]) -> Result<Vec<(String, Range<usize>)>> {
    let mut header = FieldCursor::new("Metal library", bytes).at(SIZE_OFFSET)?;
    let size = header.number(8)?;
    header.truncate(size)?;
    let list_offset = header.number(8)?;
    header.bytes(5 * 8)?;
    let (bitcode_offset, bitcode_size) = (header.number(8)?, header.number(8)?);
    let bitcode = header.range(bitcode_offset, bitcode_size)?;

    let mut list = header.at(list_offset)?;
    let functions = (0..list.number(4)?).map(|_| read_function(&mut list)).collect::<Result<Vec<_>>>()?;
    if functions.is_empty() {
        return Err(Error::new(ErrorKind::Unrecognized, "a Metal library without functions"));
    }
    let mut starts: Vec<u64> = functions.iter().map(|function| function.offset).collect();
    starts.sort_unstable();

    header.truncate(bitcode.end as u64)?;
    let mut modules = Vec::new();
    for ListedFunction { name, offset, size } in functions {
        // Where the list gives no size, a module ends at the start of the next one.
        let next = starts.get(starts.partition_point(|&start| start <= offset)).unwrap_or(&bitcode_size);
        let size = size.unwrap_or(next.saturating_sub(offset));
        modules.push((name, header.range(bitcode_offset.saturating_add(offset), size)?));
    }
    header.check_total_size(modules.iter().map(|(_, place)| place))?;
    Ok(modules)
}

struct ListedFunction {
    name: String,
    /// From the start of the bitcode section.
    offset: u64,
    size: Option<u64>,
}

/// An entry of the list is its own size, and then tags up to `ENDT`. A tag is 4 letters, a size and the data.
fn read_function(list: &mut FieldCursor<'_>) -> Result<ListedFunction> {
    let (mut name, mut offset, mut size) = (String::new(), None, None);
    list.bytes(4)?;
    loop {
        let tag = list.bytes(4)?;
        if tag == b"ENDT" {
            let offset = offset.ok_or_else(|| list.damaged("a function has no offset"))?;
            return Ok(ListedFunction { name, offset, size });
        }
        let length = list.number(2)?;
        let mut fields = *list;
        let data = list.bytes(length)?;
        match tag {
            b"NAME" => name = String::from_utf8_lossy(data.strip_suffix(b"\0").unwrap_or(data)).into(),
            b"MDSZ" if length >= 8 => size = Some(fields.number(8)?),
            // The offsets into the two sections of metadata come first.
            b"OFFT" if length >= 24 => offset = Some(fields.bytes(16).and_then(|_| fields.number(8))?),
            _ => {}
        }
    }
}
