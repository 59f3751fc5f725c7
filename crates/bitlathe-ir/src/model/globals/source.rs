//! What a linker reads from: a module whose parts may not have been decoded yet.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::{Body, ComdatId, GlobalId, Linkage, Module};

/// Why a [`Source`] could not supply something. Downcast it to learn more.
pub type SourceError = Box<dyn core::error::Error + Send + Sync>;

/// A group of globals for [`Source::declare`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Select {
    /// Every global.
    All,
    /// The globals with appending linkage, such as `llvm.used`.
    Appending,
    /// The globals that belong to any comdat.
    InComdats,
    /// The members of one comdat. A [`Module`] looks at every global to answer, so ask for `InComdats` once if you need
    /// the members of many comdats.
    Comdat(ComdatId),
}

/// A module that is decoded on demand, like LLVM's lazily loaded module. The linker takes its inputs in this form.
///
/// A [`Module`] is a source in which everything is already decoded. The readers of `bitlathe-bitcode` are sources that
/// start almost empty, so that a link pays only for the few functions that it takes from a large library.
///
/// # The states of a global
///
/// | State | Reached by | What [`module`](Self::module) holds |
/// | --- | --- | --- |
/// | Absent | | Nothing |
/// | Declared | [`find`](Self::find), [`declare`](Self::declare), or a mention in anything that is loaded | The name, type, linkage, attributes and comdat. A definition is [pending](Module::is_pending) |
/// | Loaded | [`load`](Self::load) | Also the body, initializer or target, the personality, prefix and prologue, and the attachments |
///
/// # What a result may depend on
///
/// A source that serves many links may still hold what earlier links decoded. Its module can therefore contain more
/// than you asked for, and the order of its ids means nothing. Your result does not depend on earlier links as long as
/// you only follow references from what you asked for. To walk all globals, types or metadata of the module, call
/// [`start_afresh`](Self::start_afresh) first.
///
/// A source must not be used again after it has returned an error.
///
/// ```
/// use bitlathe_ir::{Dialect, Global, Module, Source, SourceError, TypeId};
///
/// /// Counts the instructions of one function, and decodes no other function.
/// fn size_of(source: &mut dyn Source, name: &[u8]) -> Result<Option<usize>, SourceError> {
///     let Some(function) = source.find(name)? else { return Ok(None) };
///     source.load(function)?;
///     Ok(Some(source.module().body(function).map_or(0, |body| body.insts().count())))
/// }
///
/// let mut module = Module::new(Dialect::default());
/// let (name, signature) = (module.intern_str("declared"), module.function_type(TypeId::VOID, &[]));
/// module.add_global(Global::function(name, signature));
/// assert_eq!(size_of(&mut module, b"declared")?, Some(0));
/// assert_eq!(size_of(&mut module, b"absent")?, None);
/// # Ok::<(), SourceError>(())
/// ```
pub trait Source {
    /// What has been decoded so far. The dialect, the header and the kinds of attachment are there from the start.
    fn module(&self) -> &Module;

    /// The same module, to change. Ids stay valid.
    ///
    /// A source cannot keep a changed module for later links, so the next link has to decode everything again. Call
    /// this only when there is something to change.
    fn module_mut(&mut self) -> &mut Module;

    /// Declares the global with this name, whatever its linkage.
    fn find(&mut self, name: &[u8]) -> Result<Option<GlobalId>, SourceError>;

    /// Declares a group of globals, and lists them in the order of the file.
    fn declare(&mut self, which: Select) -> Result<Vec<GlobalId>, SourceError>;

    /// Decodes the rest of a declared global, and declares the globals that it mentions. A second call does nothing.
    fn load(&mut self, global: GlobalId) -> Result<(), SourceError>;

    /// Decodes the named metadata, which includes the module flags. A second call does nothing.
    fn load_named_metadata(&mut self) -> Result<(), SourceError>;

    /// Gives the body of a loaded function to the caller. A source that keeps its bodies for later links gives a copy.
    ///
    /// The function still counts as a definition afterwards, but its body may no longer be in the module.
    fn hand_over(&mut self, global: GlobalId) -> Option<Body> {
        let module = self.module_mut();
        module.set_pending(global, true);
        module.take_body(global)
    }

    /// Makes sure that the module holds nothing from earlier links. Call it before you ask for anything: a source that
    /// did hold something starts again from the file, which makes every id that it has given out invalid.
    fn start_afresh(&mut self) {}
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
