//! Raising IR to a newer release: the work that LLVM's reader calls auto-upgrade.
//!
//! `changes` holds the one table of what each release changed, and is the place to start reading. Each row names a
//! function in one of the topic files, such as `attributes` or `intrinsics`. Two drivers run the rows:
//!
//! - `source` raises a lazily decoded input one global at a time, for the linker.
//! - `whole` raises a module that is all in memory, and upgrades one for printing.
//!
//! `docs/raising.md` lists everything that LLVM's reader upgrades, and what happens to it here.

mod alignment;
mod attributes;
mod branch_protection;
mod callbr;
mod changes;
mod constants;
mod debug;
mod expansion;
mod flags;
mod intrinsics;
mod layout;
mod local_names;
mod pointees;
mod refusals;
// Only the rules for targets use all of it.
#[cfg_attr(not(feature = "target-intrinsics"), allow(dead_code))]
mod rules;
mod source;
mod state;
mod tail_calls;
#[cfg(test)]
mod tests;
mod types;
mod whole;

pub use attributes::restore_function_attrs;
pub use flags::restore_module_flags;
pub use intrinsics::older::restore_calls;
pub use layout::data_layout_in;
pub(crate) use layout::upgraded_data_layout;
pub(crate) use source::Raised;
pub(crate) use whole::{adopt, joint_dialect, raise_module};
pub use whole::{raise, raise_with_limits, upgraded};
