//! An input that is opened once, and decoded only as far as each link needs.

mod indexed;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::error::InFile;
use crate::input::Piece;
use crate::ir::Source;
use crate::reading::Reading;
use crate::{Input, Job, Module, Result};
use indexed::Indexed;

/// An [`Input`] opened for any number of links, on any number of threads.
///
/// Opening bitcode or an archive decodes no function. From its second link on, a library keeps what those links decode,
/// unless they raise it to a newer dialect. For each module and each link that runs at once, that is up to 16 MiB of
/// bodies, with the types, constants and metadata that they use. It changes no link's module or warnings.
///
/// Text is parsed whole and copied for each link, so keep a large library as bitcode.
pub struct Library<'a> {
    /// Each module, with its name for messages.
    members: Vec<(String, Member<'a>)>,
}

enum Member<'a> {
    Indexed(Box<Indexed<'a>>),
    Parsed(Box<Module>),
}

impl<'a> Library<'a> {
    /// Opens `input` within the default [`Limits`](crate::Limits). [`Job::open_library`] uses a job's.
    pub fn open(input: Input<'a>) -> Result<Self> {
        Job::new().open_library(input)
    }

    pub(crate) fn of_pieces(pieces: &[Piece<'a>], reading: Reading) -> Result<Self> {
        let mut members = Vec::new();
        for piece in pieces {
            if piece.is_text {
                let parsed = reading.decode(piece)?.into_iter();
                members.extend(parsed.map(|(name, module)| (name, Member::Parsed(module.into()))));
            } else {
                let indexed = piece.name_each(reading.index(piece).in_file(&piece.name)?);
                members.extend(indexed.map(|(name, library)| (name, Member::Indexed(Indexed::new(library).into()))));
            }
        }
        Ok(Self { members })
    }

    pub(crate) fn module_count(&self) -> usize {
        self.members.len()
    }

    /// Each module's name, and the module for one link to take from.
    pub(crate) fn sources(&self) -> impl Iterator<Item = (&str, Box<dyn Source + '_>)> {
        self.members.iter().map(|(name, member)| {
            let source: Box<dyn Source> = match member {
                Member::Indexed(library) => library.source(),
                Member::Parsed(module) => module.clone(),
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
