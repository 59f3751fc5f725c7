//! Common questions about a type.

use crate::{FloatKind, Module, NamedStruct, Signature, Type, TypeId};

/// Common questions about a type. Each answers `None` for a type of another kind.
impl Module {
    /// The width of an integer type.
    #[inline]
    pub fn int_bits(&self, ty: TypeId) -> Option<u32> {
        match *self.types.pool.head(ty) {
            Type::Int(bits) => Some(bits),
            _ => None,
        }
    }

    /// The width of a byte type.
    #[inline]
    pub fn byte_bits(&self, ty: TypeId) -> Option<u32> {
        match *self.types.pool.head(ty) {
            Type::Byte(bits) => Some(bits),
            _ => None,
        }
    }

    /// The width of an integer type or a byte type. The constants of both are [`Const::Int`](crate::Const::Int) and
    /// [`Const::WideInt`](crate::Const::WideInt).
    #[inline]
    pub fn int_or_byte_bits(&self, ty: TypeId) -> Option<u32> {
        match *self.types.pool.head(ty) {
            Type::Int(bits) | Type::Byte(bits) => Some(bits),
            _ => None,
        }
    }

    /// The format of a floating-point type.
    #[inline]
    pub fn float_kind(&self, ty: TypeId) -> Option<FloatKind> {
        match *self.types.pool.head(ty) {
            Type::Float(kind) => Some(kind),
            _ => None,
        }
    }

    /// The address space of a pointer type.
    #[inline]
    pub fn address_space(&self, ty: TypeId) -> Option<u32> {
        match *self.types.pool.head(ty) {
            Type::Pointer { space, .. } => Some(space),
            _ => None,
        }
    }

    /// What a typed pointer points to.
    #[inline]
    pub fn pointee(&self, ty: TypeId) -> Option<TypeId> {
        match *self.types.pool.head(ty) {
            Type::Pointer { pointee, .. } => pointee,
            _ => None,
        }
    }

    /// The length of a vector type, and whether it is scalable.
    #[inline]
    pub fn vector_len(&self, ty: TypeId) -> Option<(u32, bool)> {
        match *self.types.pool.head(ty) {
            Type::Vector { len, scalable, .. } => Some((len, scalable)),
            _ => None,
        }
    }

    /// The element of a vector type, or else the type itself.
    #[inline]
    pub fn scalar_type(&self, ty: TypeId) -> TypeId {
        match *self.types.pool.head(ty) {
            Type::Vector { element, .. } => element,
            _ => ty,
        }
    }

    /// The result and parameters of a function type.
    #[inline]
    pub fn signature(&self, ty: TypeId) -> Option<Signature<'_>> {
        match *self.types.pool.head(ty) {
            Type::Function(head) => Some(Signature { params: self.types.pool.items(ty), ..head }),
            _ => None,
        }
    }

    /// The fields of a struct, literal or named, unless it is opaque.
    #[inline]
    pub fn struct_fields(&self, ty: TypeId) -> Option<&[TypeId]> {
        match self.types.pool.head(ty) {
            Type::Struct { .. } | Type::Named(NamedStruct { fields: Some(_), .. }) => Some(self.types.pool.items(ty)),
            _ => None,
        }
    }

    /// The element type and length of an array or a fixed vector.
    #[inline]
    pub fn sequence(&self, ty: TypeId) -> Option<(TypeId, u64)> {
        match *self.types.pool.head(ty) {
            Type::Array { len, element } => Some((element, len)),
            Type::Vector { len, element, scalable: false } => Some((element, len.into())),
            _ => None,
        }
    }
}
