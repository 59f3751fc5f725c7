//! Copying types, constants, attributes, metadata and code from one module into another.
//!
//! An id means something only in its own module, so a copy needs a new id for everything that it refers to.
//! [`copy_globals`] does the whole job for some functions and variables. For more control, implement [`Policy`] and
//! give a [`Copier`] to [`Body::map_refs`](crate::Body::map_refs) or [`Global::map_refs`](crate::Global::map_refs), as
//! the linker does.
//!
//! Each thing is copied once, when it is first met. Nothing recurses, so chains of any length are safe.
//!
//! Two conversions happen on the way. A typed pointer becomes `ptr` if the target's pointers are opaque, and `x86_mmx`
//! becomes `<1 x i64>` if the target's release lacks it. Everything else is copied as it is.

mod constants;
mod copier;
mod globals;
mod mapper;
mod memo;
mod metadata;
mod types;

pub use copier::{Copier, NodePlace, Policy};
pub use globals::copy_globals;
pub use memo::{ConstMemo, Memo};
