//! Decoding the instructions that compute addresses or touch memory.

use bitlathe_ir::{Access, Alloca, Atomic, CmpXchg, Flags, Gep, Op, Ordering, TypeId};
use smallvec::SmallVec;

use super::reader::BodyReader;
use crate::codes::{ELEMENTWISE_RMW, alloca_bit, function};
use crate::error::{Result, ensure, error};
use crate::fields::{ORDERINGS, RMW_OPS, decode_align, decode_flags};
use crate::read::decoder::TypedValue;
use crate::read::types::address_space;
use crate::record::{Operands, look_up};

impl BodyReader<'_, '_> {
    /// `[type, count's type, absolute count, alignment and flags, address space]`
    pub(super) fn alloca(&mut self, record: &mut Operands<'_>) -> Result<()> {
        let (ty, count_type) = (self.decoder.ty(record.next()?)?, self.result_type(record.next()?)?);
        let (count, packed) = (self.value_of_type(record.next()?, count_type)?, record.next()?);
        ensure!(packed >> 11 == 0, Unknown, "unknown flags {packed:#x} on alloca");
        let allocated = if packed & alloca_bit::EXPLICIT_TYPE != 0 { ty } else { self.decoder.implied_pointee(ty)? };
        let mut alloca = Alloca::new(allocated, decode_align(packed & 0x1f | packed >> 8 << 5)?);
        alloca.inalloca = packed & alloca_bit::INALLOCA != 0;
        alloca.swifterror = packed & alloca_bit::SWIFTERROR != 0;
        let space = record.optional().map_or(Ok(self.decoder.index.alloca_space), address_space)?;
        let pointer = self.decoder.module.pointer_type(allocated, space);
        self.emit_inner(Op::Alloca(alloca), pointer, &[count])
    }

    /// `[ordering, scope]`
    fn atomic(&self, record: &mut Operands<'_>) -> Result<Atomic> {
        let ordering = ORDERINGS.decode(record.next()?)?;
        Ok(Atomic::new(ordering, *look_up(&self.decoder.index.sync_scopes, record.next()?, "sync scope")?))
    }

    /// `[alignment, volatile]`, then the ordering and scope if it is atomic.
    #[inline]
    fn access(&self, record: &mut Operands<'_>, is_atomic: bool) -> Result<Access> {
        let mut access = Access::new(decode_align(record.next()?)?);
        access.volatile = record.flag()?;
        access.atomic = is_atomic.then(|| self.atomic(record)).transpose()?;
        Ok(access)
    }

    /// `[volatile, ordering, scope]`
    fn exchange_access(&self, record: &mut Operands<'_>) -> Result<Access> {
        let mut access = Access::default();
        access.volatile = record.flag()?;
        access.atomic = Some(self.atomic(record)?);
        Ok(access)
    }

    /// Takes the value that is stored through `pointer`. An old record leaves its type to be implied by the pointer.
    #[inline]
    fn stored_operand(&mut self, record: &mut Operands<'_>, pointer: TypedValue, is_old: bool) -> Result<TypedValue> {
        if !is_old {
            return self.typed_operand(record);
        }
        let ty = self.decoder.implied_pointee(pointer.ty)?;
        Ok(TypedValue { value: self.operand(record, ty)?, ty })
    }

    /// `[typed pointer, type (from release 3.7), access]`
    #[inline]
    pub(super) fn load(&mut self, code: u32, record: &mut Operands<'_>) -> Result<()> {
        let (pointer, is_atomic) = (self.typed_operand(record)?, code == function::ATOMIC_LOAD);
        let has_type = record.len() > if is_atomic { 4 } else { 2 };
        let ty = if has_type { self.result_type(record.next()?)? } else { self.decoder.implied_pointee(pointer.ty)? };
        self.emit_inner(Op::Load(self.access(record, is_atomic)?), ty, &[pointer.value])
    }

    /// `[typed pointer, typed value, access]`
    #[inline]
    pub(super) fn store(&mut self, code: u32, record: &mut Operands<'_>) -> Result<()> {
        let pointer = self.typed_operand(record)?;
        let value =
            self.stored_operand(record, pointer, matches!(code, function::OLD_STORE | function::OLD_ATOMIC_STORE))?;
        let access = self.access(record, matches!(code, function::ATOMIC_STORE | function::OLD_ATOMIC_STORE))?;
        self.emit_inner(Op::Store(access), TypeId::VOID, &[value.value, pointer.value])
    }

    pub(super) fn fence(&mut self, record: &mut Operands<'_>) -> Result<()> {
        self.emit_inner(Op::Fence(self.atomic(record)?), TypeId::VOID, &[])
    }

    /// `[typed pointer, typed expected, new, volatile, ordering, scope, failure ordering, weak, alignment]`
    pub(super) fn cmpxchg(&mut self, code: u32, record: &mut Operands<'_>) -> Result<()> {
        let pointer = self.typed_operand(record)?;
        let expected = self.stored_operand(record, pointer, code == function::OLD_CMPXCHG)?;
        let operands = [pointer.value, expected.value, self.operand(record, expected.ty)?];
        let access = self.exchange_access(record)?;
        let failure = match (record.optional(), access.atomic.map(|atomic| atomic.ordering)) {
            (Some(failure), _) => ORDERINGS.decode(failure)?,
            (None, Some(Ordering::SeqCst)) => Ordering::SeqCst,
            (None, Some(Ordering::Acquire | Ordering::AcqRel)) => Ordering::Acquire,
            (None, _) => Ordering::Monotonic,
        };
        let (mut exchange, weak) = (CmpXchg::new(access, failure), record.optional());
        exchange.weak = weak.is_some_and(|weak| weak != 0);
        exchange.access.align = decode_align(record.or_zero())?;
        let pair = self.decoder.module.cmpxchg_type(expected.ty);
        if weak.is_some() {
            return self.emit_inner(Op::CmpXchg(exchange), pair, &operands);
        }
        // Before release 3.5 the result is the old value alone.
        let pair = self.append(Op::CmpXchg(exchange), pair, &operands)?;
        self.leave_unnumbered();
        let first = self.decoder.module.intern_words(&[0]);
        self.emit_inner(Op::ExtractValue(first), expected.ty, &[pair.into()])
    }

    /// `[typed pointer, typed value, operation, volatile, ordering, scope, alignment]`
    pub(super) fn atomic_rmw(&mut self, code: u32, record: &mut Operands<'_>) -> Result<()> {
        let pointer = self.typed_operand(record)?;
        // The old record may also have an opaque pointer, which implies no type. Its value must then be defined already.
        let is_old = code == function::OLD_ATOMIC_RMW && self.decoder.module.pointee(pointer.ty).is_some();
        let value = self.stored_operand(record, pointer, is_old)?;
        let operation = record.next()?;
        let (op, mut access) = (RMW_OPS.decode(operation & !ELEMENTWISE_RMW)?, self.exchange_access(record)?);
        access.elementwise = operation & ELEMENTWISE_RMW != 0;
        access.align = decode_align(record.or_zero())?;
        self.emit_inner(Op::AtomicRmw(op, access), value.ty, &[pointer.value, value.value])
    }

    /// `[flags, source type, typed base, typed index...]`. The old records have neither of the first two.
    #[inline]
    pub(super) fn gep(&mut self, code: u32, record: &mut Operands<'_>) -> Result<()> {
        self.emit_with(|reader, operands| {
            let (flags, source) = match code {
                function::GEP => (record.next()?, Some(reader.decoder.ty(record.next()?)?)),
                _ => (u64::from(code == function::OLD_INBOUNDS_GEP), None),
            };
            let mut types = SmallVec::<[TypeId; 8]>::new();
            while types.is_empty() || !record.is_empty() {
                let operand = reader.typed_operand(record)?;
                operands.push(operand.value);
                types.push(operand.ty);
            }
            let source = source.map_or_else(|| reader.decoder.implied_pointee(types[0]), Ok)?;
            let ty = reader.decoder.module.gep_type(source, &types, &operands[1..]);
            let ty = ty.ok_or_else(|| error!(Malformed, "the operands of a getelementptr do not suit its type"))?;
            Ok((decode_flags(Op::Gep(Gep::new(source, Flags::empty())), flags)?, ty))
        })
    }
}
