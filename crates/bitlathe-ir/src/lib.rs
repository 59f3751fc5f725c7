//! LLVM IR in memory.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod datalayout;
pub mod debug_info;
pub mod edit;
pub mod remap;
pub mod text;
pub mod verify;
