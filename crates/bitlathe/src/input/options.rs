//! The options for taking an input apart.

use crate::Limits;

/// How an input is taken apart.
#[derive(Clone, Copy)]
pub(crate) struct Unpacking<'o> {
    pub(crate) limits: Limits,
    /// Chooses among the device images of offload containers.
    #[cfg_attr(not(feature = "containers"), expect(dead_code))]
    pub(crate) arch: Option<&'o str>,
    pub(crate) skip: SkippedMembers,
}

impl Unpacking<'_> {
    /// Skips these members too.
    pub(crate) fn skipping(self, skip: SkippedMembers) -> Self {
        Self { skip: self.skip.max(skip), ..self }
    }
}

/// The members of an archive that are left out. Any other member that holds no bitcode is refused.
///
/// Each variant skips all that the one before it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum SkippedMembers {
    None,
    /// Object files without bitcode for the chosen target, which are left for the native linker.
    Native,
    /// Every member without bitcode, as under llvm-link's `--ignore-non-bitcode`.
    NonBitcode,
}
