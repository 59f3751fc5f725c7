//! Itanium names of overloaded functions, as Clang writes them for OpenCL C.
//!
//! ```
//! use bitlathe_passes::mangle::{Builtin, Language, Parameter, Signature};
//!
//! let mut dot = Signature::new("dot");
//! let float = dot.intern(Parameter::Builtin(Builtin::Float));
//! let float4 = dot.intern(Parameter::Vector { length: 4, element: float });
//! dot.push(float4);
//! dot.push(float4);
//! assert_eq!(dot.mangle(), b"_Z3dotDv4_fS_");
//! assert_eq!(Signature::parse(b"_Z3dotDv4_fS_", Language::OpenCl)?.parameters().len(), 2);
//! # Ok::<(), bitlathe_passes::mangle::ParseError>(())
//! ```
//!
//! This is not a C++ demangler: namespaces, templates and function types are refused.

mod parse;
mod print;
#[cfg(test)]
mod tests;

use alloc::vec::Vec;

use bitlathe_ir::Keyed;
use indexmap::IndexSet;

pub(crate) use parse::source_name;
pub use parse::{Language, ParseError};

/// A function's name and parameter types: everything that its mangled name says.
///
/// Types sit in a flat pool, each once. A substitution is then just an id, and nothing here recurses.
#[derive(Clone, Debug)]
pub struct Signature {
    name: Vec<u8>,
    /// Whether the function is `static`, which puts an `L` ahead of its name.
    is_static: bool,
    types: IndexSet<Parameter, Keyed>,
    parameters: Vec<ParameterId>,
    /// What LLVM appended to keep the symbol unique, such as `.1`.
    suffix: Vec<u8>,
}

/// A type within one [`Signature`]. Equal types have equal ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ParameterId(usize);

/// The source-level type of a parameter, or a part of one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Parameter {
    /// A type with a fixed code.
    Builtin(Builtin),
    /// A struct, an enumeration, or an OpenCL handle such as `ocl_sampler`.
    Named(Vec<u8>),
    /// A pointer.
    Pointer(ParameterId),
    /// A C++ reference.
    Reference(ParameterId),
    /// `_Atomic(T)`.
    Atomic(ParameterId),
    /// A vector.
    Vector {
        /// The number of lanes.
        length: u64,
        /// The type of each.
        element: ParameterId,
    },
    /// An array, which only occurs behind a pointer or a reference.
    Array {
        /// The number of elements.
        length: u64,
        /// The type of each.
        element: ParameterId,
    },
    /// A type with all its qualifiers. Clang gives the group one substitution, not one each.
    Qualified(Qualifiers, ParameterId),
}

/// The qualifiers of a pointee.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Qualifiers {
    /// The address space as it is spelled: `AS1` on GPU targets, `CLglobal` on others. It is empty for the one that
    /// OpenCL maps to the target's default, which is not written but still takes a substitution.
    pub address_space: Option<Vec<u8>>,
    /// `restrict`.
    pub is_restrict: bool,
    /// `volatile`.
    pub is_volatile: bool,
    /// `const`.
    pub is_const: bool,
}

macro_rules! builtins {
    ($($variant:ident $code:literal $spelling:literal,)*) => {
        /// A type with a fixed code. These are never substituted.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Builtin {
            $(#[doc = concat!("`", $spelling, "`.")] $variant,)*
        }

        impl Builtin {
            const ALL: &[Self] = &[$(Self::$variant),*];

            fn code(self) -> &'static [u8] {
                match self {
                    $(Self::$variant => $code,)*
                }
            }
        }
    };
}

builtins! {
    Void b"v" "void",
    Bool b"b" "bool",
    Char b"c" "char",
    SignedChar b"a" "signed char",
    UnsignedChar b"h" "unsigned char",
    Short b"s" "short",
    UnsignedShort b"t" "unsigned short",
    Int b"i" "int",
    UnsignedInt b"j" "unsigned int",
    Long b"l" "long",
    UnsignedLong b"m" "unsigned long",
    LongLong b"x" "long long",
    UnsignedLongLong b"y" "unsigned long long",
    Int128 b"n" "__int128",
    UnsignedInt128 b"o" "unsigned __int128",
    Half b"Dh" "half",
    Float16 b"DF16_" "_Float16",
    Float b"f" "float",
    Double b"d" "double",
    LongDouble b"e" "long double",
    Ellipsis b"z" "...",
}

impl Signature {
    /// A function with no parameters yet.
    pub fn new(name: impl Into<Vec<u8>>) -> Self {
        let types = IndexSet::default();
        Self { name: name.into(), is_static: false, types, parameters: Vec::new(), suffix: Vec::new() }
    }

    /// The function's name in the source.
    pub fn name(&self) -> &[u8] {
        &self.name
    }

    /// Renames the function. Mangling it again gives the same overload of the new name.
    pub fn set_name(&mut self, name: impl Into<Vec<u8>>) {
        self.name = name.into();
    }

    /// The parameters' types, in order.
    pub fn parameters(&self) -> &[ParameterId] {
        &self.parameters
    }

    /// Appends a parameter.
    pub fn push(&mut self, parameter: ParameterId) {
        self.parameters.push(parameter);
    }

    /// The id of a type. A type qualified by nothing is the type itself.
    pub fn intern(&mut self, parameter: Parameter) -> ParameterId {
        match parameter {
            Parameter::Qualified(qualifiers, inner) if qualifiers == Qualifiers::default() => inner,
            parameter => ParameterId(self.types.insert_full(parameter).0),
        }
    }

    /// The type behind an id.
    ///
    /// # Panics
    /// May panic if the id is of another signature.
    pub fn get(&self, id: ParameterId) -> &Parameter {
        &self.types[id.0]
    }
}

impl Qualifiers {
    /// Just an address space.
    pub fn in_address_space(spelling: impl Into<Vec<u8>>) -> Self {
        Self { address_space: Some(spelling.into()), ..Self::default() }
    }
}
