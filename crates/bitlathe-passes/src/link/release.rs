//! Where LLVM's linker changed its rules. A link follows those of its output's release.

use bitlathe_ir::{Module, Release};

#[derive(Clone, Copy, Debug)]
pub(super) enum Rule {
    /// A module flag that was appended to is distinct.
    DistinctAppendedFlags,
    /// The private members of a comdat that lost become `available_externally`.
    DropPrivateLosers,
    /// An opaque struct and a defined one stay apart, even with one name.
    OpaqueStructsStayOpaque,
}

impl Rule {
    pub(super) fn holds_in(self, module: &Module) -> bool {
        let since = match self {
            Self::DistinctAppendedFlags => 15,
            Self::DropPrivateLosers => 18,
            Self::OpaqueStructsStayOpaque => 21,
        };
        module.dialect().release() >= Release::major(since)
    }
}
