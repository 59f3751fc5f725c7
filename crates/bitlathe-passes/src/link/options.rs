//! How the caller asks for an input or a library to be linked.

use alloc::vec::Vec;
use core::fmt;

use bitlathe_ir::Source;

/// How [`Linker::add`](crate::Linker::add) treats one input. The default links all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Import {
    pub(super) only_needed: bool,
    pub(super) overriding: bool,
    pub(super) internalize: bool,
}

impl Import {
    /// Links the whole input.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes only what is declared so far, and what that needs: llvm-link's `--only-needed`.
    pub fn only_needed(self, only_needed: bool) -> Self {
        Self { only_needed, ..self }
    }

    /// Lets the input's definitions replace earlier ones: llvm-link's `--override`.
    pub fn overriding(self, overriding: bool) -> Self {
        Self { overriding, ..self }
    }

    /// Makes what is taken internal: llvm-link's `--internalize`.
    pub fn internalize(self, internalize: bool) -> Self {
        Self { internalize, ..self }
    }
}

/// A module to take from, after its name for messages.
pub(super) type NamedSource<'a> = (&'a str, &'a mut dyn Source);

/// The members of one library, and the rule by which [`Linker::search`](crate::Linker::search) takes from them.
///
/// Each member is a name for messages and a module. A library that is not an archive has one member.
#[must_use]
pub struct SearchedLibrary<'a> {
    pub(super) members: Vec<NamedSource<'a>>,
    pub(super) takes_whole_members: bool,
}

impl<'a> SearchedLibrary<'a> {
    /// A library from which single functions and variables are taken.
    ///
    /// Where several members define a name, the strongest definition is taken, and of equal ones the first. Every
    /// member's module flags, named metadata, assembly and constructors are linked, whether it is needed or not.
    pub fn by_symbol(members: impl IntoIterator<Item = (&'a str, &'a mut dyn Source)>) -> Self {
        Self { members: members.into_iter().collect(), takes_whole_members: false }
    }

    /// An archive as ld.lld searches one: a member is linked whole if it defines a symbol that is undefined and not
    /// weak, and otherwise has no effect.
    ///
    /// Turn on [`Linker::keep_unused`](crate::Linker::keep_unused) before adding the program.
    pub fn by_member(members: impl IntoIterator<Item = (&'a str, &'a mut dyn Source)>) -> Self {
        Self { members: members.into_iter().collect(), takes_whole_members: true }
    }
}

impl fmt::Debug for SearchedLibrary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SearchedLibrary")
            .field("members", &self.members.len())
            .field("takes_whole_members", &self.takes_whole_members)
            .finish()
    }
}
