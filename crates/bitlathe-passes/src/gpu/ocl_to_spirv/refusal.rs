//! How this pass refuses a call.

use bitlathe_ir::{GlobalId, Module};

use crate::Error;

/// Why a call cannot be rewritten. [`refusal`] adds the name of the callee.
pub(super) type RefusalReason = &'static str;

pub(super) fn refusal(module: &Module, callee: GlobalId, reason: RefusalReason) -> Error {
    Error::refused("ocl-to-spirv", module.global_name(callee), reason)
}
