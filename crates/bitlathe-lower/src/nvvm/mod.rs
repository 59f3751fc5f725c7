//! Rewrites a module for NVIDIA's libNVVM.
//!
//! NVVM IR is a subset of LLVM 7's. The steps here come before and after the general lowering to that release: first
//! those that need what only newer IR can say, such as `atomicrmw fadd`, and then those that narrow LLVM 7 to the subset.

mod assembly;
mod atomics;
mod calls;
mod driver;
mod globals;
mod math;
mod refusals;
mod rewriting;
mod signatures;

pub use driver::lower_to_nvvm;
