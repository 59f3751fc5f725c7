//! Decoding calls in all their forms, and their bundles.

use alloc::vec::Vec;

use bitlathe_ir::{Bundle, Call, CallForm, Const, Op, TypeId, Value};

use super::reader::BodyReader;
use crate::codes::{METADATA_IN_BUNDLE, call_bit};
use crate::error::{Result, ensure, error};
use crate::fields::decode_flags;
use crate::read::globals::call_conv;
use crate::record::{Operands, look_up};

/// The fields that come before the signature in the record of a `call`, `invoke` or `callbr`.
struct CallLead<'w> {
    attrs: u64,
    conv: u64,
    flags: u64,
    form: CallForm,
    has_signature: bool,
    successors: [&'w [u64]; 2],
}

impl BodyReader<'_, '_> {
    /// `[attributes, convention and bits, fast-math flags, signature, typed callee, argument...]`
    #[inline(never)]
    pub(super) fn call(&mut self, mut record: Operands<'_>) -> Result<()> {
        use call_bit::{EXPLICIT_TYPE, FAST_MATH, MUST_TAIL, NO_TAIL, TAIL};
        let (attrs, bits) = (record.next()?, record.next()?);
        let conv = (bits & !(MUST_TAIL | EXPLICIT_TYPE | NO_TAIL | FAST_MATH)) >> 1;
        let flags = if bits & FAST_MATH != 0 { record.next()? } else { 0 };
        let form = match bits {
            _ if bits & NO_TAIL != 0 => CallForm::NoTail,
            _ if bits & MUST_TAIL != 0 => CallForm::MustTail,
            _ if bits & TAIL != 0 => CallForm::Tail,
            _ => CallForm::Plain,
        };
        self.any_call(
            CallLead { attrs, conv, flags, form, has_signature: bits & EXPLICIT_TYPE != 0, successors: [&[], &[]] },
            &mut record,
        )
    }

    /// `[attributes, convention and bits, normal block, unwind block, signature, typed callee, argument...]`
    pub(super) fn invoke(&mut self, record: &mut Operands<'_>) -> Result<()> {
        let (attrs, bits, successors) = (record.next()?, record.next()?, [record.take(2)?, &[]]);
        let (conv, has_signature) =
            (bits & !call_bit::INVOKE_EXPLICIT_TYPE, bits & call_bit::INVOKE_EXPLICIT_TYPE != 0);
        self.any_call(CallLead { attrs, conv, flags: 0, form: CallForm::Invoke, has_signature, successors }, record)
    }

    /// `[attributes, convention and bits, default block, count, indirect block..., signature, typed callee, argument...]`
    pub(super) fn call_br(&mut self, record: &mut Operands<'_>) -> Result<()> {
        let (attrs, bits, successors) = (record.next()?, record.next()?, [record.take(1)?, record.counted()?]);
        let (conv, has_signature) = ((bits & !call_bit::EXPLICIT_TYPE) >> 1, bits & call_bit::EXPLICIT_TYPE != 0);
        let indirect = u16::try_from(successors[1].len());
        let form = CallForm::CallBr(indirect.map_err(|_| error!(Unsupported, "a callbr has more than 65535 targets"))?);
        self.any_call(CallLead { attrs, conv, flags: 0, form, has_signature, successors }, record)
    }

    #[inline(always)]
    fn any_call(&mut self, lead: CallLead<'_>, record: &mut Operands<'_>) -> Result<()> {
        self.emit_with(
            #[inline(always)]
            |reader, operands| {
                let signature = lead.has_signature.then(|| reader.decoder.ty(record.next()?)).transpose()?;
                let callee = reader.typed_operand(record)?;
                let mut call = Call::new(signature.map_or_else(|| reader.decoder.implied_pointee(callee.ty), Ok)?);
                (call.attrs, call.conv, call.form) =
                    (reader.decoder.attrs(lead.attrs)?, call_conv(lead.conv)?, lead.form);
                if let Some(id) = callee.value.as_const()
                    && let Const::InlineAsm(asm) = reader.decoder.module.constant(id)
                {
                    // Later passes parse the constraints once for each call.
                    reader.decoder.budget.spend(reader.decoder.module.str(asm.constraints).len() as u64, 1)?;
                }
                operands.push(callee.value);
                let result = reader.arguments(call.signature, record, operands)?;
                if !reader.buffers.bundles.is_empty() {
                    call.bundles = reader.decoder.module.intern_bundles(&reader.buffers.bundles);
                    reader.buffers.bundles.clear();
                    operands.append(&mut reader.buffers.bundled);
                }
                if !lead.successors[0].is_empty() {
                    lead.successors.into_iter().try_for_each(|blocks| reader.blocks(blocks, operands))?;
                }
                Ok((decode_flags(Op::Call(call), lead.flags)?, result))
            },
        )
    }

    /// Adds the arguments to `operands`, and returns the type of the result.
    #[inline(always)]
    fn arguments(&mut self, signature: TypeId, record: &mut Operands<'_>, operands: &mut Vec<Value>) -> Result<TypeId> {
        let found =
            self.decoder.module.signature(signature).ok_or_else(|| error!(Malformed, "a call has no function type"))?;
        let (result, count, variadic) = (found.result, found.params.len(), found.variadic);
        ensure!(record.len() >= count, Malformed, "a call has too few arguments");
        // Nearly every argument is already decoded, and for those the signature can stay borrowed.
        let mut done = 0;
        for (&ty, &word) in found.params.iter().zip(record.0) {
            let Some(value) = self.decoded_operand(word, ty) else { break };
            operands.push(value);
            done += 1;
        }
        record.take(done as u64)?;
        for position in done..count {
            let ty = self.decoder.module.signature(signature).map_or(TypeId::VOID, |found| found.params[position]);
            operands.push(if ty == TypeId::LABEL { self.block(record.next()?)? } else { self.operand(record, ty)? });
        }
        while variadic && !record.is_empty() {
            operands.push(self.typed_operand(record)?.value);
        }
        ensure!(record.is_empty(), Malformed, "a call has too many arguments");
        Ok(result)
    }

    /// `[tag, typed operand...]`. The records of operand bundles come before the record of their call.
    pub(super) fn bundle(&mut self, record: &mut Operands<'_>) -> Result<()> {
        let tag = *look_up(&self.decoder.index.bundle_tags, record.next()?, "bundle tag")?;
        self.spend_on_inst(record.len())?;
        let before = self.buffers.bundled.len();
        while let Some(&first) = record.0.first() {
            let operand = match first {
                METADATA_IN_BUNDLE => record.next().and_then(|_| self.operand(record, TypeId::METADATA))?,
                _ => self.typed_operand(record)?.value,
            };
            self.buffers.bundled.push(operand);
        }
        self.buffers.bundles.push(Bundle { tag, len: (self.buffers.bundled.len() - before) as u32 });
        Ok(())
    }

    /// `[list's type, list, result type]`
    pub(super) fn va_arg(&mut self, record: &mut Operands<'_>) -> Result<()> {
        let list_type = self.result_type(record.next()?)?;
        let (list, ty) = (self.operand(record, list_type)?, self.result_type(record.next()?)?);
        self.emit(Op::VaArg, ty, &[list])
    }
}
