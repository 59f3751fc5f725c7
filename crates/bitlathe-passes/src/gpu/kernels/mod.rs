//! Which functions are kernels, and what a runtime needs to know to launch one.

mod describe;
mod dxil;
mod find;
mod lists;
mod metadata;
#[cfg(test)]
mod tests;
mod thread_counts;

pub use describe::{Kernel, KernelArgument, describe_each_kernel, describe_kernels};
pub(crate) use dxil::patch_functions;
pub use find::kernels;
pub(crate) use find::{ENTRY_POINT_ATTRIBUTES, SHADER_LISTS, is_kernel_convention};
pub use lists::KernelLists;
pub(crate) use metadata::global_in;
