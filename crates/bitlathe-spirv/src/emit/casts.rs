//! Conversions, as far as legalising leaves them. [`Carrier`] says which those are.

use bitlathe_ir::{CastOp, TypeId, Value};
use spirv::{Op, Word};

use crate::assembler::{SpirvType, SpirvValue};
use crate::carrier::Carrier;
use crate::context::{FunctionEmitter, address_space_casts};
use crate::refusal::{Written, refuse};

pub(super) fn cast(
    emitter: &mut FunctionEmitter<'_, '_>,
    cast: CastOp,
    value: Value,
    to: TypeId,
) -> Written<SpirvValue> {
    // Clang 22 spells a private null this way even for OpenCL 1.2, whose devices may lack generic pointers.
    if cast == CastOp::AddrSpaceCast && emitter.module.is_zero(value) {
        return emitter.shared.zero(to);
    }
    let (operand, ty) = (emitter.operand(value)?, emitter.ty(to)?);
    let op = match cast {
        CastOp::Trunc => return truncate(emitter, operand, to),
        CastOp::ZExt | CastOp::SExt if Carrier::of(emitter.module, emitter.type_of(value)) == Carrier::Bool => {
            let ones = if cast == CastOp::ZExt { 1 } else { u64::MAX };
            let [ones, zero] = [ones, 0].map(|bits| emitter.out().number(ty, bits).id);
            return Ok(emitter.emit(Op::Select, ty, &[operand.id, ones, zero]));
        }
        CastOp::ZExt => return Ok(resize(emitter, operand, ty)),
        CastOp::SExt => Op::SConvert,
        CastOp::FpToUi => Op::ConvertFToU,
        CastOp::FpToSi => Op::ConvertFToS,
        CastOp::UiToFp => Op::ConvertUToF,
        CastOp::SiToFp => Op::ConvertSToF,
        CastOp::FpTrunc | CastOp::FpExt => Op::FConvert,
        CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr | CastOp::BitCast => {
            return reinterpret(emitter, value, ty);
        }
        CastOp::AddrSpaceCast => {
            let (SpirvType::Pointer(from, pointee), SpirvType::Pointer(to, _)) =
                (emitter.out().type_of_id(operand.ty), emitter.out().type_of_id(ty))
            else {
                refuse!("an image, a sampler or an event cannot be cast")
            };
            return Ok(address_space_casts(from, to)?.fold(operand, |pointer, (op, class)| {
                let ty = emitter.out().ty(SpirvType::Pointer(class, pointee));
                emitter.emit(op, ty, &[pointer.id])
            }));
        }
        _ => refuse!("SPIR-V has no {cast}"),
    };
    Ok(emitter.emit(op, ty, &[operand.id]))
}

/// An integer cut or extended with zeros to type `ty`.
fn resize(emitter: &mut FunctionEmitter<'_, '_>, value: SpirvValue, ty: Word) -> SpirvValue {
    if value.ty == ty { value } else { emitter.emit(Op::UConvert, ty, &[value.id]) }
}

fn truncate(emitter: &mut FunctionEmitter<'_, '_>, value: SpirvValue, to: TypeId) -> Written<SpirvValue> {
    let (module, ty) = (emitter.module, emitter.ty(to)?);
    let bits = module.int_bits(module.scalar_type(to)).unwrap_or(64);
    let top_mask = u64::MAX >> (bits.wrapping_neg() % 64);
    let mask = match Carrier::of(module, to) {
        Carrier::Bool => {
            let [zero, one] = [0, 1].map(|bits| emitter.out().number(value.ty, bits).id);
            let bit = emitter.emit(Op::BitwiseAnd, value.ty, &[value.id, one]);
            return Ok(emitter.emit(Op::INotEqual, ty, &[bit.id, zero]));
        }
        Carrier::Padded => emitter.out().number(ty, top_mask),
        Carrier::TwoWords => emitter.shared.two_words(u64::MAX, top_mask),
        _ => return Ok(resize(emitter, value, ty)),
    };
    let resized = resize(emitter, value, ty);
    Ok(emitter.emit(Op::BitwiseAnd, ty, &[resized.id, mask.id]))
}

/// The same bits as type `ty`, where either side may be a pointer.
pub(super) fn reinterpret(emitter: &mut FunctionEmitter<'_, '_>, value: Value, ty: Word) -> Written<SpirvValue> {
    use SpirvType::{Float, Int, Pointer, Vector};
    let operand = emitter.operand(value)?;
    match (emitter.out().type_of_id(operand.ty), emitter.out().type_of_id(ty)) {
        _ if operand.ty == ty => Ok(operand),
        // A pointer keeps its pointee until a use needs another.
        (Pointer(..), Pointer(..)) => Ok(operand),
        (Pointer(..), Int(_)) => {
            let pointer = emitter.plain_operand(value)?;
            Ok(emitter.emit(Op::ConvertPtrToU, ty, &[pointer.id]))
        }
        (Int(_), Pointer(..)) => Ok(emitter.emit(Op::ConvertUToPtr, ty, &[operand.id])),
        (Int(_) | Float(_) | Vector(..), Int(_) | Float(_) | Vector(..)) => Ok(emitter.bitcast(operand, ty)),
        _ => refuse!("an image, a sampler or an event cannot be cast"),
    }
}
