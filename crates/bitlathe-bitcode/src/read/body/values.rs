//! Decoding the operands of instructions: relative ids, forward references and metadata.

use bitlathe_ir::{Id, Inst, InstId, Meta, Op, TypeId, Value};
use smallvec::SmallVec;

use super::reader::{BodyBuffers, BodyReader, ForwardUse};
use crate::codes::metadata;
use crate::error::{Result, ensure, error};
use crate::fields::decode_signed;
use crate::read::decoder::TypedValue;
use crate::read::metadata::pairs;
use crate::record::{Operands, to_index};

impl BodyReader<'_, '_> {
    /// The absolute id for an operand. A relative id counts back from the next result, and wraps at 32 bits.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn absolute(&self, word: u64) -> u64 {
        let relative = (self.decoder.values.len() as u32).wrapping_sub(word as u32);
        (if self.has_relative_operands { relative } else { word as u32 }).into()
    }

    #[inline]
    pub(super) fn is_forward_reference(&self, word: u64) -> bool {
        to_index(self.absolute(word)) >= self.decoder.values.len()
    }

    /// Takes a value, and its type from the next operand if the value is a forward reference.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn typed_operand(&mut self, record: &mut Operands<'_>) -> Result<TypedValue> {
        let id = self.absolute(record.next()?);
        if to_index(id) < self.decoder.values.len() {
            return self.decoder.value(id);
        }
        let ty = self.result_type(record.next()?)?;
        Ok(TypedValue { value: self.forward(id, ty)?, ty })
    }

    /// Takes a value whose type follows from the rest of the instruction.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn operand(&mut self, record: &mut Operands<'_>, ty: TypeId) -> Result<Value> {
        self.value_of_type(self.absolute(record.next()?), ty)
    }

    /// The value for an operand, if it is already decoded, has the type `ty`, and is named by a value id.
    #[inline(always)]
    pub(super) fn decoded_operand(&self, word: u64, ty: TypeId) -> Option<Value> {
        let typed = (*self.decoder.values.get(to_index(self.absolute(word)))?)?;
        (typed.ty == ty && ty != TypeId::METADATA && ty != TypeId::LABEL).then_some(typed.value)
    }

    /// The value for an operand of a phi. Its relative id is signed, because phis often refer forward.
    #[inline]
    pub(super) fn signed_operand(&mut self, word: u64, ty: TypeId) -> Result<Value> {
        let word = if self.has_relative_operands { decode_signed(word) as u64 } else { word };
        self.value_of_type(self.absolute(word), ty)
    }

    /// The value with this absolute id. If the type is `metadata`, the id is a metadata id.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn value_of_type(&mut self, id: u64, ty: TypeId) -> Result<Value> {
        if ty == TypeId::METADATA {
            return self.metadata_operand(id);
        }
        self.plain_value(id, ty)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn plain_value(&mut self, id: u64, ty: TypeId) -> Result<Value> {
        if to_index(id) >= self.decoder.values.len() {
            return self.forward(id, ty);
        }
        let typed = self.decoder.value(id)?;
        ensure!(typed.ty == ty, Malformed, "value {id} is used with another type than it has");
        Ok(typed.value)
    }

    fn forward(&mut self, id: u64, ty: TypeId) -> Result<Value> {
        self.decoder.budget.spend(1, 32)?;
        self.buffers.forwards.push(ForwardUse { id, ty });
        Ok(Value::arg(self.param_count + self.buffers.forwards.len() as u32 - 1))
    }

    /// Replaces the placeholder of each forward reference with the value that has been defined since.
    pub(super) fn resolve_forwards(&mut self) -> Result<()> {
        let BodyBuffers { body, forwards, .. } = self.buffers;
        for inst in (0..body.inst_count()).take_while(|_| !forwards.is_empty()).map(InstId::from_index) {
            for operand in body.operands_mut(inst) {
                let Some(position) = operand.as_arg().and_then(|arg| arg.checked_sub(self.param_count)) else {
                    continue;
                };
                let ForwardUse { id, ty } = forwards[position as usize];
                let typed = self.decoder.value(id)?;
                ensure!(typed.ty == ty, Malformed, "value {id} is used with another type than it has");
                *operand = typed.value;
            }
        }
        Ok(())
    }

    /// Metadata as an operand. A local value is unwrapped, and a list of values becomes an [`Op::ArgList`].
    #[inline(never)]
    pub(super) fn metadata_operand(&mut self, id: u64) -> Result<Value> {
        let record = self.decoder.metadata_record(to_index(id), &self.buffers.metadata)?;
        if !matches!(record.code, metadata::ARG_LIST | metadata::OLD_LOCAL_TUPLE) {
            return self.single_metadata_operand(id);
        }
        let (code, words) = (record.code, SmallVec::<[u64; 8]>::from_slice(record.words));
        let mut members = SmallVec::<[Value; 4]>::new();
        if code == metadata::ARG_LIST {
            for &member in &words {
                members.push(self.single_metadata_operand(member)?);
            }
        } else {
            for &[ty, member] in pairs(&words)? {
                members.push(self.old_local_member(ty, member)?);
            }
            // Up to release 3.5, a tuple of one is how a local value is passed as metadata.
            if let [only] = members[..]
                && self.decoder.ty(words[0])? != TypeId::METADATA
            {
                return Ok(only);
            }
        }
        self.spend_on_inst(members.len())?;
        let list = self.buffers.body.create(Inst::new(Op::ArgList, TypeId::METADATA), &members);
        self.leave_unnumbered();
        Ok(list.into())
    }

    fn single_metadata_operand(&mut self, id: u64) -> Result<Value> {
        let record = self.decoder.metadata_record(to_index(id), &self.buffers.metadata)?;
        match (record.code, record.words) {
            (metadata::VALUE, &[ty, value]) => {
                let ty = self.decoder.ty(ty)?;
                self.plain_value(value, ty).map(|value| self.as_metadata(value))
            }
            _ => Ok(self.decoder.meta(id, &self.buffers.metadata)?.into()),
        }
    }

    fn old_local_member(&mut self, ty: u64, id: u64) -> Result<Value> {
        match self.decoder.ty(ty)? {
            TypeId::VOID => Err(error!(Unsupported, "a tuple that is local to a function holds null")),
            TypeId::METADATA => self.single_metadata_operand(id),
            ty => self.plain_value(id, ty).map(|value| self.as_metadata(value)),
        }
    }

    /// Where metadata is expected, a constant is wrapped and a local value stands as it is.
    pub(super) fn as_metadata(&mut self, value: Value) -> Value {
        if value.is_constant() { self.decoder.module.add_meta(Meta::Value(value)).into() } else { value }
    }
}
