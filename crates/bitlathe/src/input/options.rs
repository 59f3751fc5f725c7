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

/// The members of an archive that are left out. Any other member that holds no bitcode is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SkippedMembers {
    None,
    /// Every member without bitcode for the chosen target, as under llvm-link's `--ignore-non-bitcode`.
    NonBitcode,
}
