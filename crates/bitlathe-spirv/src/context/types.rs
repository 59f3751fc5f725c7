//! The SPIR-V type of each IR value.
//!
//! Every pointer inside a type points to bytes, whatever a typed pointer says. So no type contains itself.

use alloc::vec::Vec;

use bitlathe_ir::{Escaped, FloatKind, NamedStruct, Type, TypeId};
use spirv::{Op, StorageClass, Word};

use super::module::{DeclaredType, ModuleEmitter};
use crate::assembler::{SpirvType, universal_limits};
use crate::carrier::{Carrier, is_vector_length, padded_bits};
use crate::refusal::{Written, refuse};

/// The storage class of one of SPIR's address spaces.
pub(super) fn storage_class_of(space: u32) -> Written<StorageClass> {
    Ok(match space {
        0 => StorageClass::Function,
        1 => StorageClass::CrossWorkgroup,
        2 => StorageClass::UniformConstant,
        3 => StorageClass::Workgroup,
        4 => StorageClass::Generic,
        _ => refuse!("address space {space} is not one of OpenCL's"),
    })
}

/// The instructions that cast a pointer from one storage class to another, each with the class of its result.
///
/// The optimiser folds a cast to the generic class and a cast from it into one, which SPIR-V lacks. That happens in
/// valid programs, on a path that a test such as `to_local` keeps from being taken.
pub(crate) fn address_space_casts(
    from: StorageClass,
    to: StorageClass,
) -> Written<impl Iterator<Item = (Op, StorageClass)>> {
    use StorageClass::{Generic, UniformConstant};
    if from == UniformConstant || to == UniformConstant {
        refuse!("a pointer to {from:?} memory cannot be cast to one to {to:?} memory");
    }
    let widening = (from != Generic).then_some((Op::PtrCastToGeneric, Generic));
    Ok(widening.into_iter().chain((to != Generic).then_some((Op::GenericCastToPtr, to))))
}

impl ModuleEmitter<'_> {
    /// The id of the type that holds values of `ty`.
    #[inline]
    pub(crate) fn ty(&mut self, ty: TypeId) -> Written<Word> {
        Ok(self.declared(ty, 0)?.id)
    }

    pub(super) fn array_type(&mut self, element: Word, len: u64) -> Word {
        let length_type = self.out.ty(SpirvType::Int(if len > u32::MAX.into() { 64 } else { 32 }));
        let length = self.out.number(length_type, len).id;
        self.out.ty(SpirvType::Array(element, length))
    }

    /// `level` is the number of structs and arrays around `ty`, which bounds the recursion.
    #[inline]
    pub(super) fn declared(&mut self, ty: TypeId, level: u32) -> Written<DeclaredType> {
        if let Some(known) = self.types[ty] {
            return Ok(known);
        }
        let declared = self.declare(ty, level)?;
        self.types[ty] = Some(declared);
        Ok(declared)
    }

    fn declare(&mut self, ty: TypeId, level: u32) -> Written<DeclaredType> {
        let module = self.module;
        let plain = match module.ty(ty) {
            Type::Void => SpirvType::Void,
            Type::Int(1) => SpirvType::Bool,
            Type::Int(bits @ ..=64) | Type::Byte(bits @ (8 | 16 | 32 | 64)) => SpirvType::Int(padded_bits(bits)),
            Type::Int(..=128) => SpirvType::Vector(self.out.ty(SpirvType::Int(64)), 2),
            Type::Int(bits) => refuse!("i{bits} is wider than 128 bits"),
            Type::Float(kind @ (FloatKind::Half | FloatKind::Float | FloatKind::Double)) => {
                SpirvType::Float(kind.bits())
            }
            Type::Float(kind) => refuse!("SPIR-V has half, float and double, but no {kind}"),
            Type::Pointer { space, .. } => match crate::builtins::handle_type(module, ty)? {
                Some(handle) => handle,
                None => SpirvType::Pointer(storage_class_of(space)?, self.out.ty(SpirvType::Int(8))),
            },
            Type::Target { name, .. } => match crate::builtins::handle_type(module, ty)? {
                Some(handle) => handle,
                None => refuse!("the type target(\"{}\") is not supported", Escaped(module.str(name))),
            },
            Type::Vector { scalable: true, .. } => refuse!("SPIR-V has no scalable vectors"),
            Type::Vector { element, len, .. } => {
                if matches!(module.ty(element), Type::Target { .. }) {
                    refuse!("SPIR-V has no vectors of images, samplers or events");
                }
                match Carrier::of(module, ty) {
                    Carrier::OneLane => return self.declared(element, level),
                    Carrier::Array => return self.declare_array(element, len.into(), level),
                    _ if is_vector_length(len) => SpirvType::Vector(self.ty(element)?, len),
                    _ => refuse!("SPIR-V has no vectors of {len} lanes"),
                }
            }
            Type::Array { element, len } => return self.declare_array(element, len, level),
            Type::Struct { fields, packed } | Type::Named(NamedStruct { fields: Some(fields), packed, .. }) => {
                return self.declare_struct(fields, packed, level);
            }
            Type::Named(named) => refuse!("the struct %{} has no body", Escaped(module.str(named.name))),
            Type::Byte(bits) => refuse!("SPIR-V has no type for b{bits}"),
            Type::Token => refuse!("SPIR-V has no tokens"),
            _ => refuse!("a value has a type that SPIR-V lacks"),
        };
        let has_null = !matches!(plain, SpirvType::Image(_) | SpirvType::SampledImage(_) | SpirvType::Sampler);
        Ok(DeclaredType { id: self.out.ty(plain), depth: 0, has_null })
    }

    fn declare_array(&mut self, element: TypeId, len: u64, level: u32) -> Written<DeclaredType> {
        if len == 0 {
            refuse!("SPIR-V has no values that are arrays of length zero");
        }
        let element = self.member(element, level)?;
        Ok(DeclaredType { id: self.array_type(element.id, len), depth: element.depth + 1, ..element })
    }

    fn declare_struct(&mut self, fields: &[TypeId], packed: bool, level: u32) -> Written<DeclaredType> {
        universal_limits::STRUCT_MEMBERS.check(fields.len())?;
        let (mut ids, mut depth, mut has_null) = (Vec::with_capacity(fields.len()), 0, true);
        for &field in fields {
            let member = self.member(field, level)?;
            ids.push(member.id);
            (depth, has_null) = (depth.max(member.depth), has_null && member.has_null);
        }
        Ok(DeclaredType { id: self.out.struct_type(&ids, packed), depth: depth + 1, has_null })
    }

    fn member(&mut self, ty: TypeId, level: u32) -> Written<DeclaredType> {
        universal_limits::TYPE_NESTING.check(level as usize + 1)?;
        let member = self.declared(ty, level + 1)?;
        universal_limits::TYPE_NESTING.check(member.depth as usize + 1)?;
        Ok(member)
    }
}
