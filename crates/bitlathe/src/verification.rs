//! Verifying a module as a job does: invalid debug info is stripped with a warning, and any other fault is a refusal.

use alloc::vec::Vec;

use crate::ir::GlobalId;
use crate::{Error, Module, Result, Warning, passes, warnings};

/// Verifies `module`. `file_of` gives the input that a global came from, so that a refusal can name that input.
pub(crate) fn verify<'a>(
    module: &mut Module,
    warnings: &mut Vec<Warning>,
    file_of: impl Fn(GlobalId) -> Option<&'a str>,
) -> Result<()> {
    let verdict = match module.verify() {
        // LLVM also strips the debug info and goes on when it reads such a module, since the code itself is sound.
        Err(faults) if faults.only_debug_info() => {
            passes::strip_debug(module);
            warnings.push(warnings::debug_info_stripped(&faults));
            module.verify()
        }
        verdict => verdict,
    };
    verdict.map_err(|faults| {
        let first = faults.iter().find(|fault| !fault.is_debug_info());
        let file = first.and_then(|fault| file_of(fault.global()?));
        Error::from(faults).in_file(file.unwrap_or_default())
    })
}
