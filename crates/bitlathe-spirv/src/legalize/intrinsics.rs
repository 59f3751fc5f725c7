//! Chooses which intrinsics and atomic operations become plain instructions.

use bitlathe_ir::{GlobalId, Intrinsic, Limits, Module, RmwOp, TypeId};
use bitlathe_lower::expand::{Expandable, expand};
use bitlathe_passes::Result;

use crate::carrier::Carrier;

/// Expands whatever SPIR-V has no instruction for. What has no expansion either is refused when its call is written.
pub(super) fn expand_intrinsics(module: &mut Module, limits: &Limits) -> Result<()> {
    let should_expand = |module: &Module, what| match what {
        Expandable::Intrinsic(intrinsic, declaration) => !is_written_directly(module, intrinsic, declaration),
        Expandable::AtomicRmw(operation, _) => {
            use RmwOp::{Add, And, Max, Min, Or, Sub, UMax, UMin, Xchg, Xor};
            !matches!(operation, Xchg | Add | Sub | And | Or | Xor | Max | Min | UMax | UMin)
        }
        _ => false,
    };
    expand(module, should_expand, limits)
}

fn is_written_directly(module: &Module, intrinsic: Intrinsic, declaration: GlobalId) -> bool {
    let Some(signature) = module.signature_of(declaration) else { return false };
    let is_plain = |ty| Carrier::of(module, ty) == Carrier::Itself;
    // A parameter of type `i1` is a flag, such as whether the result may be poison.
    let has_plain_types =
        is_plain(signature.result) && signature.params.iter().all(|&ty| ty == TypeId::I1 || is_plain(ty));
    has_plain_types
        && (matches!(intrinsic, Intrinsic::MEMCPY | Intrinsic::MEMCPY_INLINE)
            || module.global_name(declaration).starts_with(b"llvm.dbg.")
            || matches!(crate::builtins::recognize(module, declaration), Ok(Some(_))))
}
