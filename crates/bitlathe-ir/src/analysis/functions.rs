//! What the type and the attributes of a function say about its parameters.

use crate::{Attr, AttrKind, AttrsId, GlobalId, Module, Signature, Slot, TypeId};

/// Signatures and their attributes.
impl Module {
    /// The signature of a function.
    #[inline]
    pub fn signature_of(&self, function: GlobalId) -> Option<Signature<'_>> {
        self.signature(self.global(function).value_type())
    }

    /// The types of a function's parameters. A variable has none.
    #[inline]
    pub fn params_of(&self, function: GlobalId) -> &[TypeId] {
        self.signature_of(function).map_or(&[], |signature| signature.params)
    }

    /// The type that an attribute such as `byval` says a parameter points to. In an old release, where the attribute has
    /// no type, that is the pointer's own pointee.
    pub fn param_pointee(&self, function: GlobalId, position: u32, kind: AttrKind) -> Option<TypeId> {
        match self.find_attr(self.global(function).attrs, Slot::Param(position), kind)? {
            Attr::Type(_, pointee) => Some(pointee),
            _ => self.pointee(*self.params_of(function).get(position as usize)?),
        }
    }

    /// The number in an attribute such as `align 4`.
    pub fn find_int_attr(&self, attrs: AttrsId, slot: Slot, kind: AttrKind) -> Option<u64> {
        match self.find_attr(attrs, slot, kind)? {
            Attr::Int(_, number) => Some(number),
            _ => None,
        }
    }
}
