//! What GPU runtimes do to a module between the compiler and the device.
//!
//! Each pass works on typed and opaque pointers and takes linear time. One that refuses leaves the module as it was.

mod kernels;

pub use kernels::{Kernel, KernelArgument, describe_kernels, kernels};
