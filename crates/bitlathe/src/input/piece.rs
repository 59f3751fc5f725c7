//! The pieces of bitcode or text that an input is taken apart into.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use crate::Limits;

/// A run of bytes that keeps their owner alive. A clone shares the bytes.
#[derive(Clone)]
pub(crate) struct Bytes<'a> {
    owner: Arc<dyn AsRef<[u8]> + Send + Sync + 'a>,
    range: Range<usize>,
}

impl<'a> Bytes<'a> {
    pub(super) fn new(owner: impl AsRef<[u8]> + Send + Sync + 'a) -> Self {
        Self { range: 0..owner.as_ref().len(), owner: Arc::new(owner) }
    }

    #[cfg(feature = "containers")]
    pub(super) fn part(&self, within: Range<usize>) -> Self {
        Self { owner: self.owner.clone(), range: self.range.start + within.start..self.range.start + within.end }
    }
}

impl AsRef<[u8]> for Bytes<'_> {
    fn as_ref(&self) -> &[u8] {
        &(*self.owner).as_ref()[self.range.clone()]
    }
}

/// One bitcode file or one IR text, taken out of any container.
#[derive(Clone)]
pub(crate) struct Piece<'a> {
    /// The name for messages, such as `libm.a(sin.o)`.
    pub(crate) name: String,
    /// Its name in the archive or Metal library that it came from.
    pub(crate) member: Option<String>,
    pub(crate) bytes: Bytes<'a>,
    pub(crate) is_text: bool,
    /// The limits to read it under. The pieces of one input share the memory that a small input is allowed.
    pub(crate) limits: Limits,
}

impl<'a> Piece<'a> {
    /// Pairs each of this piece's modules with its name for messages.
    pub(crate) fn name_each<T>(&self, modules: Vec<T>) -> impl Iterator<Item = (String, T)> {
        let is_alone = modules.len() == 1;
        let name = move |index| if is_alone { self.name.clone() } else { format!("{}(module {index})", self.name) };
        (0..).map(name).zip(modules)
    }

    /// A part of this piece, which messages call `whole(label)`.
    ///
    /// The label comes from a file, so it is escaped here, before it can reach any message.
    #[cfg(feature = "containers")]
    pub(super) fn labelled(&self, label: &str, bytes: Bytes<'a>) -> Self {
        let name = format!("{}({})", self.name, crate::printable(label.as_bytes()));
        Self { name, member: self.member.clone(), bytes, ..*self }
    }

    /// A member of this archive or Metal library.
    #[cfg(feature = "containers")]
    pub(super) fn member(&self, name: &str, bytes: Bytes<'a>) -> Self {
        let part = self.labelled(name, bytes);
        Self { member: part.member.or_else(|| Some(name.into())), ..part }
    }
}

/// The pieces of one input, and what was skipped among the members of an archive.
#[derive(Default)]
pub(super) struct InputContents<'a> {
    pub(super) pieces: Vec<Piece<'a>>,
    /// Whether an object file or a device image was skipped because it is machine code.
    pub(super) has_native_member: bool,
    /// The name of the first skipped member that is of no known format.
    pub(super) first_unknown_member: Option<String>,
}

impl<'a> InputContents<'a> {
    pub(super) fn of(piece: Piece<'a>) -> Self {
        Self { pieces: alloc::vec![piece], ..Self::default() }
    }
}
