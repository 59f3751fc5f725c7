//! A SPIR-V module as words. Nothing here knows LLVM IR.

mod module;
mod section;
mod types;
pub(crate) mod universal_limits;

pub(crate) use module::Assembler;
pub(crate) use section::string_words;
pub(crate) use types::{ImageShape, SpirvType, SpirvValue};
