//! Tells a file's format from its first bytes.

use crate::bitcode;
#[cfg(feature = "containers")]
use crate::containers::{compressed_bundle, dxbc, metallib, object_file, offload_binary, offload_bundle};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FileFormat {
    Bitcode,
    Text,
    Archive,
    ThinArchive,
    #[cfg(feature = "containers")]
    Container(ContainerFormat),
    Empty,
    Utf16Text,
    Other,
}

/// The containers that can be a file of their own, or a member of an archive.
#[cfg(feature = "containers")]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ContainerFormat {
    Object,
    Offload(OffloadFormat),
    Dxbc,
    Metallib,
}

/// The containers of device images.
#[cfg(feature = "containers")]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OffloadFormat {
    Bundle,
    TextBundle,
    CompressedBundle,
    Binary,
}

impl FileFormat {
    pub(super) fn of(bytes: &[u8]) -> Self {
        if bitcode::is_bitcode(bytes) {
            return Self::Bitcode;
        }
        #[cfg(feature = "containers")]
        if let Some(container) = ContainerFormat::by_magic(bytes) {
            return Self::Container(container);
        }
        // Text has no magic number, but binary files soon show a control character.
        let could_be_text = |byte: &u8| !byte.is_ascii_control() || byte.is_ascii_whitespace();
        match bytes {
            [] => Self::Empty,
            _ if bytes.starts_with(b"!<arch>\n") => Self::Archive,
            _ if bytes.starts_with(b"!<thin>\n") => Self::ThinArchive,
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => Self::Utf16Text,
            _ if bytes.iter().take(16).all(could_be_text) => Self::Text,
            #[cfg(feature = "containers")]
            _ if object_file::is_object(bytes) => Self::Container(ContainerFormat::Object),
            _ => Self::Other,
        }
    }
}

#[cfg(feature = "containers")]
impl ContainerFormat {
    fn by_magic(bytes: &[u8]) -> Option<Self> {
        match bytes {
            _ if bytes.starts_with(dxbc::MAGIC) => Some(Self::Dxbc),
            _ if bytes.starts_with(metallib::MAGIC) => Some(Self::Metallib),
            _ => OffloadFormat::of(bytes).map(Self::Offload),
        }
    }
}

#[cfg(feature = "containers")]
impl OffloadFormat {
    pub(super) fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            _ if bytes.starts_with(offload_bundle::MAGIC) => Some(Self::Bundle),
            _ if bytes.starts_with(compressed_bundle::MAGIC) => Some(Self::CompressedBundle),
            _ if bytes.starts_with(offload_binary::MAGIC) => Some(Self::Binary),
            _ => offload_bundle::is_text_bundle(bytes).then_some(Self::TextBundle),
        }
    }
}
