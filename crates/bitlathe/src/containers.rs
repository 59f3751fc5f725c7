//! Finds bitcode in archives and object files.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use object::read::archive::{ArchiveFile, ArchiveMember};
use object::{File, FileKind, Object, ObjectSection};

use crate::{Error, ErrorKind, Result, bitcode};

/// Where `-fembed-bitcode` and rustc put bitcode, then `-ffat-lto-objects`, then both on Mach-O.
const BITCODE_SECTIONS: [&str; 3] = [".llvmbc", ".llvm.lto", "__bitcode"];

/// Members of an rlib that are rustc's own notes, and hold no code.
const RUST_METADATA: [&[u8]; 2] = [b"lib.rmeta", b"lib.rmeta-link"];

/// No system has longer paths. Any number of members can share one name, so its length must have a bound.
const LONGEST_MEMBER_NAME: usize = 4096;

fn name_of<'a>(member: &ArchiveMember<'a>) -> Result<&'a [u8]> {
    match member.name() {
        name if name.len() <= LONGEST_MEMBER_NAME => Ok(name),
        _ => Err(Error::new(ErrorKind::Malformed, "a damaged archive: a member's name is longer than any path")),
    }
}

fn damaged(error: object::Error) -> Error {
    Error::new(ErrorKind::Malformed, format_args!("a damaged archive or object file: {error}"))
}

pub(crate) fn is_object(bytes: &[u8]) -> bool {
    FileKind::parse(bytes).is_ok()
}

/// The name and the place of each member of an archive.
pub(crate) fn members(archive: &[u8]) -> Result<Vec<(String, Range<usize>)>> {
    let mut members = Vec::new();
    for member in ArchiveFile::parse(archive).map_err(damaged)?.members() {
        let member = member.map_err(damaged)?;
        if !RUST_METADATA.contains(&member.name()) {
            let place = place_in(archive, member.data(archive).map_err(damaged)?);
            members.push((String::from_utf8_lossy(name_of(&member)?).into_owned(), place));
        }
    }
    Ok(members)
}

/// The paths that a thin archive lists.
pub(crate) fn thin_members(archive: &[u8]) -> Result<Vec<&str>> {
    let not_text = |_| Error::new(ErrorKind::Unsupported, "the path of a member is not UTF-8");
    let members = ArchiveFile::parse(archive).map_err(damaged)?.members();
    members.map(|member| str::from_utf8(name_of(&member.map_err(damaged)?)?).map_err(not_text)).collect()
}

/// The place of the bitcode in an object file.
pub(crate) fn embedded_bitcode(object: &[u8]) -> Result<Range<usize>> {
    let file = File::parse(object).map_err(damaged)?;
    let section = BITCODE_SECTIONS.iter().find_map(|name| file.section_by_name(name));
    match section.map(|section| section.data()).transpose().map_err(damaged)? {
        // `-fembed-bitcode=marker` leaves the section empty.
        Some(content) if bitcode::is_bitcode(content) => Ok(place_in(object, content)),
        _ => Err(Error::new(
            ErrorKind::Unrecognized,
            "an object file without embedded bitcode; compile it with -emit-llvm or -fembed-bitcode",
        )),
    }
}

/// Where `part`, which was cut from `whole`, lies in it.
fn place_in(whole: &[u8], part: &[u8]) -> Range<usize> {
    let start = part.first().and_then(|first| whole.element_offset(first)).unwrap_or(0);
    start..start + part.len()
}
