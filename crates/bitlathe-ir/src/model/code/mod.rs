//! The code of a function: blocks, instructions and their operands.

pub(crate) mod access;
pub(crate) mod body;
pub(crate) mod call;
pub(crate) mod flags;
pub(crate) mod layout;
pub(crate) mod op;
mod opcodes;
pub(crate) mod operators;
#[cfg(test)]
mod tests;
pub(crate) mod value;
