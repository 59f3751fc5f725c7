//! From bitcode or text to modules, within the limits and the release that were asked for.

use alloc::string::String;
use alloc::vec::Vec;

use crate::error::InFile;
use crate::input::{Bytes, Piece};
use crate::{Error, ErrorKind, Limits, Module, Release, Result, bitcode};

/// How inputs are read.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reading {
    pub(crate) limits: Limits,
    /// The release that IR text is written for.
    pub(crate) text_release: Option<Release>,
    /// The release of the output, which is the newest that an input may be.
    pub(crate) output_release: Option<Release>,
}

impl Reading {
    /// Each module of a piece, decoded whole, with its name for messages. There is at least one.
    pub(crate) fn decode(self, piece: &Piece<'_>) -> Result<Vec<(String, Module)>> {
        Ok(piece.name_each(self.modules(piece).in_file(&piece.name)?).collect())
    }

    /// Each module of a piece of bitcode, indexed but not decoded.
    pub(crate) fn index<'a>(self, piece: &Piece<'a>) -> Result<Vec<bitcode::LazyModule<Bytes<'a>>>> {
        let libraries = bitcode::LazyModule::open_all(piece.bytes.clone(), &piece.limits.into())?;
        libraries.iter().try_for_each(|library| self.admit(library.dialect().release()))?;
        Ok(libraries)
    }

    fn modules(self, piece: &Piece<'_>) -> Result<Vec<Module>> {
        if piece.is_text {
            let module = self.parse(piece.bytes.as_ref())?;
            self.admit(module.dialect().release())?;
            return Ok(alloc::vec![module]);
        }
        let modules = bitcode::read_all(piece.bytes.as_ref(), &piece.limits.into())?;
        modules.iter().try_for_each(|module| self.admit(module.dialect().release()))?;
        Ok(modules)
    }

    /// Refuses an input that is newer than the output is to be.
    fn admit(self, release: Release) -> Result<()> {
        match self.output_release {
            Some(wanted) if release > wanted => Err(Error::new(
                ErrorKind::Release,
                format_args!(
                    "this is IR of LLVM {release}, which is newer than {wanted}; to lower it, use --to=llvm-{wanted}"
                ),
            )),
            _ => Ok(()),
        }
    }

    #[cfg(feature = "text")]
    fn parse(self, text: &[u8]) -> Result<Module> {
        use crate::ir::text::{ParseOptions, parse_with};

        let options =
            self.text_release.into_iter().fold(ParseOptions::new().limits(self.limits), ParseOptions::release);
        Ok(parse_with(text, &options)?)
    }

    #[cfg(not(feature = "text"))]
    fn parse(self, _: &[u8]) -> Result<Module> {
        Err(Error::new(ErrorKind::Unrecognized, "not LLVM bitcode, and IR text needs the `text` feature"))
    }
}
