//! Enforces the table of releases: a module must hold nothing that is newer than its own release.
//!
//! [`Module::misfits`](crate::Module::misfits) finds all such constructs, but it takes a pass of its own over the
//! module. To save that pass, the other checks look up the releases of each type, constant, attribute, instruction and
//! node that they visit, and `misfits` is called only if they met something too new. Their own findings cannot be
//! reported instead, because a module keeps types and constants that nothing uses any more, and those are no fault.
//!
//! Two things are not faults. A construct that is older than the release is converted by LLVM's reader, and an
//! intrinsic that is newer than the release is an ordinary external function to it.

use super::cause::FaultLists;
use super::context::VerifyContext;
use crate::{FlagBehavior, MisfitKind};

/// Replaces what the other checks noticed with the full list of the misfits that are in use.
pub(super) fn check_module(cx: &VerifyContext<'_>, findings: &mut FaultLists) {
    let module = cx.module;
    let is_suspect = !findings.misfits.is_empty() || has_new_flag_or_assembly(cx);
    if is_suspect {
        findings.misfits = module.misfits(module.dialect());
        // The signatures of intrinsics have their own check, which follows LLVM in refusing only those that are called.
        findings
            .misfits
            .retain(|misfit| !matches!(misfit.kind, MisfitKind::Intrinsic | MisfitKind::IntrinsicSignature));
    }
}

fn has_new_flag_or_assembly(cx: &VerifyContext<'_>) -> bool {
    let (module, release) = (cx.module, cx.newest_allowed);
    let flags = module.find_named_metadata("llvm.module.flags").unwrap_or_default();
    let mut behaviors =
        flags.iter().filter_map(|&flag| FlagBehavior::from_code(cx.meta_int(module.node(flag)?.operand(0))?));
    behaviors.any(|behavior| behavior.releases().first() > release)
        || module.header().asm_pieces().any(|(_, properties)| properties.releases().first() > release)
}
