//! Decoding types.

use alloc::vec::Vec;

use bitlathe_ir::{Pointers, Signature, StrId, Type, TypeId};
use smallvec::SmallVec;

use super::decoder::Decoder;
use super::post_order::post_order;
use crate::codes::{block, ty};
use crate::error::{Error, Result, ensure, error};
use crate::fields::PLAIN_TYPES;
use crate::index::records::StoredRecord;
use crate::record::{Operands, are_zeros, look_up, to_index, unknown_record};

type TypeList = SmallVec<[TypeId; 8]>;

pub(super) fn address_space(word: u64) -> Result<u32> {
    ensure!(word <= Type::MAX_ADDRESS_SPACE.into(), Malformed, "address space {word} is too large");
    Ok(word as u32)
}

impl Decoder<'_> {
    /// The type with this id in the file.
    #[inline]
    pub(super) fn ty(&mut self, id: u64) -> Result<TypeId> {
        match self.types.get(to_index(id)) {
            Some(&Some(ty)) => Ok(ty),
            _ => self.first_use_of_type(id),
        }
    }

    /// What a typed pointer points to. Records from before release 3.7 leave out every type that a pointer implies.
    pub(super) fn implied_pointee(&self, pointer: TypeId) -> Result<TypeId> {
        let pointee = self.module.pointee(self.module.scalar_type(pointer));
        pointee.ok_or_else(|| error!(Malformed, "a record leaves out a type that no typed pointer implies"))
    }

    #[inline(never)]
    fn first_use_of_type(&mut self, id: u64) -> Result<TypeId> {
        let ty = self.type_without_fields(id)?;
        while let Some((id, named)) = self.unfilled_structs.pop() {
            let Some(record) = self.index.types.get(id) else { continue };
            self.fill_struct(named, Operands(record.words)).map_err(|error| error.at(record.bit))?;
        }
        Ok(ty)
    }

    /// Decodes a type, but leaves the named structs in it without fields. A struct can then contain a pointer to itself.
    fn type_without_fields(&mut self, id: u64) -> Result<TypeId> {
        look_up(&self.types, id, "type")?;
        let contains_itself = |_: &mut Self, id| Err(error!(Malformed, "type {id} contains itself"));
        post_order(self, to_index(id), Self::try_type, contains_itself)?;
        self.types[to_index(id)].ok_or_else(|| error!(Malformed, "type {id} is not defined"))
    }

    /// `[packed, field...]`
    fn fill_struct(&mut self, named: TypeId, mut operands: Operands<'_>) -> Result<()> {
        let packed = operands.flag()?;
        let fields =
            operands.rest().iter().map(|&field| self.type_without_fields(field)).collect::<Result<TypeList>>()?;
        self.check_members(&fields, "struct")?;
        self.module.set_struct_fields(named, &fields, packed);
        Ok(())
    }

    fn try_type(&mut self, id: usize, missing: &mut Vec<usize>) -> Result<()> {
        let (None, Some(record)) = (self.types[id], self.index.types.get(id)) else { return Ok(()) };
        let mut attempt = || {
            let mut children = TypeList::new();
            for &child in child_ids(record)? {
                match *look_up(&self.types, child, "type")? {
                    Some(ty) => children.push(ty),
                    None => missing.push(to_index(child)),
                }
            }
            if missing.is_empty() {
                let ty = self.build_type(id, record, &children)?;
                self.budget.check_nesting(self.module.type_depth(ty))?;
                self.types[id] = Some(ty);
            }
            Ok(())
        };
        attempt().map_err(|error: Error| error.at(record.bit))
    }

    fn build_type(&mut self, id: usize, record: StoredRecord<'_>, children: &[TypeId]) -> Result<TypeId> {
        let ty = match (record.code, record.words, children) {
            (ty::NAMED_STRUCT | ty::OPAQUE_STRUCT, ..) => {
                let name = self.type_name(record);
                let named = self.module.add_struct(name);
                self.unfilled_structs.extend((record.code == ty::NAMED_STRUCT).then_some((id, named)));
                return Ok(named);
            }
            (ty::INTEGER | ty::BYTE, &[bits, ref rest @ ..], _) if are_zeros(rest) => {
                ensure!((1..=Type::MAX_INT_BITS.into()).contains(&bits), Malformed, "an integer type has {bits} bits");
                if record.code == ty::BYTE { Type::Byte(bits as u32) } else { Type::Int(bits as u32) }
            }
            (ty::OPAQUE_POINTER, &[space], _) => Type::Pointer { pointee: None, space: address_space(space)? },
            (ty::POINTER, [_] | [_, _], &[pointee]) => self.typed_pointer(pointee, record.words.get(1).copied())?,
            (ty::ARRAY, &[len, _, ref rest @ ..], &[element]) if are_zeros(rest) => {
                self.check_members(children, "array")?;
                Type::Array { len, element }
            }
            (ty::VECTOR, &[len, _], &[element]) => self.vector(len, element, false)?,
            (ty::VECTOR, &[len, _, scalable @ (0 | 1), ref rest @ ..], &[element]) if are_zeros(rest) => {
                self.vector(len, element, scalable == 1)?
            }
            (ty::STRUCT, [packed, ..], fields) => {
                self.check_members(fields, "struct")?;
                Type::Struct { fields, packed: *packed != 0 }
            }
            (ty::FUNCTION | ty::OLD_FUNCTION, [variadic, ..], [result, params @ ..]) => {
                self.function(Signature { result: *result, params, variadic: *variadic != 0 })?
            }
            (ty::TARGET, [_, parameters @ ..], types) => {
                let ints = &parameters[types.len()..];
                ensure!(ints.iter().all(|&int| int >> 32 == 0), Malformed, "a target type's parameter is too large");
                Type::Target { name: self.type_name(record), types, ints: self.module.intern_words(ints) }
            }
            (code, words, _) => match PLAIN_TYPES.iter().find(|plain| plain.0 == code) {
                Some(&(_, plain)) if are_zeros(words) => plain,
                _ if ty::name(code).is_some() => return Err(error!(Unknown, "unknown form of type record {code}")),
                _ => return Err(unknown_record(block::TYPES, code)),
            },
        };
        Ok(self.module.intern_type(ty))
    }

    fn type_name(&mut self, record: StoredRecord<'_>) -> StrId {
        self.index.type_names.get(record.context as usize).map_or(StrId::EMPTY, |name| self.intern_text(name.words))
    }

    fn typed_pointer(&self, pointee: TypeId, space: Option<u64>) -> Result<Type<'static>> {
        let can_be_pointed_to =
            !matches!(self.module.ty(pointee), Type::Void | Type::Label | Type::Metadata | Type::Token);
        ensure!(can_be_pointed_to, Malformed, "a pointer type points to a type that has no values in memory");
        // If the type table has any opaque pointer, LLVM reads its typed pointers as opaque too.
        let pointee = (self.index.prototype.dialect().pointers() == Pointers::Typed).then_some(pointee);
        Ok(Type::Pointer { pointee, space: address_space(space.unwrap_or(0))? })
    }

    fn vector(&self, len: u64, element: TypeId, scalable: bool) -> Result<Type<'static>> {
        let is_scalar = matches!(
            self.module.ty(element),
            Type::Int(_) | Type::Byte(_) | Type::Float(_) | Type::Pointer { .. } | Type::Target { .. }
        );
        ensure!(is_scalar, Malformed, "a vector's elements are not scalars");
        ensure!((1..=u32::MAX.into()).contains(&len), Malformed, "a vector type has {len} elements");
        Ok(Type::Vector { len: len as u32, element, scalable })
    }

    fn function<'t>(&self, signature: Signature<'t>) -> Result<Type<'t>> {
        let is_value = |&ty: &TypeId| !matches!(self.module.ty(ty), Type::Void | Type::Function(_));
        ensure!(signature.params.iter().all(is_value), Malformed, "a function type takes void or a function");
        let returnable = !matches!(self.module.ty(signature.result), Type::Function(_) | Type::Label | Type::Metadata);
        ensure!(returnable, Malformed, "a function type returns a function, a label or metadata");
        Ok(Type::Function(signature))
    }

    fn check_members(&self, members: &[TypeId], of: &str) -> Result<()> {
        let is_data = |&ty: &TypeId| {
            !matches!(self.module.ty(ty), Type::Void | Type::Label | Type::Metadata | Type::Token | Type::Function(_))
        };
        ensure!(members.iter().all(is_data), Malformed, "a member of a {of} type has a type that cannot be stored");
        Ok(())
    }
}

/// The operands of a type's record that name the types which must be decoded before it.
fn child_ids(record: StoredRecord<'_>) -> Result<&[u64]> {
    let mut operands = Operands(record.words);
    let (skipped, count) = match record.code {
        // [pointee, address space]
        ty::POINTER => (0, Some(1)),
        // [length, element, scalable]
        ty::ARRAY | ty::VECTOR => (1, Some(1)),
        // [packed, field...] and [variadic, result, parameter...]
        ty::STRUCT | ty::FUNCTION => (1, None),
        // [variadic, unused, result, parameter...]
        ty::OLD_FUNCTION => (2, None),
        // [count of types, type..., integer...]
        ty::TARGET => return operands.counted(),
        _ => return Ok(&[]),
    };
    operands.take(skipped)?;
    count.map_or(Ok(operands.0), |count| operands.take(count))
}
