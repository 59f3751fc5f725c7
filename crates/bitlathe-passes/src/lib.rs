//! The linker and the rewrites for LLVM IR.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod comdats;
mod dead_globals;
mod error;
pub mod extract;
pub mod gpu;
mod internalize;
mod keep;
mod link;
mod lists;
pub mod mangle;
mod module_flags;
mod pattern;
mod raise;
mod strip_debug;
mod triple;

pub use dead_globals::{eliminate_dead_globals, strip_dead_prototypes};
pub use error::{Error, ErrorKind, Result, Warning, WarningKind};
pub use internalize::internalize;
pub use keep::{Undefined, keep, undefined_symbols, why};
pub use link::{Import, Linked, Linker};
pub use pattern::Pattern;
pub use raise::raise;
pub use strip_debug::strip_debug;
pub use triple::set_triple;
