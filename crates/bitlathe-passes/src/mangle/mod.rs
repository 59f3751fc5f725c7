//! Itanium names of overloaded functions, as Clang writes them for OpenCL C.
//!
//! ```
//! use bitlathe_passes::mangle::{Builtin, Language, Parameter, MangledSignature};
//!
//! let mut dot = MangledSignature::new("dot");
//! let float = dot.intern(Parameter::Builtin(Builtin::Float));
//! let float4 = dot.intern(Parameter::Vector { length: 4, element: float });
//! dot.push(float4);
//! dot.push(float4);
//! assert_eq!(dot.mangle(), b"_Z3dotDv4_fS_");
//! assert_eq!(MangledSignature::parse(b"_Z3dotDv4_fS_", Language::OpenCl)?.parameters().len(), 2);
//! # Ok::<(), bitlathe_passes::mangle::MangledNameError>(())
//! ```
//!
//! This is not a C++ demangler: namespaces, templates and function types are refused.

mod parse;
mod print;
mod signature;
#[cfg(test)]
mod tests;

pub use parse::{Language, MangledNameError};
pub(crate) use parse::{parse_type, source_name};
pub use signature::{Builtin, MangledSignature, Parameter, ParameterId, Qualifiers};

/// The former name of [`MangledSignature`].
#[deprecated = "renamed to `MangledSignature`, because `ir::Signature` is another type"]
pub type Signature = MangledSignature;

// A type alias would break `use ParseError::TooDeep`, so this former name is a re-export.
pub use MangledNameError as ParseError;
