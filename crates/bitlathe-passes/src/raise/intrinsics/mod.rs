//! Calls of intrinsics that a release renamed, replaced, or gave another signature.
//!
//! LLVM takes a name that it does not know for an external function, and says nothing. So each old declaration gets
//! one of three treatments:
//!
//! - A rule converts its calls. The rules are in `generic`, `nvptx`, `amdgpu` and `x86`.
//! - It is refused, if `lost` says that the reader of the target release cannot convert it either.
//! - It is left as it is, for that reader to convert. If a link meets a new signature under the same name, the linker
//!   refuses.

#[cfg(feature = "target-intrinsics")]
mod amdgpu;
pub(super) mod calls;
mod generic;
mod lost;
mod lost_tables;
pub(super) mod names;
#[cfg(feature = "target-intrinsics")]
mod nvptx;
pub(super) mod older;
#[cfg(feature = "target-intrinsics")]
mod x86;
