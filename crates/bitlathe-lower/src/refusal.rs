//! The errors of lowering. Each names the construct, the global that uses it, and the first release that has it.

use core::fmt::Display;

use bitlathe_ir::{Escaped, GlobalId, Module, Release};
use bitlathe_passes::{Error, ErrorKind, Result};

/// The module, which already claims the older release, cannot be lowered because of something in `global`.
pub(crate) fn refusal(module: &Module, global: Option<GlobalId>, cause: impl Display) -> Error {
    let release = module.dialect().release();
    let Some(name) = global.map(|global| module.global_name(global)) else {
        return Error::new(ErrorKind::Release, format_args!("cannot lower the module to LLVM {release}: {cause}"));
    };
    let message = format_args!("cannot lower @{} to LLVM {release}: {cause}", Escaped(name));
    Error::new(ErrorKind::Release, message).about(name)
}

/// Refuses `construct` if the module's release is older than `first`.
pub(crate) fn require(
    module: &Module,
    global: Option<GlobalId>,
    first: Release,
    construct: impl Display,
) -> Result<()> {
    if module.dialect().release() >= first {
        return Ok(());
    }
    Err(refusal(module, global, format_args!("{construct} needs LLVM {first} or later")))
}
