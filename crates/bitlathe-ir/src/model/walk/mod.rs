//! The one walk over ids, and its two drivers: marking and copying.

pub(crate) mod reach;
pub(crate) mod refs;
pub mod remap;
