//! Raising debug info, and the hints on loops that are stored like it.

pub(super) mod expressions;
pub(super) mod locals;
pub(super) mod nodes;
pub(super) mod records;
pub(super) mod variables;
pub(super) mod version;
