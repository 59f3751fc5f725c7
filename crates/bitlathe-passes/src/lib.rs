//! The linker and the rewrites for LLVM IR.
//!
//! A [`Linker`] joins modules and libraries of any releases. Every other pass is a plain function over a module:
//! [`keep`], [`internalize`] and [`eliminate_dead_globals`] cut it down, [`undefined_symbols`] and [`why`] explain
//! what is left, and [`gpu`] and [`extract`] hold the rewrites that runtimes need.
//!
//! ```
//! use bitlathe_passes::{EntryPoints, Linker, Pattern, keep, undefined_symbols};
//! # use bitlathe_ir::text::parse;
//!
//! let program = parse(b"declare i32 @f()  define i32 @main() { %r = call i32 @f()  ret i32 %r }")?;
//! let mut library = parse(b"define i32 @f() { ret i32 0 }  define i32 @g() { ret i32 1 }")?;
//!
//! let linker = Linker::from_module("program", program).add_libraries(&mut [("library", &mut library)])?;
//! let mut module = linker.finish()?.module;
//! keep(&mut module, &EntryPoints::new().matching(Pattern::new("main")?))?;
//!
//! assert_eq!(module.globals().len(), 2);
//! assert!(undefined_symbols(&module, &[]).is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate neither reads nor writes files, and does not optimise.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod assembly;
mod comdats;
mod dead_globals;
mod entry_points;
mod error;
mod explain;
pub mod extract;
pub mod gpu;
mod internalize;
mod keep;
mod link;
mod lists;
pub mod mangle;
mod module_flags;
mod nearest;
pub mod older;
mod pattern;
mod pattern_set;
mod raise;
mod strip_debug;
mod strip_symbols;
#[cfg(test)]
mod testing;
mod triple;
mod warning;

pub use dead_globals::{eliminate_dead_globals, eliminate_dead_globals_except, strip_dead_prototypes};
pub use entry_points::EntryPoints;
pub use error::{Error, ErrorKind, Result};
pub use explain::{KeepChains, Undefined, find_symbol, undefined_symbols, why};
pub use internalize::internalize;
pub use keep::keep;
pub use link::{Import, Linked, Linker, Origins, SearchedLibrary};
pub use pattern::Pattern;
pub use pattern_set::PatternSet;
pub use raise::{raise, raise_with_limits, upgraded};
pub use strip_debug::strip_debug;
pub use strip_symbols::strip_symbols;
pub use triple::{Triple, set_triple};
pub use warning::{Warning, WarningKind};
