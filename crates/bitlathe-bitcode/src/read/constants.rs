//! Decoding constants. Those that have operands are in `expressions.rs`.

use alloc::vec::Vec;

use bitlathe_ir::{BlockId, Const, FloatKind, Id, InlineAsm, Type, TypeId, Value};
use smallvec::SmallVec;

use super::decoder::{Decoder, TypedValue};
use super::post_order::post_order;
use super::ranges::wide_words;
use crate::codes::constant;
use crate::error::{Result, ensure, error};
use crate::fields::decode_signed;
use crate::index::records::{NO_CONTEXT, RecordTable, StoredRecord, type_context};
use crate::record::{Operands, look_up, to_bytes, to_index};
use crate::walker::{BlockView, LongRecords, Visited, Walker};

/// The records of one constants block, and the value id of the first.
#[derive(Clone, Copy)]
pub(super) struct ConstantBlock<'a> {
    records: &'a RecordTable,
    first: usize,
}

impl Decoder<'_> {
    /// The value with this absolute id. It is an error if the value is only defined later in the function.
    #[inline]
    pub(super) fn value(&mut self, id: u64) -> Result<TypedValue> {
        match self.values.get(to_index(id)) {
            Some(&Some(typed)) => Ok(typed),
            _ => self.first_use_of_value(id),
        }
    }

    #[inline(never)]
    fn first_use_of_value(&mut self, id: u64) -> Result<TypedValue> {
        let (index, position) = (self.index, to_index(id));
        if position < index.globals.len() {
            self.global(id)?;
        } else if position < index.globals.len() + index.constants.len() {
            self.resolve_constant(ConstantBlock { records: &index.constants, first: index.globals.len() }, position)?;
        }
        self.values.get(position).copied().flatten().ok_or_else(|| error!(Malformed, "value {id} is not defined"))
    }

    /// Gives the constants of a function's block the next value ids. `records` is a buffer.
    pub(super) fn push_constants(
        &mut self,
        view: BlockView<'_>,
        walker: &mut Walker,
        records: &mut RecordTable,
    ) -> Result<()> {
        // Most constants have no operands, and are decoded as they come (`tools/speed cold`). From the first that has
        // some, which may refer forward, the records are kept until the block ends.
        let (mut context, mut known_type) = (NO_CONTEXT, None);
        records.clear();
        walker.for_each_record(view, LongRecords::Read, |found| {
            let mut operands = Operands(found.words);
            if found.code == constant::SET_TYPE {
                (context, known_type) = (type_context(operands.next()?), None);
                return Ok(Visited::Known);
            }
            if records.len() == 0 {
                let ty = *known_type.insert(known_type.map_or_else(|| self.constant_type(context), Ok)?);
                self.budget.spend(8 + found.words.len() as u64, 8)?;
                if let Some(leaf) = self.leaf(ty, found.code, &mut operands)? {
                    operands.finish("a constant's")?;
                    self.values.push(Some(TypedValue { value: self.module.intern_const(ty, leaf), ty }));
                    return Ok(Visited::Known);
                }
            }
            records.push_found(&found, context, &mut self.budget).map(|()| Visited::Known)
        })?;
        let block = ConstantBlock { records, first: self.values.len() };
        self.values.resize(block.first + records.len(), None);
        (block.first..self.values.len()).try_for_each(|id| self.resolve_constant(block, id))
    }

    #[inline]
    fn resolve_constant(&mut self, block: ConstantBlock<'_>, id: usize) -> Result<()> {
        let contains_itself = |_: &mut Self, id| Err(error!(Malformed, "constant {id} contains itself"));
        post_order(self, id, |decoder, id, missing| decoder.try_constant(block, id, missing), contains_itself)
    }

    #[inline]
    fn try_constant(&mut self, block: ConstantBlock<'_>, id: usize, missing: &mut Vec<usize>) -> Result<()> {
        let (None, Some(record)) = (self.values[id], block.records.get(id - block.first)) else { return Ok(()) };
        let words = block.records.all_words(id - block.first, record.words, self.stream)?;
        self.values[id] = self
            .constant(block, StoredRecord { words: &words, ..record }, missing)
            .map_err(|error| error.at(record.bit))?;
        Ok(())
    }

    /// Decodes a constant. If some of its operands are not decoded yet, adds them to `missing` and returns `None`.
    fn constant(
        &mut self,
        block: ConstantBlock<'_>,
        record: StoredRecord<'_>,
        missing: &mut Vec<usize>,
    ) -> Result<Option<TypedValue>> {
        let ty = self.constant_type(record.context)?;
        let mut operands = Operands(record.words);
        let value = match self.leaf(ty, record.code, &mut operands)? {
            Some(leaf) => Some(self.module.intern_const(ty, leaf)),
            None => self.composite(ty, record.code, &mut operands, |decoder, id| {
                decoder.operand_of_constant(block, id, missing)
            })?,
        };
        operands.finish("a constant's")?;
        Ok(value.map(|value| TypedValue { value, ty }))
    }

    fn constant_type(&mut self, context: u32) -> Result<TypeId> {
        let ty = if context == NO_CONTEXT { TypeId::I32 } else { self.ty(context.into())? };
        let has_values = !matches!(self.module.ty(ty), Type::Void | Type::Label | Type::Metadata | Type::Function(_));
        ensure!(has_values, Malformed, "a constant has a type without values");
        Ok(ty)
    }

    /// An operand of a constant in `block`. If it is in the same block and not decoded yet, it is added to `missing`.
    fn operand_of_constant(
        &mut self,
        block: ConstantBlock<'_>,
        id: u64,
        missing: &mut Vec<usize>,
    ) -> Result<Option<Value>> {
        let position = to_index(id);
        ensure!(position < block.first + block.records.len(), Malformed, "constant {id} is not defined");
        if position >= block.first && look_up(&self.values, id, "constant")?.is_none() {
            missing.push(position);
            return Ok(None);
        }
        // This recurses at most once: a function's constants may use the module's, but not the other way round.
        let value = self.value(id)?.value;
        ensure!(value.is_constant(), Malformed, "a constant uses value {id}, which is not one");
        Ok(Some(value))
    }

    /// Decodes a constant that has no other constant as an operand. Returns `None` for any other record code.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn leaf(&mut self, ty: TypeId, code: u32, operands: &mut Operands<'_>) -> Result<Option<Const<'static>>> {
        Ok(Some(match code {
            constant::NULL => Const::Zero,
            constant::UNDEF => Const::Undef,
            constant::POISON => Const::Poison,
            constant::INTEGER | constant::WIDE_INTEGER | constant::BYTE | constant::WIDE_BYTE => {
                self.integer(ty, code, operands)?
            }
            constant::FLOAT => Const::Float(self.float_bits(ty, operands)?),
            constant::STRING | constant::C_STRING | constant::DATA => self.data(ty, code, operands.rest())?,
            // [function's type, function, block]
            constant::BLOCK_ADDRESS => {
                let (_, function, block) = (operands.next()?, self.global(operands.next()?)?, operands.next()?);
                ensure!(block < 1 << 28, Malformed, "block {block} is not defined");
                Const::BlockAddress(function, BlockId::from_index(block as usize))
            }
            // [global's type, global]
            constant::DSO_LOCAL_EQUIVALENT => Const::DsoLocalEquivalent(self.global(operands.take(2)?[1])?),
            constant::NO_CFI => Const::NoCfi(self.global(operands.take(2)?[1])?),
            constant::ASM
            | constant::ASM_WITHOUT_TYPE
            | constant::ASM_WITHOUT_UNWIND
            | constant::ASM_WITHOUT_DIALECT => Const::InlineAsm(self.inline_asm(ty, code, operands)?),
            _ => return Ok(None),
        }))
    }

    /// An integer or a byte. A vector type makes it the value of every element.
    #[inline]
    fn integer(&mut self, ty: TypeId, code: u32, operands: &mut Operands<'_>) -> Result<Const<'static>> {
        let scalar = self.module.scalar_type(ty);
        let bits = match code {
            constant::INTEGER | constant::WIDE_INTEGER => self.module.int_bits(scalar),
            _ => self.module.byte_bits(scalar),
        };
        ensure!(bits.is_some(), Malformed, "an integer has another type");
        Ok(match code {
            // Zig up to 0.16 also uses this record for wider types, and means the missing bits to be zeros. LLVM reads it
            // so up to release 21. Later releases extend the sign, which changes such a program.
            constant::INTEGER | constant::BYTE => Const::Int(decode_signed(operands.next()?) as u64),
            _ => Const::WideInt(self.module.intern_words(&wide_words(operands.rest()).collect::<SmallVec<[_; 4]>>())),
        })
    }

    fn float_bits(&self, ty: TypeId, operands: &mut Operands<'_>) -> Result<[u64; 2]> {
        let kind = self.module.float_kind(self.module.scalar_type(ty));
        let first = operands.next()?;
        Ok(match kind.ok_or_else(|| error!(Malformed, "a floating-point number has another type"))? {
            // The record has the top 64 bits, and then the low 16.
            FloatKind::X86Fp80 => [first << 16 | operands.next()? & 0xffff, first >> 48],
            kind if kind.bits() > 64 => [first, operands.next()?],
            kind => [first & u64::MAX >> (64 - kind.bits()), 0],
        })
    }

    fn data(&mut self, ty: TypeId, code: u32, elements: &[u64]) -> Result<Const<'static>> {
        let is_terminated = code == constant::C_STRING;
        let len = elements.len() as u64 + u64::from(is_terminated);
        let fits = |&(element, expected): &(TypeId, u64)| {
            expected == len && (code == constant::DATA || self.module.int_or_byte_bits(element) == Some(8))
        };
        let size =
            self.module.sequence(ty).filter(fits).and_then(|(element, _)| self.module.data_element_bytes(element));
        self.text.clear();
        match size.ok_or_else(|| error!(Malformed, "{len} elements of data do not suit their type"))? {
            1 => self.text.extend(to_bytes(elements)),
            2 => self.text.extend(elements.iter().flat_map(|&element| (element as u16).to_le_bytes())),
            4 => self.text.extend(elements.iter().flat_map(|&element| (element as u32).to_le_bytes())),
            _ => self.text.extend(elements.iter().flat_map(|&element| element.to_le_bytes())),
        }
        self.text.extend(is_terminated.then_some(0));
        Ok(Const::Data(self.module.intern_str(&self.text)))
    }

    /// `[function type (from release 14), flags, length, text..., length, constraints...]`
    fn inline_asm(&mut self, ty: TypeId, code: u32, operands: &mut Operands<'_>) -> Result<InlineAsm> {
        let signature = if code == constant::ASM { self.ty(operands.next()?)? } else { self.implied_pointee(ty)? };
        ensure!(self.module.signature(signature).is_some(), Malformed, "inline assembly has no function type");
        let flags = operands.next()?;
        ensure!(flags < 16, Unknown, "unknown flags {flags:#x} on inline assembly");
        let mut asm =
            InlineAsm::new(signature, self.intern_text(operands.counted()?), self.intern_text(operands.counted()?));
        [asm.side_effects, asm.align_stack, asm.intel_dialect, asm.unwind] = [1, 2, 4, 8].map(|bit| flags & bit != 0);
        Ok(asm)
    }
}
