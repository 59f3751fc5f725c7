//! Intrinsics that stay calls: their older names and signatures, and the refusal of those that the release lacks.
//!
//! An older LLVM takes an `llvm.*` name that it does not know for an external function, and says nothing. So every
//! call that is left must be of an intrinsic in the IR's table of generic ones, or in the `catalog` of the targets' own.

mod calls;
pub(crate) mod catalog;
mod names;

pub(crate) use calls::{refuse_unknown, restore_older_forms};
pub(crate) use names::{rename, rename_or_merge};
