//! `vload`, `vstore` and `shuffle`, in all their forms.

use bitlathe_ir::Value;
use smallvec::{SmallVec, smallvec};
use spirv::{FPRoundingMode, Op, OpenclStd100Op as Std, Word};

use crate::assembler::{SpirvType, SpirvValue};
use crate::builtins::call::BuiltinCall;
use crate::refusal::Written;

/// A function that moves the lanes of a vector.
#[derive(Clone, Copy, Debug)]
pub(crate) enum VectorFunction {
    /// A load of as many lanes as the result has.
    Load(InMemory),
    /// The same, with the number of lanes as one more argument.
    LoadCounted(InMemory),
    Store(InMemory, Option<FPRoundingMode>),
    /// A store with the rounding mode as one more argument.
    StoreRounded(InMemory),
    Shuffle,
    Shuffle2,
    /// `__spirv_VectorExtractDynamic`
    Extract,
    /// `__spirv_VectorInsertDynamic`
    Insert,
}

/// How the lanes are kept in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InMemory {
    /// As they are in the vector.
    Lanes,
    Halves,
    /// As halves, aligned as a vector of halves is. Three lanes then take the room of four.
    AlignedHalves,
}

impl VectorFunction {
    pub(super) fn emit(self, call: &mut BuiltinCall<'_, '_, '_>) -> Written<SpirvValue> {
        match self {
            Self::Load(form) => {
                let [offset, pointer] = call.arguments()?;
                load(call, form, offset, pointer)
            }
            Self::LoadCounted(form) => {
                let [offset, pointer, lanes] = call.arguments()?;
                call.ensure(call.literal(lanes, "number of lanes")? == call.lanes(call.result))?;
                load(call, form, offset, pointer)
            }
            Self::Store(form, rounding) => {
                let args = call.arguments()?;
                store(call, form, args, rounding)
            }
            Self::StoreRounded(form) => {
                let [data, offset, pointer, mode] = call.arguments()?;
                let mode = FPRoundingMode::from_u32(call.literal(mode, "rounding mode")?);
                call.ensure(mode.is_some())?;
                store(call, form, [data, offset, pointer], mode)
            }
            Self::Shuffle => {
                let [source, mask] = call.arguments()?;
                shuffle(call, Std::shuffle, &[source], mask)
            }
            Self::Shuffle2 => {
                let [first, second, mask] = call.arguments()?;
                shuffle(call, Std::shuffle2, &[first, second], mask)
            }
            Self::Extract => {
                let [vector, index] = call.arguments()?;
                let (vector, index) = (call.value(vector)?, call.size(index)?);
                call.ensure(call.lanes(vector.ty) > 1)?;
                Ok(call.code.emit(Op::VectorExtractDynamic, call.lane_id(vector.ty), &[vector.id, index.id]))
            }
            Self::Insert => {
                let [vector, lane, index] = call.arguments()?;
                let (vector, index) = (call.value(vector)?, call.size(index)?);
                call.ensure(call.lanes(vector.ty) > 1)?;
                let lane = call.typed(lane, call.lane_id(vector.ty))?;
                Ok(call.code.emit(Op::VectorInsertDynamic, vector.ty, &[vector.id, lane.id, index.id]))
            }
        }
    }
}

fn load(call: &mut BuiltinCall<'_, '_, '_>, form: InMemory, offset: Value, pointer: Value) -> Written<SpirvValue> {
    let (ty, lanes) = (call.result, call.lanes(call.result));
    let (op, element) = match (form, call.lane(ty), lanes) {
        (InMemory::Lanes, lane @ (SpirvType::Int(_) | SpirvType::Float(_)), 2..) => (Std::vloadn, lane),
        (InMemory::Halves | InMemory::AlignedHalves, SpirvType::Float(32), 1) => (Std::vload_half, HALF),
        (InMemory::Halves, SpirvType::Float(32), _) => (Std::vload_halfn, HALF),
        (InMemory::AlignedHalves, SpirvType::Float(32), _) => (Std::vloada_halfn, HALF),
        _ => return Err(call.mismatch()),
    };
    let element = call.code.out().ty(element);
    let operands = [call.size(offset)?.id, call.code.pointer_to(pointer, element)?.id, lanes];
    Ok(call.code.emit_opencl(op, ty, if lanes == 1 { &operands[..2] } else { &operands }))
}

const HALF: SpirvType = SpirvType::Float(16);

fn store(
    call: &mut BuiltinCall<'_, '_, '_>,
    form: InMemory,
    [data, offset, pointer]: [Value; 3],
    rounding: Option<FPRoundingMode>,
) -> Written<SpirvValue> {
    let data = call.value(data)?;
    let choose = |plain, rounded| (if rounding.is_some() { rounded } else { plain }, HALF);
    let (op, element) = match (form, call.lane(data.ty), call.lanes(data.ty)) {
        (InMemory::Lanes, lane @ (SpirvType::Int(_) | SpirvType::Float(_)), 2..) if rounding.is_none() => {
            (Std::vstoren, lane)
        }
        (InMemory::Halves | InMemory::AlignedHalves, SpirvType::Float(32 | 64), 1) => {
            choose(Std::vstore_half, Std::vstore_half_r)
        }
        (InMemory::Halves, SpirvType::Float(32 | 64), _) => choose(Std::vstore_halfn, Std::vstore_halfn_r),
        (InMemory::AlignedHalves, SpirvType::Float(32 | 64), _) => choose(Std::vstorea_halfn, Std::vstorea_halfn_r),
        _ => return Err(call.mismatch()),
    };
    let (element, void) = (call.code.out().ty(element), call.code.out().ty(SpirvType::Void));
    let mut operands: SmallVec<[Word; 4]> =
        smallvec![data.id, call.size(offset)?.id, call.writable(pointer, element)?.id];
    operands.extend(rounding.map(|mode| mode as Word));
    Ok(call.code.emit_opencl(op, void, &operands))
}

fn shuffle(call: &mut BuiltinCall<'_, '_, '_>, op: Std, sources: &[Value], mask: Value) -> Written<SpirvValue> {
    let (ty, source) = (call.result, call.code.ty(call.code.type_of(sources[0]))?);
    call.ensure([ty, source].iter().all(|&ty| matches!(call.lanes(ty), 2 | 4 | 8 | 16)))?;
    call.ensure(call.lane_id(source) == call.lane_id(ty))?;
    let mask_type = call.vector_type(SpirvType::Int(call.lane_bits(ty)?), call.lanes(ty));
    let mut operands = SmallVec::<[Word; 3]>::new();
    for &arg in sources {
        operands.push(call.typed(arg, source)?.id);
    }
    operands.push(call.typed(mask, mask_type)?.id);
    Ok(call.code.emit_opencl(op, ty, &operands))
}
