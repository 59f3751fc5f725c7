//! Reads the bundles of clang-offload-bundler, in their binary form and in the form for IR text.

use alloc::vec::Vec;

use memchr::memmem;

use super::device_image::{DeviceImage, OffloadTarget};
use super::fields::{FieldCursor, damaged, place_in};
use crate::Result;

const FORMAT: &str = "offload bundle";

pub(crate) const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";

/// In IR text, each image lies between two such comments. Both end with the ID of the entry.
const TEXT_START: &[u8] = b"; __CLANG_OFFLOAD_BUNDLE____START__ ";
const TEXT_END: &[u8] = b"; __CLANG_OFFLOAD_BUNDLE____END__ ";

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The images of the binary bundle that starts `bytes`, and the bundle's size.
///
/// The magic is followed by the number of entries. Each entry has its image's offset and size, the length of its ID,
/// and the ID. Every number has 8 bytes.
pub(crate) fn images(bytes: &[u8]) -> Result<(Vec<DeviceImage>, usize)> {
    let mut header = FieldCursor::new(FORMAT, bytes).at(MAGIC.len() as u64)?;
    let mut images = Vec::new();
    for _ in 0..header.number(8)? {
        let (offset, size, id_length) = (header.number(8)?, header.number(8)?, header.number(8)?);
        let target = OffloadTarget::of_bundle_entry(header.bytes(id_length)?)?;
        images.push(DeviceImage { target, place: header.range(offset, size)? });
    }
    let size = images.iter().map(|image| image.place.end).fold(header.position(), usize::max);
    header.truncate(size as u64)?;
    header.check_total_size(images.iter().map(|image| &image.place))?;
    Ok((images, size))
}

pub(crate) fn is_text_bundle(bytes: &[u8]) -> bool {
    first_line_onward(bytes).starts_with(TEXT_START)
}

/// The images of a bundle of IR text.
pub(crate) fn text_images(text: &[u8]) -> Result<Vec<DeviceImage>> {
    let mut images = Vec::new();
    let mut rest = first_line_onward(text);
    while !rest.is_empty() {
        let opened = rest.strip_prefix(TEXT_START).ok_or_else(|| damaged(FORMAT, "it has text outside its entries"))?;
        let (entry_id, body) = split_line(opened);
        let length = memmem::find(body, TEXT_END).ok_or_else(|| damaged(FORMAT, "an entry has no end"))?;
        let place = place_in(text, body[..length].trim_ascii());
        images.push(DeviceImage { target: OffloadTarget::of_bundle_entry(entry_id.trim_ascii())?, place });
        rest = split_line(&body[length..]).1.trim_ascii_start();
    }
    Ok(images)
}

fn first_line_onward(text: &[u8]) -> &[u8] {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).trim_ascii_start()
}

fn split_line(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()))
}
