//! The rules on types themselves, and the summary of each that the other checks read.

use alloc::vec::Vec;
use core::ops::Index;

use super::cause::{Check, Findings, Site, cause, ensure};
use super::context::Context;
use super::release::Rule;
use crate::datalayout::{Extent, TypeLayouts};
use crate::{Id, Module, Type, TypeId};

/// The kind of a type, or of a vector's elements.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Int,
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

/// The length of a vector, and whether it is scalable.
pub(super) type Lanes = Option<(u32, bool)>;

#[derive(Clone, Copy)]
pub(super) struct TypeFacts {
    pub(super) class: Class,
    pub(super) lanes: Lanes,
    /// The width of a number, or the address space of a pointer. In a vector, that of one element.
    pub(super) scalar: u32,
    pub(super) extent: Extent,
}

impl TypeFacts {
    #[inline]
    pub(super) fn is_scalar(&self, class: Class) -> bool {
        self.class == class && self.lanes.is_none()
    }

    #[inline]
    pub(super) fn is_sized(&self) -> bool {
        !matches!(self.extent, Extent::Unsized | Extent::Endless)
    }

    /// Whether a variable or an aggregate can hold it, given a definition of any opaque struct.
    pub(super) fn is_storable(&self) -> bool {
        !matches!(self.class, Class::Token | Class::Label | Class::Metadata | Class::NoValue)
    }
}

#[derive(Default)]
pub(super) struct Types(Vec<TypeFacts>);

impl Index<TypeId> for Types {
    type Output = TypeFacts;

    #[inline]
    fn index(&self, id: TypeId) -> &TypeFacts {
        &self.0[id.index()]
    }
}

impl Types {
    /// Takes in unused types too: they are few, and no edit makes one malformed.
    pub(super) fn new(cx: &Context<'_>, findings: &mut Findings) -> Self {
        let (module, mut layouts) = (cx.module, TypeLayouts::new(cx.layout.clone()));
        let summarise = |id| {
            let (class, scalar) = classify(module.ty(module.scalar_type(id)));
            TypeFacts { class, lanes: module.vector_len(id), scalar, extent: layouts.extent(module, id) }
        };
        let types = Self(module.types().map(summarise).collect());
        for id in module.types() {
            findings.fatal(Site::default(), types.check(cx, id));
        }
        types
    }

    fn check(&self, cx: &Context<'_>, id: TypeId) -> Check {
        let ty = cx.module.ty(id);
        match ty {
            Type::Int(bits) => {
                ensure!((1..=Type::MAX_INT_BITS).contains(&bits), "an integer cannot have {} bits", bits)
            }
            Type::Pointer { pointee, space } => {
                ensure!(space <= Type::MAX_ADDRESS_SPACE, "there is no address space {}", space);
                let reachable = |to| self[to].is_storable() || cx.module.signature(to).is_some();
                ensure!(pointee.is_none_or(reachable), "the pointer type {} has nothing to point to", id);
            }
            Type::Vector { len, element, .. } => {
                let scalar = matches!(
                    cx.module.ty(element),
                    Type::Int(_) | Type::Float(_) | Type::Pointer { .. } | Type::Target { .. }
                );
                ensure!(len > 0 && scalar, "the vector type {} must hold at least one number or pointer", id);
            }
            Type::Array { element, .. } if cx.is_reserved_amx(element) => {
                return Err(cause!("an array cannot hold {}", element));
            }
            Type::Array { .. } | Type::Struct { .. } | Type::Named(_) => {
                ensure!(ty.children().all(|member| self[member].is_storable()), "a member of {} cannot be stored", id);
                ensure!(
                    !(is_named(cx.module, id)
                        && self[id].extent == Extent::Endless
                        && cx.enforces(Rule::NoRecursiveStructs)),
                    "{} holds a struct that contains itself",
                    id
                );
            }
            Type::Function(signature) => {
                let result = self[signature.result].class;
                let returnable = signature.result == TypeId::VOID
                    || !matches!(result, Class::Label | Class::Metadata | Class::NoValue);
                ensure!(returnable, "a function cannot return {}", signature.result);
                ensure!(
                    signature.params.iter().all(|&param| self[param].class != Class::NoValue),
                    "a parameter of {} is not a value",
                    id
                );
            }
            _ => {}
        }
        Ok(())
    }
}

fn is_named(module: &Module, id: TypeId) -> bool {
    matches!(module.ty(id), Type::Named(_))
}

fn classify(ty: Type<'_>) -> (Class, u32) {
    match ty {
        Type::Int(bits) => (Class::Int, bits),
        Type::Float(kind) => (Class::Float, kind.bits()),
        Type::Pointer { space, .. } => (Class::Pointer, space),
        Type::Array { .. } | Type::Vector { .. } | Type::Struct { .. } | Type::Named(_) => (Class::Aggregate, 0),
        Type::X86Mmx => (Class::Special, 64),
        Type::X86Amx => (Class::Special, 8192),
        Type::Target { .. } => (Class::Special, 0),
        Type::Token => (Class::Token, 0),
        Type::Label => (Class::Label, 0),
        Type::Metadata => (Class::Metadata, 0),
        Type::Void | Type::Function(_) => (Class::NoValue, 0),
        #[allow(unreachable_patterns)]
        _ => (Class::Special, 0),
    }
}
