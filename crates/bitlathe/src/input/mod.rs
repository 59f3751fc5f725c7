//! Inputs, and taking them apart into pieces of bitcode or text.

mod format;
#[cfg(feature = "containers")]
mod offload;
mod options;
mod piece;
#[cfg(all(test, feature = "compression"))]
mod tests;
#[cfg(feature = "containers")]
mod unpack;

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::error::InFile;
use crate::{Error, ErrorKind, Limit, Result, Warning, WarningKind, printable};
use format::FileFormat;
pub(crate) use options::{SkippedMembers, Unpacking};
use piece::InputContents;
pub(crate) use piece::{Bytes, Piece};

/// The bytes of a file, with a name for messages.
///
/// The content decides how it is read. It may be bitcode (bare, wrapped, or several modules) or IR text. With the
/// `containers` feature it may also be an archive or rlib, an object file with embedded bitcode, an offload bundle or
/// binary, a DXIL container or a Metal library.
///
/// The bytes are never copied, and a clone shares them.
#[derive(Clone)]
pub struct Input<'a> {
    name: String,
    bytes: Bytes<'a>,
    /// The members of a thin archive, once the host has loaded them.
    external_members: Option<Vec<Input<'a>>>,
    is_overriding: bool,
}

impl<'a> Input<'a> {
    /// An input over anything that holds bytes, such as a slice, a `Vec` or a mapped file.
    pub fn new(name: impl Into<String>, bytes: impl AsRef<[u8]> + Send + Sync + 'a) -> Self {
        Self { name: name.into(), bytes: Bytes::new(bytes), external_members: None, is_overriding: false }
    }

    /// The name for messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// In a link, lets this input's definitions replace earlier ones, as llvm-link's `--override` does.
    #[must_use]
    pub fn overriding(self) -> Self {
        Self { is_overriding: true, ..self }
    }

    pub(crate) fn is_overriding(&self) -> bool {
        self.is_overriding
    }

    pub(crate) fn size(&self) -> usize {
        self.bytes.as_ref().len()
    }

    /// Loads the members of a thin archive, which are other files. Any other input is returned as it is.
    ///
    /// `load` gets the path of each member, which is relative to the archive's folder unless it is absolute.
    /// The archive chooses those paths, so do not load the members of an archive that you do not trust.
    #[cfg(feature = "containers")]
    pub fn load_members<E: From<Error>>(mut self, load: impl FnMut(&str) -> Result<Self, E>) -> Result<Self, E> {
        if FileFormat::of(self.bytes.as_ref()) == FileFormat::ThinArchive {
            let paths = crate::containers::archive::thin_members(self.bytes.as_ref()).in_file(&self.name)?;
            self.external_members = Some(paths.into_iter().map(load).collect::<Result<_, E>>()?);
        }
        Ok(self)
    }

    /// The bitcode or text inside, in order. Only an archive can give no piece at all.
    pub(crate) fn unpack(&self, options: Unpacking<'_>) -> Result<Vec<Piece<'a>>> {
        Ok(self.contents(options)?.pieces)
    }

    /// The same for a library, whose members without bitcode are always skipped, and a warning if that may be a mistake.
    pub(crate) fn unpack_library(&self, options: Unpacking<'_>) -> Result<(Vec<Piece<'a>>, Option<Warning>)> {
        let contents = self.contents(Unpacking { skip: SkippedMembers::NonBitcode, ..options })?;
        let warn = |file: &str, text| {
            Warning::new(WarningKind::Skipped, format_args!("{}: {text}", printable(file.as_bytes())))
        };
        let warning = match &contents.first_unknown_member {
            _ if options.skip == SkippedMembers::NonBitcode => None,
            // This may be bitcode whose first bytes are damaged. ld.lld warns of such a member too.
            Some(member) => Some(warn(member, "skipped, as it is neither bitcode nor an object file")),
            // The archive was probably built without -flto.
            None if contents.has_native_member && contents.pieces.is_empty() => {
                Some(warn(&self.name, "no member holds bitcode, so nothing is taken"))
            }
            None => None,
        };
        Ok((contents.pieces, warning))
    }

    fn contents(&self, options: Unpacking<'_>) -> Result<InputContents<'a>> {
        let sizes = self.external_members.iter().flatten().chain([self]).map(Self::size);
        let size = sizes.fold(0, usize::saturating_add);
        options.limits.check(Limit::InputSize, size as u64).in_file(&self.name)?;

        let (name, bytes) = (self.name.clone(), self.bytes.clone());
        let whole = Piece { name, member: None, bytes, is_text: false, limits: options.limits };
        let refusal = match FileFormat::of(self.bytes.as_ref()) {
            FileFormat::Text => return Ok(InputContents::of(Piece { is_text: true, ..whole })),
            FileFormat::Empty => "the file is empty",
            FileFormat::Utf16Text => "this is UTF-16 text; save it as UTF-8",
            FileFormat::Other => "not LLVM bitcode, IR text, an archive or an object file",
            #[cfg(feature = "containers")]
            format => return unpack::unpack(&self.name, size, self.files(whole, format)?, options),
            #[cfg(not(feature = "containers"))]
            FileFormat::Bitcode => return Ok(InputContents::of(whole)),
            #[cfg(not(feature = "containers"))]
            FileFormat::Archive | FileFormat::ThinArchive => "archives need the `containers` feature",
        };
        Err(Error::new(ErrorKind::Unrecognized, refusal).in_file(&self.name))
    }

    /// The members of an archive, or else the whole input.
    #[cfg(feature = "containers")]
    fn files(&self, whole: Piece<'a>, format: FileFormat) -> Result<Vec<Piece<'a>>> {
        match (format, &self.external_members) {
            (FileFormat::Archive, _) => {
                let members = crate::containers::archive::members(self.bytes.as_ref()).in_file(&self.name)?;
                Ok(members.into_iter().map(|(name, place)| whole.member(&name, self.bytes.part(place))).collect())
            }
            (FileFormat::ThinArchive, Some(members)) => {
                Ok(members.iter().map(|member| whole.member(&member.name, member.bytes.clone())).collect())
            }
            (FileFormat::ThinArchive, None) => {
                let cause = "the members of a thin archive are other files, which were not loaded";
                Err(Error::new(ErrorKind::Unrecognized, cause).in_file(&self.name))
            }
            _ => Ok(alloc::vec![whole]),
        }
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("name", &self.name).field("size", &self.size()).finish_non_exhaustive()
    }
}
