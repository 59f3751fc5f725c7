//! An input that is opened once, and decoded only as far as each link needs.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::bitcode::CachedModule;
use crate::error::InFile;
use crate::input::{Bytes, Input, Piece, SkippedMembers, Unpacking};
use crate::ir::Source;
use crate::reading::Reading;
use crate::{Limits, Result, Warning};

/// An [`Input`] opened for any number of links, on any number of threads.
///
/// A library from [`open`](Self::open) gives a link single functions and variables. One from
/// [`open_archive`](Self::open_archive) gives it whole members, as a native linker takes them. Both skip the members of
/// an archive that hold no bitcode.
///
/// Opening bitcode or an archive decodes no function. From its second link on, a library keeps what those links decode,
/// unless they raise it to a newer dialect. For each module and each link that runs at once, that is up to 16 MiB of
/// bodies, with the types, constants and metadata that they use. This never changes a link's module or warnings.
///
/// Text is parsed whole and copied for each link, so keep a large library as bitcode.
pub struct Library<'a> {
    /// Each module, with its name for messages.
    members: Vec<(String, LibraryMember<'a>)>,
    pub(crate) gives_whole_members: bool,
    /// What every link with this library should be told about it.
    pub(crate) warning: Option<Warning>,
}

enum LibraryMember<'a> {
    Bitcode(Box<CachedModule<Bytes<'a>>>),
    #[cfg(feature = "text")]
    Text(Box<crate::Module>),
}

impl<'a> Library<'a> {
    /// Opens `input` as the command's `--lib` does, within the default [`Limits`].
    ///
    /// [`Job::open_library`](crate::Job::open_library) does the same with a job's limits.
    pub fn open(input: Input<'a>) -> Result<Self> {
        let unpacking = Unpacking { limits: Limits::default(), arch: None, skip: SkippedMembers::None };
        Self::unpack(&input, unpacking, Reading::default())
    }

    /// Opens `input` as the command's `--archive` does, within the default [`Limits`].
    ///
    /// As in ld.lld, a link takes a member only if it defines a symbol that is undefined and not weak, and then takes
    /// all of it. An input that is not an archive counts as an archive of one member.
    /// [`Job::open_archive`](crate::Job::open_archive) does the same with a job's limits.
    ///
    /// ```
    /// use bitlathe::{Input, Job, Library};
    ///
    /// let archive = Library::open_archive(Input::new("part.ll", "@used = global i8 1  @beside = global i8 2"))?;
    /// let program = Input::new("main.ll", "@used = external global i8  @entry = global ptr @used");
    /// assert!(Job::new().link([program], [&archive])?.module.find_global("beside").is_some());
    /// # Ok::<(), bitlathe::Error>(())
    /// ```
    pub fn open_archive(input: Input<'a>) -> Result<Self> {
        Self::open(input).map(Self::into_archive)
    }

    pub(crate) fn into_archive(self) -> Self {
        Self { gives_whole_members: true, ..self }
    }

    /// Opens every member of `input` that holds bitcode.
    pub(crate) fn unpack(input: &Input<'a>, unpacking: Unpacking<'_>, reading: Reading) -> Result<Self> {
        let (pieces, warning) = input.unpack_library(unpacking)?;
        Ok(Self { warning, ..Self::of_pieces(&pieces, reading)? })
    }

    pub(crate) fn of_pieces(pieces: &[Piece<'a>], reading: Reading) -> Result<Self> {
        let mut members = Vec::new();
        for piece in pieces {
            if piece.is_text {
                // Without the feature, this refuses the text.
                #[cfg_attr(not(feature = "text"), expect(unused_variables))]
                let parsed = reading.decode(piece)?.into_iter();
                #[cfg(feature = "text")]
                members.extend(parsed.map(|(name, module)| (name, LibraryMember::Text(module.into()))));
            } else {
                let indexed = piece.name_each(reading.index(piece).in_file(&piece.name)?);
                members
                    .extend(indexed.map(|(name, lazy)| (name, LibraryMember::Bitcode(CachedModule::new(lazy).into()))));
            }
        }
        Ok(Self { members, gives_whole_members: false, warning: None })
    }

    pub(crate) fn module_count(&self) -> usize {
        self.members.len()
    }

    /// Each module's name, and the module for one link to take from.
    pub(crate) fn sources(&self) -> impl Iterator<Item = (&str, Box<dyn Source + '_>)> {
        self.members.iter().map(|(name, member)| {
            let source: Box<dyn Source> = match member {
                LibraryMember::Bitcode(module) => Box::new(module.reader()),
                #[cfg(feature = "text")]
                LibraryMember::Text(module) => module.clone(),
            };
            (name.as_str(), source)
        })
    }
}

impl fmt::Debug for Library<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Library ")?;
        f.debug_list().entries(self.members.iter().map(|(name, _)| name)).finish()
    }
}
