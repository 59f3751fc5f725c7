//! A small summary of each type, so that checking an instruction does not have to take its types apart.

use crate::datalayout::{Extent, TypeLayouts};
use crate::{Module, Type, TypeId};

/// The kind of a type. A vector has the class of its elements.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TypeClass {
    Int,
    Byte,
    Float,
    Pointer,
    Aggregate,
    /// `x86_mmx`, `x86_amx` and target types.
    Special,
    Token,
    Label,
    Metadata,
    /// `void` and function types.
    NoValue,
}

/// The length of a vector and whether it is scalable, or `None` for a type that is not a vector.
pub(super) type Lanes = Option<(u32, bool)>;

#[derive(Clone, Copy)]
pub(super) struct TypeFacts {
    pub(super) class: TypeClass,
    pub(super) lanes: Lanes,
    /// The width in bits of a number, or the address space of a pointer. For a vector, this describes one element.
    pub(super) scalar: u32,
    pub(super) extent: Extent,
    /// Whether this is a function type with a parameter of type `metadata`.
    pub(super) takes_metadata: bool,
}

impl TypeFacts {
    /// The facts about `void`.
    pub(super) const VOID: Self =
        Self { class: TypeClass::NoValue, lanes: None, scalar: 0, extent: Extent::Unsized, takes_metadata: false };

    pub(super) fn of(module: &Module, layouts: &mut TypeLayouts, id: TypeId) -> Self {
        let (class, scalar) = classify(module.ty(module.scalar_type(id)));
        let takes_metadata = module.signature(id).is_some_and(|signature| signature.params.contains(&TypeId::METADATA));
        Self { class, lanes: module.vector_len(id), scalar, extent: layouts.extent(module, id), takes_metadata }
    }

    #[inline]
    pub(super) fn is_scalar(&self, class: TypeClass) -> bool {
        self.class == class && self.lanes.is_none()
    }

    #[inline]
    pub(super) fn is_sized(&self) -> bool {
        !matches!(self.extent, Extent::Unsized | Extent::Endless)
    }

    /// Whether a variable or an aggregate can hold this type. An opaque struct counts, since a link may define it.
    pub(super) fn is_storable(&self) -> bool {
        !matches!(self.class, TypeClass::Token | TypeClass::Label | TypeClass::Metadata | TypeClass::NoValue)
    }
}

fn classify(ty: Type<'_>) -> (TypeClass, u32) {
    match ty {
        Type::Int(bits) => (TypeClass::Int, bits),
        Type::Byte(bits) => (TypeClass::Byte, bits),
        Type::Float(kind) => (TypeClass::Float, kind.bits()),
        Type::Pointer { space, .. } => (TypeClass::Pointer, space),
        Type::Array { .. } | Type::Vector { .. } | Type::Struct { .. } | Type::Named(_) => (TypeClass::Aggregate, 0),
        Type::X86Mmx => (TypeClass::Special, 64),
        Type::X86Amx => (TypeClass::Special, 8192),
        Type::Target { .. } => (TypeClass::Special, 0),
        Type::Token => (TypeClass::Token, 0),
        Type::Label => (TypeClass::Label, 0),
        Type::Metadata => (TypeClass::Metadata, 0),
        Type::Void | Type::Function(_) => (TypeClass::NoValue, 0),
    }
}
