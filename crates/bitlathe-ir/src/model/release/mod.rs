//! Releases of LLVM, and what the IR of each can hold.

pub(crate) mod dialect;
pub(crate) mod feature;
pub(crate) mod misfit;
pub(crate) mod number;
pub(crate) mod range;
mod survey;
