//! LLVM bitcode read, linked, rewritten and written in pure Rust.
//!
//! The main job links a GPU kernel with what it needs from a library, and deletes the rest:
//!
//! ```
//! use bitlathe::{Input, Job, Library};
//! # let read = |name| std::fs::read(format!("{}/../../corpus/{name}", env!("CARGO_MANIFEST_DIR")));
//!
//! let library = Library::open(Input::new("builtins.bc", read("builtins.bc")?))?;
//! let kernel = Input::new("kernel.bc", read("kernel.bc")?);
//! let linked = Job::new().keep_kernels(true).link([kernel], [&library])?;
//! let bitcode: Vec<u8> = linked.to_bitcode()?;
//!
//! assert!(bitlathe::read(&bitcode)?.find_global("saxpy").is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Do what the `bitlathe` command does | [`Job`], with [`Input`] and [`Library`] |
//! | List a module's kernels, or take one out | [`passes::gpu::describe_kernels`], [`Outcome::extract_kernel`] |
//! | Read and write one module | [`read`], [`write()`] |
//! | Look at a module, edit it or build one | [`ir`] |
//! | Write a pass of your own | [`ir::analysis`], [`ir::edit`] and [`ir::fold`], then [`Pass::custom`] |
//! | Run one pass, or drive the linker step by step | [`passes`] |
//! | Control the reader | [`bitcode`] |
//!
//! The crate needs only `alloc`. It is not an optimising compiler: it generates no machine code, and touches no file.
//!
//! What this reference shows keeps working in later versions.
//!
//! # Features
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `text` | yes | IR text as input and output |
//! | `containers` | yes | Archives, rlibs, object files, offload bundles and shader containers as input |
//! | `compression` | yes | Offload bundles that are compressed with zlib or zstd |
//! | `demangle` | yes | C++ and Rust names as their source spells them, in messages too |
//! | `json` | yes | Kernels and reports as JSON |
//! | `simplify` | yes | Inlining, constant propagation and dead code removal: `Job::simplify`, `Job::bind` and their passes |
//! | `lower` | yes | Writing for an older release of LLVM, and for libNVVM: `Job::to` |
//! | `spirv` | yes | Writing SPIR-V: `Outcome::to_spirv` |
//! | `target-intrinsics` | yes | Raising the intrinsics of NVPTX, AMDGPU and x86 that changed between releases. Without it, they are refused |
//! | `parallel` | no | Threads for many inputs and for large modules; the output stays the same. Needs `std` |
//! | `arbitrary` | no | A generator of valid modules, for fuzzing. Needs `std` |

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

#[cfg(feature = "containers")]
mod containers;
#[cfg(feature = "demangle")]
mod demangle;
mod error;
mod input;
mod job;
mod library;
mod names;
mod options;
mod outcome;
mod pass;
mod reading;
#[cfg(feature = "simplify")]
mod simplify_pass;
#[cfg(feature = "lower")]
mod target;
mod verification;
mod warnings;

pub mod inspect;
#[cfg(feature = "json")]
pub mod json;

use alloc::vec::Vec;

pub use bitlathe_bitcode as bitcode;
pub use bitlathe_ir as ir;
pub use bitlathe_ir::{Limit, Limits, Module, Release};
#[cfg(feature = "lower")]
pub use bitlathe_lower as lower;
pub use bitlathe_passes as passes;
pub use bitlathe_passes::extract::KernelChoice;
pub use bitlathe_passes::{Pattern, Warning, WarningKind};
#[cfg(feature = "simplify")]
pub use bitlathe_simplify as simplify;
#[cfg(feature = "spirv")]
pub use bitlathe_spirv as spirv;
#[cfg(feature = "demangle")]
pub use demangle::demangle;
pub use error::{Error, ErrorKind, Result};
pub use input::Input;
pub use job::Job;
pub use library::Library;
pub use names::{name_shown_as, printable};
pub use outcome::{Outcome, Reason, Report};
pub use pass::{CustomPass, Pass};
#[cfg(feature = "simplify")]
pub use simplify_pass::SimplifyPass;
#[cfg(feature = "lower")]
pub use target::Target;

/// Reads a module from any kind of [`Input`], within the default [`Limits`] and without verifying it.
///
/// Several modules are linked into one. [`Job::read`] takes options and also gives the warnings.
pub fn read(bytes: &[u8]) -> Result<Module> {
    Ok(Job::new().read(Input::new("", bytes))?.module)
}

/// Writes a module as bitcode of its own release, without verifying it.
pub fn write(module: &Module) -> Result<Vec<u8>> {
    Ok(bitcode::write(module)?)
}
