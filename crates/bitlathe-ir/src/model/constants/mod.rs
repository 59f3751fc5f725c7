//! Constants. They are interned in one canonical form, so equal constants have equal ids.

pub(crate) mod contents;
mod make;
mod read;
pub(crate) mod store;
