//! Cutting a module down: to one kernel that stands alone, or to chosen symbols as `llvm-extract` does.

mod debug_info;
mod kernel;
mod symbols;

pub use kernel::{KernelChoice, extract_kernel};
pub use symbols::{ExtractOptions, extract};
