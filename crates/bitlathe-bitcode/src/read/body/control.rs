//! Decoding terminators, phis and exception pads.

use alloc::vec::Vec;

use bitlathe_ir::{Const, Flags, GlobalKind, Op, TypeId, Value};
use smallvec::SmallVec;

use super::reader::BodyReader;
use crate::codes::function;
use crate::error::{Result, ensure, error};
use crate::fields::decode_flags;
use crate::read::ranges::wide_words;
use crate::record::Operands;

/// The cases of a `switch` are ranges in releases 3.2 and 3.3. Such a record has this from bit 16 of its first operand.
const RANGED_SWITCH: u64 = 0x4B5;

impl BodyReader<'_, '_> {
    /// `[]` or `[typed value]`
    #[inline]
    pub(super) fn ret(&mut self, record: &mut Operands<'_>) -> Result<()> {
        let value = (!record.is_empty()).then(|| self.typed_operand(record)).transpose()?;
        self.emit(Op::Ret, TypeId::VOID, value.map(|typed| typed.value).as_slice())
    }

    /// `[block]` or `[then, else, condition]`
    #[inline]
    pub(super) fn br(&mut self, record: &mut Operands<'_>) -> Result<()> {
        let then = self.block(record.next()?)?;
        let Some(otherwise) = record.optional() else { return self.emit(Op::Br, TypeId::VOID, &[then]) };
        let operands = [self.operand(record, TypeId::I1)?, then, self.block(otherwise)?];
        self.emit(Op::Br, TypeId::VOID, &operands)
    }

    /// `[type, value, default block, (absolute case, block)...]`
    pub(super) fn switch(&mut self, record: &mut Operands<'_>) -> Result<()> {
        self.emit_with(|reader, operands| {
            let is_ranged = record.0.first().is_some_and(|first| first >> 16 == RANGED_SWITCH);
            record.take(is_ranged.into())?;
            let ty = reader.result_type(record.next()?)?;
            operands.extend([reader.operand(record, ty)?, reader.block(record.next()?)?]);
            for _ in 0..if is_ranged { record.next()? } else { 0 } {
                reader.ranged_case(ty, record, operands)?;
            }
            while !is_ranged && !record.is_empty() {
                operands.extend([reader.value_of_type(record.next()?, ty)?, reader.block(record.next()?)?]);
            }
            Ok((Op::Switch, TypeId::VOID))
        })
    }

    /// `[count, (is single, low, high unless single)..., block]`
    fn ranged_case(&mut self, ty: TypeId, record: &mut Operands<'_>, operands: &mut Vec<Value>) -> Result<()> {
        let mut cases = Vec::new();
        for _ in 0..record.next()? {
            let (is_single, low) = (record.flag()?, self.case_bound(ty, record)?);
            if is_single {
                cases.push(low);
                continue;
            }
            let high = self.case_bound(ty, record)?;
            let bounds = self.decoder.module.as_int(low).zip(self.decoder.module.as_int(high));
            let (low, high) = bounds.ok_or_else(|| error!(Unsupported, "a switch has a range wider than 64 bits"))?;
            self.decoder.budget.spend(high.saturating_sub(low), 128)?;
            cases.extend((low..=high).map(|case| self.decoder.module.int(ty, case)));
        }
        let block = self.block(record.next()?)?;
        operands.extend(cases.into_iter().flat_map(|case| [case, block]));
        Ok(())
    }

    fn case_bound(&mut self, ty: TypeId, record: &mut Operands<'_>) -> Result<Value> {
        let module = &mut self.decoder.module;
        let bits = module.int_bits(ty).ok_or_else(|| error!(Malformed, "a switch is not on an integer"))?;
        let words: SmallVec<[u64; 2]> =
            wide_words(if bits > 64 { record.counted()? } else { record.take(1)? }).collect();
        self.decoder.budget.spend(words.len() as u64 + 16, 8)?;
        let words = module.intern_words(&words);
        Ok(module.intern_const(ty, Const::WideInt(words)))
    }

    /// `[type, address, block...]`
    pub(super) fn indirect_br(&mut self, record: &mut Operands<'_>) -> Result<()> {
        self.emit_with(|reader, operands| {
            let ty = reader.result_type(record.next()?)?;
            operands.push(reader.operand(record, ty)?);
            reader.blocks(record.rest(), operands)?;
            Ok((Op::IndirectBr, TypeId::VOID))
        })
    }

    #[inline]
    pub(super) fn blocks(&self, numbers: &[u64], operands: &mut Vec<Value>) -> Result<()> {
        numbers.iter().try_for_each(|&number| self.block(number).map(|block| operands.push(block)))
    }

    /// `[type, (signed value, block)..., flags]`
    #[inline]
    pub(super) fn phi(&mut self, record: &mut Operands<'_>) -> Result<()> {
        self.emit_with(|reader, operands| {
            let ty = reader.result_type(record.next()?)?;
            let (incoming, flags) = record.rest().as_chunks();
            for &[value, block] in incoming {
                operands.extend([reader.signed_operand(value, ty)?, reader.block(block)?]);
            }
            Ok((decode_flags(Op::Phi(Flags::empty()), Operands(flags).or_zero())?, ty))
        })
    }

    /// `[typed exception]`
    pub(super) fn resume(&mut self, record: &mut Operands<'_>) -> Result<()> {
        let exception = self.typed_operand(record)?;
        self.emit(Op::Resume, TypeId::VOID, &[exception.value])
    }

    /// `[type, typed personality (up to release 3.6), cleanup, count, (is filter, typed clause)...]`
    pub(super) fn landing_pad(&mut self, code: u32, record: &mut Operands<'_>) -> Result<()> {
        self.emit_with(|reader, operands| {
            let ty = reader.result_type(record.next()?)?;
            if code == function::OLD_LANDING_PAD {
                let personality = reader.typed_operand(record)?;
                reader.adopt_personality(personality.value)?;
            }
            let cleanup = record.flag()?;
            for _ in 0..record.next()? {
                let (_is_filter, clause) = (record.next()?, reader.typed_operand(record)?);
                operands.push(clause.value);
            }
            Ok((Op::LandingPad { cleanup }, ty))
        })
    }

    /// Moves the personality of an old landing pad to the function, where later releases keep it.
    fn adopt_personality(&mut self, personality: Value) -> Result<()> {
        ensure!(personality.is_constant(), Malformed, "a personality is not a constant");
        if let GlobalKind::Function(function) = &mut self.decoder.module.global_mut(self.function).kind {
            let adopted = *function.personality.get_or_insert(personality);
            ensure!(adopted == personality, Malformed, "two landing pads name different personalities");
        }
        Ok(())
    }

    /// `[parent pad, count, typed argument...]`
    pub(super) fn pad(&mut self, op: Op, record: &mut Operands<'_>) -> Result<()> {
        self.emit_with(|reader, operands| {
            operands.push(reader.operand(record, TypeId::TOKEN)?);
            for _ in 0..record.next()? {
                operands.push(reader.typed_operand(record)?.value);
            }
            Ok((op, TypeId::TOKEN))
        })
    }

    /// `[parent pad, count, handler..., unwind block]`
    pub(super) fn catch_switch(&mut self, record: &mut Operands<'_>) -> Result<()> {
        self.emit_with(|reader, operands| {
            operands.push(reader.operand(record, TypeId::TOKEN)?);
            reader.blocks(record.counted()?, operands)?;
            let unwind = record.optional();
            reader.blocks(unwind.as_slice(), operands)?;
            Ok((Op::CatchSwitch { unwinds: unwind.is_some() }, TypeId::TOKEN))
        })
    }

    /// `[pad, block]`. A `cleanupret` that unwinds to the caller has no block.
    pub(super) fn pad_return(&mut self, code: u32, record: &mut Operands<'_>) -> Result<()> {
        self.emit_with(|reader, operands| {
            operands.push(reader.operand(record, TypeId::TOKEN)?);
            let (op, block) = match code {
                function::CATCH_RET => (Op::CatchRet, Some(record.next()?)),
                _ => (Op::CleanupRet, record.optional()),
            };
            reader.blocks(block.as_slice(), operands)?;
            Ok((op, TypeId::VOID))
        })
    }
}
