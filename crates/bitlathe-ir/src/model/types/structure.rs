//! What a type consists of.

use crate::model::release::range::releases;
use crate::model::storage::entity::id;
use crate::model::storage::keyword::dated_keywords;
use crate::{ReleaseRange, StrId, WordsId};

id! {
    /// A type. Two types of one module are the same exactly when their ids are.
    TypeId
}

dated_keywords! {
    /// A floating-point format.
    FloatKind {
        Half = "half",
        BFloat = "bfloat" (11..),
        Float = "float",
        Double = "double",
        X86Fp80 = "x86_fp80",
        Fp128 = "fp128",
        PpcFp128 = "ppc_fp128",
    }
}

impl FloatKind {
    /// The size of the format.
    pub const fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }
}

/// The structure of a type, as [`Module::ty`](crate::Module::ty) shows it and
/// [`Module::intern_type`](crate::Module::intern_type) takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type<'m> {
    /// `void`
    Void,
    /// `label`
    Label,
    /// `metadata`
    Metadata,
    /// `token`
    Token,
    /// `x86_mmx`
    X86Mmx,
    /// `x86_amx`
    X86Amx,
    /// An integer of this many bits.
    Int(u32),
    /// A floating-point number.
    Float(FloatKind),
    /// `ptr addrspace(N)`, or `T addrspace(N)*`.
    Pointer {
        /// What a typed pointer points to.
        pointee: Option<TypeId>,
        /// The address space.
        space: u32,
    },
    /// `[N x T]`
    Array {
        /// The number of elements.
        len: u64,
        /// Their type.
        element: TypeId,
    },
    /// `<N x T>`, or `<vscale x N x T>`.
    Vector {
        /// The number of elements, or the least number if scalable.
        len: u32,
        /// Their type.
        element: TypeId,
        /// Whether the length is multiplied by `vscale`.
        scalable: bool,
    },
    /// A literal struct, `{ T, U }`.
    Struct {
        /// The types of the fields.
        fields: &'m [TypeId],
        /// Whether the fields lie without padding.
        packed: bool,
    },
    /// A struct with identity, made by [`Module::add_struct`](crate::Module::add_struct).
    Named(NamedStruct<'m>),
    /// `R (T, U, ...)`
    Function(Signature<'m>),
    /// `target("name", T, N)`
    Target {
        /// The name that the target knows it by.
        name: StrId,
        /// The type parameters.
        types: &'m [TypeId],
        /// The integer parameters.
        ints: WordsId,
    },
    /// `bN`, from LLVM 23: this many bits of raw memory, which may hold a number or a pointer.
    Byte(u32),
}

/// A struct with identity. It may contain itself, and may have no name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct NamedStruct<'m> {
    /// The type itself.
    pub id: TypeId,
    /// Its name, empty if it is only numbered.
    pub name: StrId,
    /// Its fields, unless it is opaque.
    pub fields: Option<&'m [TypeId]>,
    /// Whether the fields lie without padding.
    pub packed: bool,
}

/// The type of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Signature<'m> {
    /// The result.
    pub result: TypeId,
    /// The fixed parameters.
    pub params: &'m [TypeId],
    /// Whether more arguments may follow them.
    pub variadic: bool,
}

macro_rules! primitives {
    ($($index:literal $name:ident $word:literal $ty:expr;)*) => {
        impl TypeId {
            $(#[doc = concat!("`", $word, "`, in every module.")] pub const $name: Self = Self::at($index);)*
        }
        pub(super) const PRIMITIVES: &[Type<'static>] = &[$($ty),*];
    };
}

primitives! {
    0 VOID "void" Type::Void;
    1 LABEL "label" Type::Label;
    2 METADATA "metadata" Type::Metadata;
    3 TOKEN "token" Type::Token;
    4 I1 "i1" Type::Int(1);
    5 I8 "i8" Type::Int(8);
    6 I16 "i16" Type::Int(16);
    7 I32 "i32" Type::Int(32);
    8 I64 "i64" Type::Int(64);
    9 HALF "half" Type::Float(FloatKind::Half);
    10 FLOAT "float" Type::Float(FloatKind::Float);
    11 DOUBLE "double" Type::Float(FloatKind::Double);
}

impl Type<'_> {
    /// The releases that have this kind of type. The types inside it are not looked at.
    pub fn releases(&self) -> ReleaseRange {
        match *self {
            Type::Void | Type::Label | Type::Metadata | Type::Int(_) | Type::Array { .. } => releases!(),
            Type::Struct { .. } | Type::Named(_) | Type::Function(_) => releases!(),
            Type::Float(kind) => kind.releases(),
            Type::Token => releases!(3.8..),
            Type::X86Mmx => releases!(..=19),
            Type::X86Amx => releases!(12..),
            Type::Pointer { pointee: Some(_), .. } => releases!(..=16),
            Type::Pointer { pointee: None, .. } => releases!(13..),
            Type::Vector { scalable: false, .. } => releases!(),
            Type::Vector { scalable: true, .. } => releases!(9..),
            Type::Target { .. } => releases!(16..),
            Type::Byte(_) => releases!(23..),
        }
    }

    /// The widest integer type.
    pub const MAX_INT_BITS: u32 = 1 << 23;
    /// The highest address space.
    pub const MAX_ADDRESS_SPACE: u32 = (1 << 24) - 1;
}

impl<'m> Type<'m> {
    /// The list of types that this holds: fields, parameters or type parameters.
    #[inline]
    pub(super) fn list(&self) -> &'m [TypeId] {
        match *self {
            Type::Struct { fields, .. } | Type::Named(NamedStruct { fields: Some(fields), .. }) => fields,
            Type::Function(signature) => signature.params,
            Type::Target { types, .. } => types,
            _ => &[],
        }
    }

    /// The same type with another list. The pool stores a type with an empty list, and the list beside it.
    #[inline]
    pub(crate) fn with_list<'n>(self, list: &'n [TypeId]) -> Type<'n> {
        match self {
            Type::Void => Type::Void,
            Type::Label => Type::Label,
            Type::Metadata => Type::Metadata,
            Type::Token => Type::Token,
            Type::X86Mmx => Type::X86Mmx,
            Type::X86Amx => Type::X86Amx,
            Type::Int(bits) => Type::Int(bits),
            Type::Byte(bits) => Type::Byte(bits),
            Type::Float(kind) => Type::Float(kind),
            Type::Pointer { pointee, space } => Type::Pointer { pointee, space },
            Type::Array { len, element } => Type::Array { len, element },
            Type::Vector { len, element, scalable } => Type::Vector { len, element, scalable },
            Type::Struct { packed, .. } => Type::Struct { fields: list, packed },
            Type::Named(NamedStruct { id, name, fields, packed }) => {
                Type::Named(NamedStruct { id, name, fields: fields.map(|_| list), packed })
            }
            Type::Function(Signature { result, variadic, .. }) => {
                Type::Function(Signature { result, params: list, variadic })
            }
            Type::Target { name, ints, .. } => Type::Target { name, types: list, ints },
        }
    }

    /// Every type that this mentions directly, a named struct's fields included.
    pub fn children(self) -> impl DoubleEndedIterator<Item = TypeId> + use<'m> {
        let first = match self {
            Type::Pointer { pointee, .. } => pointee,
            Type::Array { element, .. } | Type::Vector { element, .. } => Some(element),
            Type::Function(signature) => Some(signature.result),
            _ => None,
        };
        first.into_iter().chain(self.list().iter().copied())
    }
}
