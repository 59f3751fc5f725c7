//! Reads LLVM's offload binaries, which clang's offload driver puts in the `.llvm.offloading` section of the host code.

use alloc::vec::Vec;

use memchr::memmem;

use super::device_image::{DeviceImage, LONGEST_TARGET_NAME, OffloadTarget};
use super::fields::FieldCursor;
use crate::ir::Const;
use crate::{Limits, Result, bitcode};

pub(crate) const MAGIC: &[u8] = b"\x10\xFF\x10\xAD";

pub(super) const SECTION: &[u8] = b".llvm.offloading";

/// The name of the variable that holds the section's bytes while the host code is still bitcode.
const VARIABLE_NAME: &[u8] = b"llvm.embedded.object";

/// The images of the offload binary that starts `bytes`, and the binary's size.
///
/// The header has the magic, the version, the size, and the offset of the entries. Version 1 has one entry. Version 2,
/// from LLVM 23 on, has any number, and the last field of the header counts them.
pub(crate) fn images(bytes: &[u8]) -> Result<(Vec<DeviceImage>, usize)> {
    let mut header = FieldCursor::new("offload binary", bytes).at(MAGIC.len() as u64)?;
    let (version, size) = (header.number(4)?, header.number(8)?);
    if !matches!(version, 1 | 2) {
        return Err(header.unknown_version(version));
    }
    header.truncate(size)?;
    let (entries_offset, entry_count) = (header.number(8)?, header.number(8)?);

    let mut entries = header.at(entries_offset)?;
    let mut images = Vec::new();
    // Entries could all point to one long table of strings, which would take quadratic time to read.
    let mut strings_left = size;
    for _ in 0..if version == 1 { 1 } else { entry_count } {
        // The kind of image, the language and the flags are not needed: an image is recognised by its content.
        entries.bytes(8)?;
        let (strings_offset, string_count) = (entries.number(8)?, entries.number(8)?);
        strings_left = strings_left.checked_sub(string_count).ok_or_else(|| header.damaged("too many strings"))?;
        let target = read_target(header.at(strings_offset)?, string_count, version)?;
        images.push(DeviceImage { target, place: header.range(entries.number(8)?, entries.number(8)?)? });
    }
    header.check_total_size(images.iter().map(|image| &image.place))?;
    Ok((images, size as usize))
}

/// Finds `triple` and `arch` in an entry's table of strings. A row has the offsets of a key and of its value. A key ends
/// with a zero byte. So does a value in version 1, whereas version 2 adds the value's size to the row.
fn read_target(mut table: FieldCursor<'_>, rows: u64, version: u64) -> Result<OffloadTarget> {
    let (mut triple, mut arch): (&[u8], &[u8]) = (b"", b"");
    for _ in 0..rows {
        let (key_offset, value_offset) = (table.number(8)?, table.number(8)?);
        let mut value = table.at(value_offset)?;
        let value = if version == 1 { up_to_zero(value.rest()) } else { value.bytes(table.number(8)?)? };
        match up_to_zero(table.at(key_offset)?.rest()) {
            b"triple" => triple = value,
            b"arch" => arch = value,
            _ => {}
        }
    }
    OffloadTarget::new(triple, arch)
}

/// The string that starts `bytes`. One that is too long to be a target's name is cut just past that length.
fn up_to_zero(bytes: &[u8]) -> &[u8] {
    let bytes = &bytes[..bytes.len().min(LONGEST_TARGET_NAME + 1)];
    &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())]
}

/// The bytes of the `.llvm.offloading` section in host code that is bitcode, as under `-flto`. Most bitcode has none.
pub(crate) fn section_of_bitcode(host: &[u8], limits: Limits) -> Result<Vec<u8>> {
    let mut section = Vec::new();
    // A file's string table spells every name in plain bytes, so this search spares decoding any other bitcode.
    if memmem::find(host, VARIABLE_NAME).is_none() {
        return Ok(section);
    }
    for module in bitcode::read_all(host, &limits.into())? {
        let globals = module.globals().map(|id| module.global(id));
        let variables = globals.filter(|global| module.str(global.section).starts_with(SECTION));
        for initializer in variables.filter_map(|variable| variable.initializer()) {
            if let Some(Const::Data(data)) = module.as_constant(initializer) {
                let bytes = module.str(data);
                // Variables can share an initializer, so their total can be far larger than the file.
                if (section.len() + bytes.len()) as u64 > limits.memory_budget(host.len()) {
                    return Err(limits.exceeded(crate::Limit::MemoryFactor).into());
                }
                section.extend_from_slice(bytes);
            }
        }
    }
    Ok(section)
}
