//! Functions, variables, aliases and ifuncs: what they are, and how they are loaded, replaced and deleted.

pub(crate) mod global;
pub(crate) mod source;
pub(crate) mod sweep;
