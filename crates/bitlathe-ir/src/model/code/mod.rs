//! The code of a function: blocks, instructions and their operands.

pub(crate) mod body;
pub(crate) mod call;
pub(crate) mod flags;
pub(crate) mod layout;
pub(crate) mod op;
pub(crate) mod value;
