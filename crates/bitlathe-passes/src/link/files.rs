//! The inputs that a link has met, and the warnings about them.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use bitlathe_ir::{Escaped, GlobalId, IdMap, Module, Release};

use crate::{Error, ErrorKind, Result, Warning, WarningKind};

/// The position of an input among the [`LinkedFiles`].
pub(super) type FileIndex = u32;

#[derive(Clone, Debug)]
struct LinkedFile {
    name: String,
    release: Release,
    /// Whether it is linked only because, and as far as, the program needs it.
    is_library: bool,
    /// Whether the input's own bytes tell its release. Bitcode does, and IR text does not.
    tells_release: bool,
}

/// The inputs so far, in the order they were met, and the warnings about them.
#[derive(Default)]
pub(super) struct LinkedFiles {
    files: Vec<LinkedFile>,
    pub(super) warnings: Vec<Warning>,
    /// Whether [`warn_or_refuse`](Self::warn_or_refuse) refuses.
    pub(super) strict: bool,
}

impl LinkedFiles {
    pub(super) fn push(&mut self, name: &str, module: &Module, is_library: bool) -> FileIndex {
        let tells_release = module.header().producer.is_some() || module.header().release_is_inferred;
        self.files.push(LinkedFile {
            name: name.into(),
            release: module.dialect().release(),
            is_library,
            tells_release,
        });
        self.files.len() as FileIndex - 1
    }

    pub(super) fn len(&self) -> usize {
        self.files.len()
    }

    /// The name as the caller gave it, for [`Error::in_file`]. In a message, use [`shown`](Self::shown).
    pub(super) fn name(&self, file: FileIndex) -> &str {
        self.files.get(file as usize).map_or("", |file| &file.name)
    }

    /// The name with its control characters escaped. An archive chooses the names of its members.
    pub(super) fn shown(&self, file: FileIndex) -> Escaped<'_> {
        Escaped(self.name(file).as_bytes())
    }

    pub(super) fn is_library(&self, file: FileIndex) -> bool {
        self.files[file as usize].is_library
    }

    pub(super) fn warn(&mut self, kind: WarningKind, message: impl fmt::Display) {
        self.warnings.push(Warning::new(kind, message));
    }

    /// Adds a warning that starts with the name of an input.
    pub(super) fn warn_about(&mut self, file: FileIndex, warning: Warning) {
        self.warnings.push(warning.in_file(self.name(file)));
    }

    /// Warns, or in a strict link refuses.
    pub(super) fn warn_or_refuse(&mut self, kind: WarningKind, message: String) -> Result<()> {
        if self.strict {
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        self.warn(kind, message);
        Ok(())
    }

    /// Warns if the program is bitcode, and IR text has made the output newer than any bitcode input.
    ///
    /// Text counts as a recent release unless the user says otherwise. The LLVM that wrote the program could then not
    /// read the output.
    pub(super) fn warn_if_raised_by_text(&mut self) {
        let newest_told = self.files.iter().filter(|file| file.tells_release).map(|file| file.release).max();
        if let Some(told) = newest_told.filter(|_| self.files[0].tells_release)
            && let Some(text) = self.files.iter().position(|file| file.release > told)
        {
            let release = self.files[text].release;
            let message = format_args!(
                "it counts as LLVM {release}, and raises the output from {told}; name its release with --llvm=N"
            );
            self.warn_about(text as FileIndex, Warning::new(WarningKind::Release, message));
        }
    }

    /// Ends the link, given the input that each global of the output came from.
    pub(super) fn finish(self, globals: impl Iterator<Item = (GlobalId, FileIndex)>) -> (Origins, Vec<Warning>) {
        let mut by_global = IdMap::default();
        globals.for_each(|(id, file)| by_global[id] = Some(file));
        (Origins { files: self.files, by_global }, self.warnings)
    }
}

/// For each global of a linked module, the input that defined it or, if none did, the input that first declared it.
///
/// With this, a fault that is found after the link can be traced to a file.
///
/// ```
/// use bitlathe_passes::{Import, Linker};
/// # use bitlathe_ir::text::parse;
///
/// let linker = Linker::from_module("a.ll", parse(b"@x = external global i8")?);
/// let linked = linker.add("b.ll", &mut parse(b"@x = global i8 1")?, Import::new())?.finish()?;
/// assert_eq!(linked.module.find_global("x").and_then(|x| linked.origins.of(x)), Some("b.ll"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Origins {
    files: Vec<LinkedFile>,
    by_global: IdMap<GlobalId, Option<FileIndex>>,
}

impl Origins {
    /// The name of the input that `global` came from. A global that was added after the link has none.
    pub fn of(&self, global: GlobalId) -> Option<&str> {
        Some(&self.file_of(global)?.name)
    }

    /// Whether that input is a library, from which the link took only what it needed.
    pub fn is_from_library(&self, global: GlobalId) -> bool {
        self.file_of(global).is_some_and(|file| file.is_library)
    }

    fn file_of(&self, global: GlobalId) -> Option<&LinkedFile> {
        self.files.get(self.by_global[global]? as usize)
    }
}
