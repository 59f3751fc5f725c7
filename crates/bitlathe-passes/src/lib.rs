//! The linker and the rewrites for LLVM IR.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod extract;
pub mod gpu;
pub mod mangle;
