//! The language in which the rules for old intrinsics are written. The rules themselves are in `intrinsics`.

pub(super) mod rewriter;
pub(super) mod rule;
