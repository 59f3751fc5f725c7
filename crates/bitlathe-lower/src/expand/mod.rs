//! Rewriting intrinsics and newer instructions into instructions that LLVM 7 has.
//!
//! The caller picks what to expand. An expansion gives the same bits as the operation that it replaces, apart from the
//! payload of a NaN, for scalars and for fixed vectors of any width. It works with typed and with opaque pointers.
//!
//! ```
//! use bitlathe_ir::{Intrinsic, Limits, text};
//! use bitlathe_lower::expand::{Expandable, expand};
//!
//! let mut module = text::parse(b"
//!     declare i33 @llvm.umax.i33(i33, i33)
//!     define i33 @larger(i33 %a, i33 %b) {
//!       %r = call i33 @llvm.umax.i33(i33 %a, i33 %b)
//!       ret i33 %r
//!     }")?;
//! expand(&mut module, |_, what| matches!(what, Expandable::Intrinsic(Intrinsic::UMAX, _)), &Limits::default())?;
//! assert!(text::print(&module)?.contains("icmp ugt i33 %a, %b"));
//! assert_eq!(module.find_global("llvm.umax.i33"), None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Operations | Become |
//! | --- | --- |
//! | Integer intrinsics: extremes, comparisons, saturation, overflow, funnel shifts, bit counts and permutations, fixed-point products | Arithmetic, without branches |
//! | `fneg`, `fabs`, `copysign`, extremes, rounding, `is.fpclass`, `fpto*i.sat`, `ldexp`, `frexp`, `modf`, `fmuladd` | Arithmetic, without branches. Rounding an `x86_fp80` may call `llvm.trunc`, `llvm.round` or `llvm.nearbyint` |
//! | `sincos`, `ubsantrap` | `llvm.sin` and `llvm.cos`; `llvm.trap` |
//! | `tan`, `exp10` and the other inexact functions | Calls of the C library, unless the target is a GPU |
//! | Reductions, and the intrinsics that move lanes | Operations on single lanes, or `shufflevector` |
//! | Masked loads and stores | A branch for each lane |
//! | `memcpy`, `memmove`, `memset` and their `inline` forms | A loop |
//! | `atomicrmw` | A loop around `cmpxchg`. An exchange of a `float`, a `double` or a pointer becomes one of an integer |
//! | `expect`, `is.constant`, `objectsize`, `threadlocal.address`, annotations | The operand, or the answer that is always allowed |
//! | `assume`, lifetime markers and other hints | Nothing. Metadata that is valid only with the hint goes too |
//! | `freeze` | Zero for `undef` and `poison`, or else the operand, with the promises that could make it poison withdrawn |
//!
//! Anything else stays as it is, for the caller to refuse. So does an operation on scalable vectors, and one that needs
//! the bits of a `ppc_fp128`.

mod atomic;
mod bits;
mod driver;
mod emitter;
mod float;
mod format;
mod freeze;
mod hints;
mod integer;
mod libm;
mod memory;
#[cfg(test)]
mod tests;
mod vector;

pub use driver::{Expandable, expand};
