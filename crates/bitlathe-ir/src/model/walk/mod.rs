//! The walk over the ids that an entity holds, and its two uses: marking what is reachable, and copying.

pub(crate) mod reach;
pub(crate) mod refs;
pub mod remap;
