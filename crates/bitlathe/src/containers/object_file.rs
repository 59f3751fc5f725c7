//! Finds the sections of an ELF, Mach-O, COFF or WebAssembly object file that may hold bitcode.

use alloc::vec::Vec;
use core::ops::Range;

use object::{File, FileKind, Object, ObjectSection};

use super::device_image::{DeviceImage, OffloadTarget};
use super::fields::{FieldCursor, damaged, place_in};
use super::{offload_binary, offload_bundle};
use crate::{Error, Result, bitcode};

const FORMAT: &str = "object file";

/// The sections for the object's own bitcode, best first: that of `-fembed-bitcode` and rustc, that of
/// `-ffat-lto-objects`, and Mach-O's name for both.
const BITCODE_SECTIONS: [&[u8]; 3] = [b".llvmbc", b".llvm.lto", b"__bitcode"];

/// The section in which HIP keeps whole offload bundles.
const FAT_BINARY_SECTION: &[u8] = b".hip_fatbin";

/// Sections can share the bytes of their names. Real files use each byte about twice, for a section and its
/// relocations, and this bound keeps the time to read all names linear in the file's size.
const NAME_BYTES_PER_FILE_BYTE: usize = 16;

/// What an object file holds besides machine code.
#[derive(Default)]
pub(crate) struct EmbeddedCode {
    /// The bitcode that the object itself was compiled from.
    pub(crate) own_bitcode: Option<Range<usize>>,
    /// The images of an offload bundle that keeps each of them in a section of its own.
    pub(crate) images: Vec<DeviceImage>,
    /// The sections that hold offload bundles or offload binaries, one after another.
    pub(crate) offload_sections: Vec<Range<usize>>,
}

pub(crate) fn is_object(bytes: &[u8]) -> bool {
    FileKind::parse(bytes).is_ok()
}

pub(crate) fn embedded_code(object: &[u8]) -> Result<EmbeddedCode> {
    let mut found = EmbeddedCode::default();
    // A member of a Windows import library is a native object that has no sections.
    if FileKind::parse(object) == Ok(FileKind::CoffImport) {
        return Ok(found);
    }
    let mut bitcode_sections = [const { None }; BITCODE_SECTIONS.len()];
    let mut name_budget = object.len().saturating_mul(NAME_BYTES_PER_FILE_BYTE);
    for section in File::parse(object).map_err(unreadable)?.sections() {
        let name = section.name_bytes().map_err(unreadable)?;
        name_budget = name_budget.checked_sub(name.len()).ok_or_else(|| damaged(FORMAT, "section names overlap"))?;
        let place = || section.data().map(|data| place_in(object, data)).map_err(unreadable);
        if let Some(rank) = BITCODE_SECTIONS.iter().position(|&known| known == name) {
            bitcode_sections[rank].get_or_insert(place()?);
        } else if let Some(entry_id) = name.strip_prefix(offload_bundle::MAGIC) {
            let target = OffloadTarget::of_bundle_entry(entry_id)?;
            // The host's section holds one placeholder byte, since the host's code is the object itself.
            if !target.is_host() {
                found.images.push(DeviceImage { target, place: place()? });
            }
        } else if name.starts_with(offload_binary::SECTION) || name == FAT_BINARY_SECTION {
            found.offload_sections.push(place()?);
        }
    }
    let image_places = found.images.iter().map(|image| &image.place);
    FieldCursor::new(FORMAT, object).check_total_size(image_places.chain(&found.offload_sections))?;
    // `-fembed-bitcode=marker` makes the section, but puts no bitcode in it.
    found.own_bitcode =
        bitcode_sections.into_iter().flatten().find(|place| bitcode::is_bitcode(&object[place.clone()]));
    Ok(found)
}

fn unreadable(error: object::Error) -> Error {
    damaged(FORMAT, error).caused_by(error)
}
