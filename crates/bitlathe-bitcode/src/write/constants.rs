//! Writing a constants block, of the module or of a body.

use alloc::vec::Vec;

use bitlathe_bitstream::Writer;
use bitlathe_ir::{
    Const, ConstId, Flags, FloatKind, Gep, InlineAsm, Misfit, Module, Op, Ranges, StrId, Type, TypeId, Value,
};

use super::abbrevs::CONSTANT_ID_WIDTH;
use super::context::WriteContext;
use super::numbering::{Numbered, misplaced};
use crate::codes::{block, constant};
use crate::error::{Result, error};
use crate::fields::{CASTS, FLOAT_PREDICATES, INT_PREDICATES, encode_binary, encode_flags, encode_int, encode_signed};
use crate::record::from_bytes;

/// The key that constants are sorted by. Operands come before their users, which spares LLVM's reader placeholders.
/// Constants of equal depth are grouped by type, which saves records that set the type.
#[inline]
pub(super) fn order(module: &Module, types: &Numbered<TypeId>, id: ConstId) -> u64 {
    u64::from(module.const_depth(id.into())) << 32 | types.listed(module.const_type(id))
}

/// Writes `constants`, if there are any. `value_id` gives the absolute id of their operands.
pub(super) fn write_block(
    context: WriteContext<'_>,
    out: &mut Writer,
    words: &mut Vec<u64>,
    constants: &[ConstId],
    value_id: impl Fn(Value) -> Result<u64>,
) -> Result<()> {
    if constants.is_empty() {
        return Ok(());
    }
    let mut encoder = ConstantEncoder { context, words, value_id };
    out.block(block::CONSTANTS, CONSTANT_ID_WIDTH, |out| {
        let mut current_type = TypeId::I32;
        for &id in constants {
            let ty = context.module.const_type(id);
            if core::mem::replace(&mut current_type, ty) != ty {
                context.abbrevs.write_constant(out, constant::SET_TYPE, &[context.numbering.ty(ty)]);
            }
            encoder.words.clear();
            let code = encoder.constant(ty, context.module.constant(id))?;
            context.abbrevs.write_constant(out, code, encoder.words);
        }
        Ok(())
    })
}

/// The operands for a wide integer: its words without the leading zero words, and at least one word.
fn wide_words(words: &[u64]) -> impl ExactSizeIterator<Item = u64> {
    let len = words.iter().rposition(|&word| word != 0).map_or(1, |last| last + 1);
    (0..len).map(|index| encode_signed(words.get(index).copied().unwrap_or(0) as i64))
}

/// The numbers of `SIZE` bytes each that `bytes` holds.
fn elements<const SIZE: usize>(bytes: &[u8]) -> impl Iterator<Item = u64> {
    bytes.as_chunks::<SIZE>().0.iter().map(|element| {
        let mut word = [0; 8];
        word[..SIZE].copy_from_slice(element);
        u64::from_le_bytes(word)
    })
}

/// `[width, range...]`, as `RawRanges` reads it.
pub(super) fn push_ranges(words: &mut Vec<u64>, ranges: Ranges<'_>) {
    words.push(ranges.bits().into());
    for (lower, upper) in ranges.iter() {
        if let (&[lower], &[upper]) = (lower, upper) {
            words.extend([lower, upper].map(|bound| encode_int(bound, ranges.bits())));
        } else {
            let (lower, upper) = (wide_words(lower), wide_words(upper));
            words.push(lower.len() as u64 | (upper.len() as u64) << 32);
            words.extend(lower.chain(upper));
        }
    }
}

/// Builds the record of one constant. Its methods fill `words`, and return the code of the record.
struct ConstantEncoder<'a, 'w, F> {
    context: WriteContext<'a>,
    words: &'w mut Vec<u64>,
    value_id: F,
}

impl<F: Fn(Value) -> Result<u64>> ConstantEncoder<'_, '_, F> {
    fn push_values(&mut self, values: &[Value]) -> Result<()> {
        values.iter().try_for_each(|&value| (self.value_id)(value).map(|id| self.words.push(id)))
    }

    fn push_typed(&mut self, value: Value) -> Result<()> {
        let id = (self.value_id)(value)?;
        self.words.extend([self.context.numbering.ty(self.context.module.type_of(value)), id]);
        Ok(())
    }

    #[inline]
    fn constant(&mut self, ty: TypeId, contents: Const<'_>) -> Result<u32> {
        let WriteContext { module, numbering, forms, .. } = self.context;
        if !matches!(contents, Const::Int(_) | Const::Float(_) | Const::Data(_)) {
            self.context.check_fit(|release| Misfit::of_const(contents, release))?;
        }
        let scalar = module.scalar_type(ty);
        match contents {
            Const::Zero | Const::Int(0) | Const::Float([0, 0]) => Ok(constant::NULL),
            Const::Undef => Ok(constant::UNDEF),
            Const::Poison => Ok(constant::POISON),
            Const::Int(value) => match module.int_bits(scalar) {
                Some(bits) => self.record(constant::INTEGER, [encode_int(value, bits)]),
                None => self.record(constant::BYTE, [encode_int(value, module.byte_bits(scalar).unwrap_or(64))]),
            },
            Const::WideInt(words) if module.byte_bits(scalar).is_some() => {
                self.record(constant::WIDE_BYTE, wide_words(module.words(words)))
            }
            Const::WideInt(words) => self.record(constant::WIDE_INTEGER, wide_words(module.words(words))),
            Const::Float([low, high]) => match module.float_kind(scalar) {
                Some(FloatKind::X86Fp80) => self.record(constant::FLOAT, [high << 48 | low >> 16, low & 0xffff]),
                Some(kind) if kind.bits() > 64 => self.record(constant::FLOAT, [low, high]),
                _ => self.record(constant::FLOAT, [low]),
            },
            Const::Data(bytes) => self.data(ty, bytes),
            Const::Aggregate(elements) => self.push_values(elements).map(|()| constant::AGGREGATE),
            Const::Expr(op, operands) => self.expression(ty, op, operands),
            Const::BlockAddress(function, block) => {
                let number = numbering.addressed.get(&function).and_then(|addressed| addressed.blocks.position(block));
                self.push_typed(function.into())?;
                self.record(
                    constant::BLOCK_ADDRESS,
                    [number.ok_or_else(|| error!(Unwritable, "a blockaddress names no block"))?],
                )
            }
            Const::DsoLocalEquivalent(global) => {
                self.push_typed(global.into()).map(|()| constant::DSO_LOCAL_EQUIVALENT)
            }
            Const::NoCfi(global) => self.push_typed(global.into()).map(|()| constant::NO_CFI),
            Const::PtrAuth(operands) => {
                self.push_values(operands)?;
                Ok(if operands.len() > 4 { constant::PTRAUTH } else { constant::OLD_PTRAUTH })
            }
            Const::InlineAsm(asm) => Ok(self.inline_asm(asm, forms.typed_asm || module.pointee(ty).is_none())),
            _ => Err(error!(Unwritable, "no record spells the constant {contents:?}")),
        }
    }

    #[inline]
    fn record(&mut self, code: u32, words: impl IntoIterator<Item = u64>) -> Result<u32> {
        self.words.extend(words);
        Ok(code)
    }

    fn data(&mut self, ty: TypeId, bytes: StrId) -> Result<u32> {
        let module = self.context.module;
        let is_text =
            matches!(module.ty(ty), Type::Array { element, .. } if module.int_or_byte_bits(element) == Some(8));
        match (is_text, module.str(bytes)) {
            (true, [text @ .., 0]) if !text.contains(&0) => self.record(constant::C_STRING, from_bytes(text)),
            (true, text) => self.record(constant::STRING, from_bytes(text)),
            (false, bytes) => {
                let size = module.sequence(ty).and_then(|(element, _)| module.data_element_bytes(element));
                match size.ok_or_else(|| error!(Unwritable, "constant data does not suit its type"))? {
                    1 => self.record(constant::DATA, from_bytes(bytes)),
                    2 => self.record(constant::DATA, elements::<2>(bytes)),
                    4 => self.record(constant::DATA, elements::<4>(bytes)),
                    _ => self.record(constant::DATA, elements::<8>(bytes)),
                }
            }
        }
    }

    fn inline_asm(&mut self, asm: InlineAsm, has_signature: bool) -> u32 {
        let WriteContext { module, numbering, forms, .. } = self.context;
        self.words.extend(has_signature.then(|| numbering.ty(asm.signature)));
        let flags = [asm.side_effects, asm.align_stack, asm.intel_dialect, asm.unwind];
        self.words.push(flags.iter().rfold(0, |word, &flag| word << 1 | u64::from(flag)));
        for text in [asm.text, asm.constraints].map(|text| module.str(text)) {
            self.words.push(text.len() as u64);
            self.words.extend(from_bytes(text));
        }
        match (has_signature, asm.unwind || forms.asm_unwind) {
            (true, _) => constant::ASM,
            (false, true) => constant::ASM_WITHOUT_TYPE,
            (false, false) => constant::ASM_WITHOUT_UNWIND,
        }
    }

    fn expression(&mut self, ty: TypeId, op: Op, operands: &[Value]) -> Result<u32> {
        let WriteContext { module, forms, .. } = self.context;
        let flags = encode_flags(&op, forms.split_fast_math)?;
        match (op, operands) {
            (Op::Gep(gep), [_, ..]) => self.gep(gep, flags, operands),
            (Op::FNeg(_), [_]) => {
                self.words.push(0);
                self.push_values(operands).map(|()| constant::UNARY)
            }
            (Op::Binary(op, _), [_, _]) => {
                self.words.push(encode_binary(op)?);
                self.push_values(operands)?;
                self.record(constant::BINARY, Some(flags).filter(|&flags| flags != 0))
            }
            (Op::Cast(op, _), &[value]) => {
                self.words.push(CASTS.encode(op)?);
                self.push_typed(value).map(|()| constant::CAST)
            }
            (Op::Select(_), [_, _, _]) => self.push_values(operands).map(|()| constant::SELECT),
            (Op::ExtractElement, &[vector, index]) => {
                self.push_typed(vector)?;
                self.element_index(index).map(|()| constant::EXTRACT_ELEMENT)
            }
            (Op::InsertElement, &[vector, element, index]) => {
                self.push_values(&[vector, element])?;
                self.element_index(index).map(|()| constant::INSERT_ELEMENT)
            }
            (Op::ShuffleVector, &[left, right, mask]) => {
                let keeps_length = module.type_of(left) == ty;
                if keeps_length { self.push_values(&[left]) } else { self.push_typed(left) }?;
                self.push_values(&[right, mask])?;
                Ok(if keeps_length { constant::SHUFFLE } else { constant::RESIZING_SHUFFLE })
            }
            (Op::ICmp(predicate, _), &[left, right]) => self.compare(left, right, INT_PREDICATES.encode(predicate)?),
            (Op::FCmp(predicate, _), &[left, right]) => self.compare(left, right, FLOAT_PREDICATES.encode(predicate)?),
            _ => {
                Err(error!(Unwritable, "no record spells a constant {} of {} operands", op.mnemonic(), operands.len()))
            }
        }
    }

    fn element_index(&mut self, index: Value) -> Result<()> {
        if !index.is_constant() {
            return Err(misplaced());
        }
        let is_implied = !self.context.forms.typed_element_index && self.context.module.type_of(index) == TypeId::I32;
        if is_implied { self.push_values(&[index]) } else { self.push_typed(index) }
    }

    fn compare(&mut self, left: Value, right: Value, predicate: u64) -> Result<u32> {
        self.push_typed(left)?;
        self.push_values(&[right])?;
        self.record(constant::COMPARE, [predicate])
    }

    fn gep(&mut self, gep: Gep, flags: u64, operands: &[Value]) -> Result<u32> {
        let WriteContext { module, numbering, forms, .. } = self.context;
        let (source, inbounds) = (numbering.ty(gep.source), gep.flags.contains(Flags::INBOUNDS));
        let code = if let Some(range) = gep.in_range {
            self.words.extend([source, flags]);
            push_ranges(self.words, module.ranges(range));
            constant::INRANGE_GEP
        } else if let Some(index) = gep.in_range_index {
            self.words.extend([source, u64::from(index) << 1 | u64::from(inbounds)]);
            constant::OLD_INRANGE_GEP
        } else if forms.gep_flags || flags > 1 {
            self.words.extend([source, flags]);
            constant::GEP
        } else {
            self.words.extend(forms.explicit_types.then_some(source));
            if inbounds { constant::OLD_INBOUNDS_GEP } else { constant::OLD_GEP }
        };
        operands.iter().try_for_each(|&operand| self.push_typed(operand)).map(|()| code)
    }
}
