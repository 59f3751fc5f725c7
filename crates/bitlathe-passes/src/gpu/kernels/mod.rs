//! Which functions are kernels, and what a runtime needs to know to launch one.

mod describe;
mod find;
mod metadata;
mod properties;
#[cfg(test)]
mod tests;
mod thread_counts;

pub use describe::{Kernel, KernelArgument, describe_each_kernel, describe_kernels};
pub use find::kernels;
pub(crate) use find::{ENTRY_POINT_ATTRIBUTES, SHADER_LISTS, is_kernel_convention};
pub(crate) use metadata::global_in;
