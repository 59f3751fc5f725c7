//! What a linker reads from: a module whose parts may not have been decoded yet.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::{Body, ComdatId, GlobalId, Linkage, Module};

/// Why a [`Source`] could not supply something. Downcast it to learn more.
pub type SourceError = Box<dyn core::error::Error + Send + Sync>;

/// A group of globals to declare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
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

/// What a linker takes from: a [`Module`], or a library's reader, which decodes on demand.
///
/// Its methods are for bitlathe's own crates, and may change. Do not implement it.
pub trait Source {
    // A global enters `module` when it is first asked for or mentioned, so its id says nothing about its place in the
    // file. It then has everything but its body, its initializer or target, its personality, prefix and prologue, and
    // its attachments, which `load` adds. A definition is pending until then.

    /// Whatever has been decoded so far. The dialect, the header and the kinds of attachment are there from the start.
    #[doc(hidden)]
    fn module(&self) -> &Module;

    /// The same, to change.
    #[doc(hidden)]
    fn module_mut(&mut self) -> &mut Module;

    /// Declares the global with this name, whatever its linkage.
    #[doc(hidden)]
    fn find(&mut self, name: &[u8]) -> Result<Option<GlobalId>, SourceError>;

    /// Declares a group of globals, and lists them in the order of the file.
    #[doc(hidden)]
    fn declare(&mut self, which: Select) -> Result<Vec<GlobalId>, SourceError>;

    /// Decodes the rest of a global, declaring the globals that it mentions. A second call does nothing.
    #[doc(hidden)]
    fn load(&mut self, global: GlobalId) -> Result<(), SourceError>;

    /// Decodes the named metadata, module flags included. A second call does nothing.
    #[doc(hidden)]
    fn load_named_metadata(&mut self) -> Result<(), SourceError>;

    /// Gives up the body of a loaded definition, or a copy of it.
    #[doc(hidden)]
    fn hand_over(&mut self, global: GlobalId) -> Option<Body> {
        // It is still a definition, to this link and to one that tries to use the source again.
        self.module_mut().set_pending(global, true);
        self.module_mut().take_body(global)
    }

    /// Says, before anything is asked for, that the link will rewrite all that is decoded.
    #[doc(hidden)]
    fn will_be_converted(&mut self) {}

    /// Says that the link is done with the source, and has left what was decoded fit for another.
    #[doc(hidden)]
    fn left_intact(&mut self) {}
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
