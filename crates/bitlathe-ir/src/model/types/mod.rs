//! Types. They are interned by structure, except for named structs, each of which has an identity of its own.

mod questions;
pub(crate) mod store;
pub(crate) mod structure;
mod typing;
