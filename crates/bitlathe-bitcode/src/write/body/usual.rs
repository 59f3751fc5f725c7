//! The quick way to write the usual forms of the common instructions (`tools/speed warm`).
//!
//! Such a record has no forward reference, so each operand is one word, and the words never leave the registers. Any
//! other instruction, a faulty one included, is left to `insts.rs`, which can write every form.

use bitlathe_ir::{Access, BundlesId, Call, CallForm, Flags, Gep, Inst, Op, TypeId, Value};

use super::writer::BodyWriter;
use crate::codes::call_bit::{EXPLICIT_TYPE, FAST_MATH, TAIL};
use crate::codes::function::*;
use crate::fields::encode_align;

impl BodyWriter<'_, '_> {
    /// Writes an instruction if it is of a usual form, and says whether it is a terminator. The release must have
    /// explicit types.
    #[inline(always)]
    pub(super) fn usual_instruction(&mut self, inst: &Inst, operands: &[Value]) -> Option<bool> {
        let (op, abbrevs) = (&inst.op, self.context.abbrevs);
        match (op, operands) {
            (&Op::Binary(binary, flags), &[left, right]) => {
                let (left, right) = (self.back(left)?, self.back(right)?);
                match self.encoded(op, (BINARY, binary as u8, flags))? {
                    (variant, 0) => self.try_emit(abbrevs.binary(), BINARY, [left, right, variant])?,
                    (variant, flags) => {
                        self.try_emit(abbrevs.flagged_binary(), BINARY, [left, right, variant, flags])?
                    }
                }
            }
            (&Op::Cast(cast, flags), &[value]) => {
                let (value, ty) = (self.back(value)?, self.type_id(inst.ty)?);
                match self.encoded(op, (CAST, cast as u8, flags))? {
                    (variant, 0) => self.try_emit(abbrevs.cast(), CAST, [value, ty, variant])?,
                    (variant, flags) => self.out.record(CAST, &[value, ty, variant, flags]),
                }
            }
            (&Op::ICmp(predicate, flags), &[left, right]) => {
                let (predicate, flags) = self.encoded(op, (COMPARE, predicate as u8, flags))?;
                self.three_and_flags(COMPARE, [self.back(left)?, self.back(right)?, predicate], flags)?;
            }
            (&Op::FCmp(predicate, flags), &[left, right]) => {
                // The other code only keeps these predicates apart from those of integers.
                let (predicate, flags) = self.encoded(op, (OLD_COMPARE, predicate as u8, flags))?;
                self.three_and_flags(COMPARE, [self.back(left)?, self.back(right)?, predicate], flags)?;
            }
            (&Op::Select(flags), &[condition, then, otherwise]) => {
                let (_, flags) = self.encoded(op, (SELECT, 0, flags))?;
                self.three_and_flags(SELECT, [self.back(then)?, self.back(otherwise)?, self.back(condition)?], flags)?;
            }
            (Op::ExtractElement, &[vector, index]) => {
                self.try_emit(abbrevs.any_two(), EXTRACT_ELEMENT, [self.back(vector)?, self.back(index)?])?;
            }
            (Op::InsertElement | Op::ShuffleVector, &[first, second, third]) => {
                let code = if matches!(op, Op::InsertElement) { INSERT_ELEMENT } else { SHUFFLE };
                self.three_and_flags(code, [self.back(first)?, self.back(second)?, self.back(third)?], 0)?;
            }
            (&Op::Load(Access { atomic: None, align, volatile, .. }), &[pointer]) => {
                let words = [self.back(pointer)?, self.type_id(inst.ty)?, encode_align(align), volatile.into()];
                self.try_emit(abbrevs.load(), LOAD, words)?;
            }
            (&Op::Store(Access { atomic: None, align, volatile, .. }), &[value, pointer]) => {
                let words = [self.back(pointer)?, self.back(value)?, encode_align(align), volatile.into()];
                self.try_emit(abbrevs.store(), STORE, words)?;
            }
            (&Op::Gep(Gep { source, flags, in_range: None, in_range_index: None, .. }), [_, ..]) => {
                let lead = [self.encoded(op, (GEP, 0, flags))?.1, self.type_id(source)?];
                let operands = operands.iter().map(|&operand| self.ids.distance_back(operand, self.next_value));
                self.out.try_record_with(abbrevs.gep(), GEP, lead, operands).then_some(())?;
            }
            (Op::Call(call), _) => self.usual_call(op, call, operands)?,
            (Op::Br, &[target]) => {
                return self.try_emit(abbrevs.any_one(), BR, [self.block_id(target)?]).map(|()| true);
            }
            (Op::Br, &[condition, then, otherwise]) => {
                let words = [self.block_id(then)?, self.block_id(otherwise)?, self.back(condition)?];
                return self.three_and_flags(BR, words, 0).map(|()| true);
            }
            _ => return None,
        }
        Some(false)
    }

    #[inline(never)]
    fn usual_call(&mut self, op: &Op, call: &Call, operands: &[Value]) -> Option<()> {
        let tail = match call.form {
            CallForm::Plain => 0,
            CallForm::Tail => TAIL,
            _ => return None,
        };
        let params = self.context.module.signature(call.signature)?.params;
        let takes_values = params.iter().all(|&ty| ty != TypeId::METADATA && ty != TypeId::LABEL);
        if call.bundles != BundlesId::EMPTY || !takes_values || operands.len() <= params.len() {
            return None;
        }
        let (attrs, signature) =
            (self.context.numbering.attribute_lists.listed(call.attrs), self.type_id(call.signature)?);
        let bits = u64::from(call.conv.0) << 1 | EXPLICIT_TYPE | tail;
        let (lead, rest) = match call.flags.is_empty() {
            true => ([attrs, bits, signature, self.back(operands[0])?], &operands[1..]),
            false => ([attrs, bits | FAST_MATH, self.encoded(op, (CALL, 0, call.flags))?.1, signature], operands),
        };
        let rest = rest.iter().map(|&operand| self.ids.distance_back(operand, self.next_value));
        self.out.try_record_with(self.context.abbrevs.call(), CALL, lead, rest).then_some(())
    }

    /// Writes a record of three words, and then the flags unless they are 0.
    #[inline(always)]
    fn three_and_flags(&mut self, code: u32, words @ [first, second, third]: [u64; 3], flags: u64) -> Option<()> {
        if flags == 0 {
            return self.try_emit(self.context.abbrevs.any_three(), code, words);
        }
        self.out.record(code, &[first, second, third, flags]);
        Some(())
    }

    #[inline(always)]
    fn encoded(&mut self, op: &Op, key: (u32, u8, Flags)) -> Option<(u64, u64)> {
        self.ops.get(&self.context, op, key).ok().map(|encoded| (encoded.variant.into(), encoded.flags.into()))
    }

    #[inline(always)]
    fn back(&self, value: Value) -> Option<u64> {
        self.ids.distance_back(value, self.next_value)
    }

    #[inline(always)]
    fn type_id(&self, ty: TypeId) -> Option<u64> {
        self.context.numbering.types.position(ty)
    }

    #[inline(always)]
    fn block_id(&self, block: Value) -> Option<u64> {
        self.locals.blocks.position(block.as_block()?)
    }
}
