//! What GPU runtimes do to a module between the compiler and the device.
//!
//! Each pass works on typed and on opaque pointers, and takes linear time. A pass that refuses leaves the module as it
//! was.

pub(crate) mod kernels;
mod launch;
mod merge_globals;
mod nvvm_reflect;
mod ocl_to_spirv;
mod samplers;
pub(crate) mod symbols;

pub use kernels::{Kernel, KernelArgument, KernelLists, describe_each_kernel, describe_kernels, kernels};
pub use merge_globals::{BufferField, BufferLayout, MergeMode, merge_globals};
pub use nvvm_reflect::nvvm_reflect;
pub use ocl_to_spirv::ocl_to_spirv;
pub use samplers::lower_samplers;
