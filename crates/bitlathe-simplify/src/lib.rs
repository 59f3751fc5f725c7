//! Inlining, constant propagation and dead code removal for linked LLVM IR.
//!
//! A device library is written for every chip and mode. After a link its questions about the device have answers, but the
//! branches for other chips and the layers of small wrappers are still there. [`simplify`] removes them.
//!
//! ```
//! use bitlathe_ir::Limits;
//! use bitlathe_passes::EntryPoints;
//!
//! let mut module = bitlathe_ir::text::parse(b"
//!     @version = internal constant i32 9
//!     define internal i1 @is_recent() {
//!       %version = load i32, ptr @version
//!       %recent = icmp uge i32 %version, 11
//!       ret i1 %recent
//!     }
//!     define i32 @lanes() {
//!       %recent = call i1 @is_recent()
//!       %lanes = select i1 %recent, i32 32, i32 64
//!       ret i32 %lanes
//!     }")?;
//! bitlathe_simplify::simplify(&mut module, &EntryPoints::new(), &Limits::default())?;
//!
//! assert_eq!(module.globals().len(), 1);
//! assert!(module.to_string().contains("ret i32 64"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | LLVM's name | Function |
//! | --- | --- |
//! | `always-inline`, `inline` | [`inline`](inline()) |
//! | `mem2reg` | [`promote_allocas`] |
//! | `sccp` | [`propagate_constants`] |
//! | `instsimplify` | [`simplify_instructions`] |
//! | `simplifycfg` | [`simplify_cfg`] |
//! | `adce` | [`eliminate_dead_code`] |
//!
//! Each pass uses only the public interface of `bitlathe-ir`, so its source is also an example for a pass of your own.
//! `dce.rs` is the shortest.
//!
//! This crate is not an optimiser. It leaves loop transforms, vectorising and alias analysis to the compiler that takes the
//! module next. It does not change `optnone` functions, except where [`InlineMode`] says so.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod bind;
mod dce;
mod driver;
mod functions;
mod inline;
mod instsimplify;
mod mem2reg;
mod sccp;
mod simplifycfg;

pub use bind::{Binding, bind};
pub use bitlathe_passes::{Error, ErrorKind, Result};
pub use dce::eliminate_dead_code;
pub use driver::simplify;
pub use inline::{InlineMode, inline};
pub use instsimplify::simplify_instructions;
pub use mem2reg::promote_allocas;
pub use sccp::propagate_constants;
pub use simplifycfg::simplify_cfg;
