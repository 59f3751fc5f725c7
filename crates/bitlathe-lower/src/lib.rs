//! Rewrites LLVM IR for an older release of LLVM, or for NVIDIA's libNVVM.
//!
//! [`lower`] leaves only what the older release is known to have. A hint is weakened, what older instructions can
//! express is expanded, and anything else is refused.
//!
//! ```
//! use bitlathe_ir::{Limits, Release, text};
//!
//! let mut module = text::parse(b"
//!     define i32 @first_made_odd(ptr captures(none) %numbers) memory(argmem: read) {
//!       %first = load i32, ptr %numbers
//!       %odd = or disjoint i32 %first, 1
//!       ret i32 %odd
//!     }")?;
//! bitlathe_lower::lower(&mut module, Release::major(14), &Limits::default())?;
//!
//! let lowered = text::print(&module)?;
//! assert!(lowered.contains("@first_made_odd(i8* nocapture %numbers)"));
//! assert!(lowered.contains("or i32 %first, 1") && lowered.contains("{ argmemonly readonly }"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Two of its steps are passes of their own: [`expand`] and [`assign_pointees`]. The manual's page `lowering.md` says
//! what each release takes. This crate neither reads nor writes bitcode.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod amdgpu;
mod amdgpu_math;
mod attachments;
mod attributes;
mod back_ends;
mod constants;
mod debug;
mod driver;
pub mod expand;
mod expansions;
mod instructions;
mod intrinsics;
mod labels;
mod layout;
mod library_calls;
mod membars;
mod nvptx;
mod nvptx_math;
mod nvvm;
mod pointees;
mod refusal;
mod release;
mod x86;

pub use bitlathe_passes::{Error, ErrorKind, Result};
pub use driver::lower;
pub use nvvm::lower_to_nvvm;
pub use pointees::assign_pointees;
pub use release::TARGETS;
