//! Reads and writes LLVM bitcode of releases 3.2 to 23, whole or on demand.
//!
//! ```
//! use bitlathe_bitcode::{LazyModule, read, write};
//! use bitlathe_ir::{Dialect, Global, Module, Release, Source, TypeId};
//!
//! let mut module = Module::new(Dialect::new(Release::major(14)));
//! let name = module.intern_str("counter");
//! module.add_global(Global::variable(name, TypeId::I32));
//! let bytes = write(&module)?;
//!
//! // Decode everything.
//! assert_eq!(read(&bytes)?.dialect(), module.dialect());
//!
//! // Or decode only what is asked for.
//! let library = LazyModule::open(bytes)?;
//! assert!(library.reader().find(b"counter")?.is_some());
//! # Ok::<(), bitlathe_ir::SourceError>(())
//! ```
//!
//! A module is written in its own release; nothing here upgrades one. The reader checks every id and operand count, but
//! leaves the rules of the IR to the verifier. Archives, object files and text are handled by the `bitlathe` crate.
//!
//! Like LLVM's reader, this one passes over most blocks and records that it does not know. It lists them in the
//! module's [`Header::skipped`](bitlathe_ir::Header::skipped), so that you can warn your user.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod budget;
mod cache;
mod codes;
mod container;
mod error;
mod fields;
mod index;
mod infer;
mod lazy;
mod open;
mod options;
mod producer;
mod raw_attrs;
mod read;
mod record;
mod release;
#[cfg(test)]
mod testing;
mod walker;
mod write;

use alloc::vec::Vec;

use bitlathe_ir::Module;

use budget::Budget;
pub use cache::{CachedModule, CachedReader};
pub use codes::{block_name, record_name};
use container::ModuleLocation;
pub use container::{bitstream, is_bitcode};
pub use error::{Error, ErrorKind};
pub use lazy::{LazyModule, Reader};
pub use options::ReadOptions;
pub use write::write;

/// The former name of [`LazyModule`].
#[deprecated(note = "renamed to `LazyModule`, because `bitlathe::Library` is another type")]
pub type Library<B> = LazyModule<B>;

/// Reads a file of one module.
pub fn read(bytes: &[u8]) -> Result<Module, Error> {
    read_with(bytes, &ReadOptions::default())
}

/// Reads a file of one module, within other limits.
pub fn read_with(bytes: &[u8], options: &ReadOptions) -> Result<Module, Error> {
    let mut budget = Budget::new(options.limits, bytes.len())?;
    read_at(bytes, &container::locate_one(bytes)?, &mut budget)
}

/// Reads every module of a file. There is at least one.
pub fn read_all(bytes: &[u8], options: &ReadOptions) -> Result<Vec<Module>, Error> {
    let mut budget = Budget::new(options.limits, bytes.len())?;
    container::locate(bytes)?.iter().map(|location| read_at(bytes, location, &mut budget)).collect()
}

fn read_at(bytes: &[u8], location: &ModuleLocation, budget: &mut Budget) -> Result<Module, Error> {
    let index = open::open_module(bytes, location, *budget)?;
    let module;
    (module, *budget) = read::loader::Loader::new(&index, &bytes[index.stream.clone()]).load_all()?;
    Ok(module)
}
