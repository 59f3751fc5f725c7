//! Decoding the instructions that compute a value from values.

use bitlathe_ir::{Flags, Op, Type, TypeId, Value, WordsId};

use super::reader::BodyReader;
use crate::codes::function;
use crate::error::{Result, ensure, error};
use crate::fields::{CASTS, decode_binary, decode_compare, decode_flags};
use crate::record::Operands;

impl BodyReader<'_, '_> {
    /// `[typed left, right, operation, flags]`
    #[inline(always)]
    pub(super) fn binary(&mut self, record: &mut Operands<'_>) -> Result<()> {
        let left = self.typed_operand(record)?;
        let right = self.operand(record, left.ty)?;
        let module = &self.decoder.module;
        let op = decode_binary(record.next()?, module.float_kind(module.scalar_type(left.ty)).is_some())?;
        self.emit_inner(decode_flags(Op::Binary(op, Flags::empty()), record.or_zero())?, left.ty, &[left.value, right])
    }

    /// `[typed value, operation, flags]`
    pub(super) fn unary(&mut self, record: &mut Operands<'_>) -> Result<()> {
        let (value, op) = (self.typed_operand(record)?, record.next()?);
        ensure!(op == 0, Unknown, "unknown unary operation {op}");
        self.emit_inner(decode_flags(Op::FNeg(Flags::empty()), record.or_zero())?, value.ty, &[value.value])
    }

    /// `[typed value, result type, operation, flags]`
    #[inline(always)]
    pub(super) fn cast(&mut self, record: &mut Operands<'_>) -> Result<()> {
        let (value, ty) = (self.typed_operand(record)?, self.result_type(record.next()?)?);
        let op = CASTS.decode(record.next()?)?;
        self.emit_inner(decode_flags(Op::Cast(op, Flags::empty()), record.or_zero())?, ty, &[value.value])
    }

    /// The type that a record gives for its result. It cannot be `void` or `metadata`, which take no value id.
    #[inline]
    pub(super) fn result_type(&mut self, id: u64) -> Result<TypeId> {
        let ty = self.decoder.ty(id)?;
        ensure!(![TypeId::VOID, TypeId::METADATA].contains(&ty), Malformed, "an instruction yields void or metadata");
        Ok(ty)
    }

    /// `[typed left, right, predicate, flags]`
    #[inline(always)]
    pub(super) fn compare(&mut self, record: &mut Operands<'_>) -> Result<()> {
        let left = self.typed_operand(record)?;
        let right = self.operand(record, left.ty)?;
        let op = decode_flags(decode_compare(record.next()?)?, record.or_zero())?;
        let ty = self.decoder.module.shaped_like(left.ty, TypeId::I1);
        self.emit_inner(op, ty, &[left.value, right])
    }

    /// `[typed then, else, typed condition, flags]`. In the old record, the condition is an `i1` without a type.
    #[inline(always)]
    pub(super) fn select(&mut self, code: u32, record: &mut Operands<'_>) -> Result<()> {
        let then = self.typed_operand(record)?;
        let otherwise = self.operand(record, then.ty)?;
        let condition = match code {
            function::OLD_SELECT => self.operand(record, TypeId::I1)?,
            _ => self.typed_operand(record)?.value,
        };
        self.emit_inner(
            decode_flags(Op::Select(Flags::empty()), record.or_zero())?,
            then.ty,
            &[condition, then.value, otherwise],
        )
    }

    /// `[typed value]`
    pub(super) fn freeze(&mut self, record: &mut Operands<'_>) -> Result<()> {
        let value = self.typed_operand(record)?;
        self.emit_inner(Op::Freeze, value.ty, &[value.value])
    }

    #[inline]
    fn element_type(&self, vector: TypeId) -> Result<TypeId> {
        let element = self.decoder.module.scalar_type(vector);
        ensure!(element != vector, Malformed, "an operation on vectors is given something else");
        Ok(element)
    }

    /// Before release 3.5 the index is an `i32`, and never carries its type.
    #[inline(always)]
    fn element_index(&mut self, record: &mut Operands<'_>) -> Result<Value> {
        match record.len() == 1 && self.is_forward_reference(record.0[0]) {
            true => self.operand(record, TypeId::I32),
            false => Ok(self.typed_operand(record)?.value),
        }
    }

    /// `[typed vector, typed index]`
    #[inline(always)]
    pub(super) fn extract_element(&mut self, record: &mut Operands<'_>) -> Result<()> {
        let (vector, index) = (self.typed_operand(record)?, self.element_index(record)?);
        self.emit_inner(Op::ExtractElement, self.element_type(vector.ty)?, &[vector.value, index])
    }

    /// `[typed vector, element, typed index]`
    #[inline(always)]
    pub(super) fn insert_element(&mut self, record: &mut Operands<'_>) -> Result<()> {
        let vector = self.typed_operand(record)?;
        let element = self.operand(record, self.element_type(vector.ty)?)?;
        let index = self.element_index(record)?;
        self.emit_inner(Op::InsertElement, vector.ty, &[vector.value, element, index])
    }

    /// `[typed left, right, typed mask]`
    #[inline(always)]
    pub(super) fn shuffle(&mut self, record: &mut Operands<'_>) -> Result<()> {
        let left = self.typed_operand(record)?;
        let (right, mask) = (self.operand(record, left.ty)?, self.typed_operand(record)?);
        let (element, module) = (self.element_type(left.ty)?, &mut self.decoder.module);
        let ty =
            match module.vector_len(mask.ty).ok_or_else(|| error!(Malformed, "a shuffle's mask is not a vector"))? {
                shape if module.vector_len(left.ty) == Some(shape) => left.ty,
                (len, scalable) => module.intern_type(Type::Vector { len, element, scalable }),
            };
        self.emit_inner(Op::ShuffleVector, ty, &[left.value, right, mask.value])
    }

    /// Takes the rest of the record as indices into `aggregate`. Returns them with the type of the member.
    fn member(&mut self, aggregate: TypeId, record: &mut Operands<'_>) -> Result<(WordsId, TypeId)> {
        let path = record.rest();
        let is_spellable = !path.is_empty() && path.iter().all(|index| index >> 32 == 0);
        let ty = self.decoder.module.member_type(aggregate, path).filter(|_| is_spellable);
        let ty = ty.ok_or_else(|| error!(Malformed, "an aggregate has no such member"))?;
        self.decoder.budget.spend(path.len() as u64, 8)?;
        Ok((self.decoder.module.intern_words(path), ty))
    }

    /// `[typed aggregate, index...]`
    pub(super) fn extract_value(&mut self, record: &mut Operands<'_>) -> Result<()> {
        let aggregate = self.typed_operand(record)?;
        let (path, ty) = self.member(aggregate.ty, record)?;
        self.emit_inner(Op::ExtractValue(path), ty, &[aggregate.value])
    }

    /// `[typed aggregate, typed member, index...]`
    pub(super) fn insert_value(&mut self, record: &mut Operands<'_>) -> Result<()> {
        let (aggregate, member) = (self.typed_operand(record)?, self.typed_operand(record)?);
        let (path, _) = self.member(aggregate.ty, record)?;
        self.emit_inner(Op::InsertValue(path), aggregate.ty, &[aggregate.value, member.value])
    }
}
