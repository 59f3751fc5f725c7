//! Reads and writes LLVM bitcode of releases 3.2 to 22, whole or on demand.
//!
//! ```
//! use bitlathe_bitcode::{Library, read, write};
//! use bitlathe_ir::{Dialect, Global, Module, Release, TypeId};
//!
//! let mut module = Module::new(Dialect::new(Release::major(14)));
//! let name = module.intern_str("counter");
//! module.add_global(Global::variable(name, TypeId::I32));
//! let bytes = write(&module)?;
//!
//! assert_eq!(read(&bytes)?.dialect(), module.dialect());
//! let library = Library::open(bytes)?;
//! assert!(library.read()?.find_global("counter").is_some());
//! # Ok::<(), bitlathe_bitcode::Error>(())
//! ```
//!
//! A module is written in its own release; nothing here upgrades one. The reader checks every id and operand count, but
//! leaves the rules of the IR to the verifier. Archives, object files and text are the business of `bitlathe`.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod budget;
mod codes;
mod container;
mod error;
mod fields;
mod index;
mod library;
mod read;
mod record;
mod release;
mod write;

use alloc::vec::Vec;

use bitlathe_ir::{Limits, Module};

use budget::Budget;
pub use codes::{block_name, record_name};
use container::Located;
pub use container::{bitstream, is_bitcode};
pub use error::{Error, ErrorKind};
pub use library::{Library, Reader};
#[doc(hidden)]
pub use read::Decoded;
pub use write::write;

/// How to read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// What the input may cost.
    pub limits: Limits,
}

impl From<Limits> for ReadOptions {
    fn from(limits: Limits) -> Self {
        Self { limits }
    }
}

/// Reads a file of one module.
pub fn read(bytes: &[u8]) -> Result<Module, Error> {
    read_with(bytes, &ReadOptions::default())
}

/// Reads a file of one module, within other limits.
pub fn read_with(bytes: &[u8], options: &ReadOptions) -> Result<Module, Error> {
    let mut budget = Budget::new(options.limits, bytes.len())?;
    read_located(bytes, &container::locate_one(bytes)?, &mut budget)
}

/// Reads every module of a file. There is at least one.
pub fn read_all(bytes: &[u8], options: &ReadOptions) -> Result<Vec<Module>, Error> {
    let mut budget = Budget::new(options.limits, bytes.len())?;
    container::locate(bytes)?.iter().map(|located| read_located(bytes, located, &mut budget)).collect()
}

fn read_located(bytes: &[u8], located: &Located, budget: &mut Budget) -> Result<Module, Error> {
    let index = index::Index::new(bytes, located, *budget)?;
    let module;
    (module, *budget) = read::Loader::new(&index, &bytes[index.stream.clone()]).load_all()?;
    Ok(module)
}
