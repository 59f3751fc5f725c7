//! Lists the members of `ar` archives, which include Rust's rlibs and thin archives.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use object::read::archive::{ArchiveFile, ArchiveMember};

use super::fields::{damaged, place_in};
use crate::{Error, ErrorKind, Result};

/// The members of an rlib that hold rustc's metadata, and no code.
const RUST_METADATA: [&[u8]; 2] = [b"lib.rmeta", b"lib.rmeta-link"];

/// Any number of members can share one name, so its length needs a bound. No system has longer paths than this.
const LONGEST_MEMBER_NAME: usize = 4096;

/// The name and the place of each member.
pub(crate) fn members(archive: &[u8]) -> Result<Vec<(String, Range<usize>)>> {
    let mut members = Vec::new();
    for member in ArchiveFile::parse(archive).map_err(unreadable)?.members() {
        let member = member.map_err(unreadable)?;
        if !RUST_METADATA.contains(&member.name()) {
            let place = place_in(archive, member.data(archive).map_err(unreadable)?);
            members.push((String::from_utf8_lossy(name_of(&member)?).into_owned(), place));
        }
    }
    Ok(members)
}

/// The paths of the files that a thin archive lists.
pub(crate) fn thin_members(archive: &[u8]) -> Result<Vec<&str>> {
    let not_text = |_| Error::new(ErrorKind::Unsupported, "the path of a member is not UTF-8");
    let members = ArchiveFile::parse(archive).map_err(unreadable)?.members();
    members.map(|member| str::from_utf8(name_of(&member.map_err(unreadable)?)?).map_err(not_text)).collect()
}

fn name_of<'a>(member: &ArchiveMember<'a>) -> Result<&'a [u8]> {
    match member.name() {
        name if name.len() <= LONGEST_MEMBER_NAME => Ok(name),
        _ => Err(damaged("archive", "a member's name is longer than any path")),
    }
}

fn unreadable(error: object::Error) -> Error {
    damaged("archive", error).caused_by(error)
}
