//! What a linker reads from: a module whose parts may not have been decoded yet.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::{ComdatId, GlobalId, Linkage, Module};

/// Why a [`Source`] could not supply something. Downcast it to learn more.
pub type SourceError = Box<dyn core::error::Error + Send + Sync>;

/// A group of globals to declare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Select {
    /// Every global.
    All,
    /// Those with appending linkage.
    Appending,
    /// Those that belong to any comdat.
    InComdats,
    /// The members of one comdat. A [`Module`] looks at every global to answer; for many comdats ask for `InComdats`.
    Comdat(ComdatId),
}

/// A module that is decoded on demand. A [`Module`] is one with nothing left to decode.
///
/// A global enters [`module`](Self::module) when it is first asked for or mentioned, so its id says nothing about its
/// place in the file. It then has everything but its body, its initializer or target, its personality, prefix and
/// prologue, and its attachments, which [`load`](Self::load) adds. A definition is [pending](Module::is_pending) until then.
pub trait Source {
    /// Whatever has been decoded so far. The dialect, the header and the kinds of attachment are there from the start.
    fn module(&self) -> &Module;

    /// The same, so that loaded bodies can be moved out.
    fn module_mut(&mut self) -> &mut Module;

    /// Declares the global with this name, whatever its linkage.
    fn find(&mut self, name: &[u8]) -> Result<Option<GlobalId>, SourceError>;

    /// Declares a group of globals, and lists them in the order of the file.
    fn declare(&mut self, which: Select) -> Result<Vec<GlobalId>, SourceError>;

    /// Decodes the rest of a global, declaring the globals that it mentions. A second call does nothing.
    fn load(&mut self, global: GlobalId) -> Result<(), SourceError>;

    /// Decodes the named metadata, module flags included. A second call does nothing.
    fn load_named_metadata(&mut self) -> Result<(), SourceError>;
}

impl Source for Module {
    fn module(&self) -> &Module {
        self
    }

    fn module_mut(&mut self) -> &mut Module {
        self
    }

    fn find(&mut self, name: &[u8]) -> Result<Option<GlobalId>, SourceError> {
        Ok(self.find_global(name))
    }

    fn declare(&mut self, which: Select) -> Result<Vec<GlobalId>, SourceError> {
        let selected = |&id: &GlobalId| match which {
            Select::All => true,
            Select::Appending => self.global(id).linkage == Linkage::Appending,
            Select::InComdats => self.global(id).comdat.is_some(),
            Select::Comdat(comdat) => self.global(id).comdat == Some(comdat),
        };
        Ok(self.globals().filter(selected).collect())
    }

    fn load(&mut self, _: GlobalId) -> Result<(), SourceError> {
        Ok(())
    }

    fn load_named_metadata(&mut self) -> Result<(), SourceError> {
        Ok(())
    }
}
