//! The intrinsics that every target shares, such as `llvm.memcpy` and `llvm.fshl`.

pub(crate) mod declare;
mod mangle;
pub(crate) mod matching;
mod notation;
mod rows;
pub(crate) mod table;
