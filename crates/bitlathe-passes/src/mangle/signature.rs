//! A function's name and the source-level types of its parameters.

use alloc::vec::Vec;

use bitlathe_ir::{Keyed, TypeId};
use indexmap::IndexSet;

/// A function's name and parameter types: everything that its mangled name says.
///
/// Each type is stored once, and refers to the types inside it by their ids. A substitution, which is how a mangled
/// name repeats an earlier type, is then just the same id again, and nothing here needs to recurse.
#[derive(Clone, Debug)]
pub struct MangledSignature {
    pub(super) name: Vec<u8>,
    /// Whether the function is `static`, which puts an `L` ahead of its name.
    pub(super) is_static: bool,
    pub(super) types: IndexSet<Parameter, Keyed>,
    pub(super) parameters: Vec<ParameterId>,
    /// What LLVM appended to keep the symbol unique, such as `.1`.
    pub(super) suffix: Vec<u8>,
}

/// A type within one [`MangledSignature`]. Equal types have equal ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ParameterId(pub(super) usize);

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
    /// A type with all its qualifiers. Clang numbers the whole as one substitution, however many qualifiers it has.
    Qualified(Qualifiers, ParameterId),
}

/// The qualifiers of a pointee.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Qualifiers {
    /// The address space as it is spelled: `AS1` on GPU targets, and `CLglobal` on others.
    ///
    /// An empty spelling stands for the OpenCL address space that is the target's default. Clang does not write that
    /// qualifier, but still counts the qualified type when it numbers substitutions.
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
            pub(super) const ALL: &[Self] = &[$(Self::$variant),*];

            pub(super) fn code(self) -> &'static [u8] {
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

impl MangledSignature {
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

    /// The id of a type, which is added if it is new. Empty qualifiers around a type give that type's own id.
    pub fn intern(&mut self, parameter: Parameter) -> ParameterId {
        match parameter {
            Parameter::Qualified(qualifiers, inner) if qualifiers == Qualifiers::default() => inner,
            parameter => ParameterId(self.types.insert_full(parameter).0),
        }
    }

    /// The type behind an id.
    ///
    /// # Panics
    /// May panic if the id belongs to another signature.
    pub fn get(&self, id: ParameterId) -> &Parameter {
        &self.types[id.0]
    }

    /// The type behind an id, without the qualifiers and the `_Atomic` around it.
    pub fn unqualified(&self, mut id: ParameterId) -> &Parameter {
        while let Parameter::Qualified(_, inner) | Parameter::Atomic(inner) = self.get(id) {
            id = *inner;
        }
        self.get(id)
    }

    /// The IR type of one of OpenCL's integers or floats, whatever qualifiers it has.
    pub fn number_type(&self, id: ParameterId) -> Option<TypeId> {
        let Parameter::Builtin(builtin) = self.unqualified(id) else { return None };
        Some(match builtin {
            Builtin::Char | Builtin::SignedChar | Builtin::UnsignedChar => TypeId::I8,
            Builtin::Short | Builtin::UnsignedShort => TypeId::I16,
            Builtin::Int | Builtin::UnsignedInt => TypeId::I32,
            Builtin::Long | Builtin::UnsignedLong | Builtin::LongLong | Builtin::UnsignedLongLong => TypeId::I64,
            Builtin::Half | Builtin::Float16 => TypeId::HALF,
            Builtin::Float => TypeId::FLOAT,
            Builtin::Double => TypeId::DOUBLE,
            _ => return None,
        })
    }
}

impl Qualifiers {
    /// Qualifiers that have an address space and nothing else.
    pub fn in_address_space(spelling: impl Into<Vec<u8>>) -> Self {
        Self { address_space: Some(spelling.into()), ..Self::default() }
    }
}
