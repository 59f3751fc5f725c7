//! The lanes of vectors, and the members of structs and arrays.

use bitlathe_ir::{TypeId, Value, WordsId};
use smallvec::SmallVec;
use spirv::{Op, Word};

use crate::assembler::SpirvValue;
use crate::carrier::Carrier;
use crate::context::FunctionEmitter;
use crate::lanes::shuffle_mask;
use crate::refusal::{Unwritable, Written};

/// How an index picks a lane.
enum LaneChoice {
    /// The vector has one lane, and is held as that lane.
    Only,
    Fixed(Word),
    Computed(Word),
    /// A constant past the end, which makes the result poison.
    Outside,
}

fn choose_lane(emitter: &mut FunctionEmitter<'_, '_>, vector: Value, index: Value) -> Written<LaneChoice> {
    let ty = emitter.type_of(vector);
    let lanes = emitter.module.vector_len(ty).map_or(0, |(len, _)| len);
    Ok(match emitter.module.as_int(index) {
        _ if Carrier::of(emitter.module, ty) == Carrier::OneLane => LaneChoice::Only,
        Some(lane) if lane < lanes.into() => LaneChoice::Fixed(lane as Word),
        Some(_) => LaneChoice::Outside,
        None => LaneChoice::Computed(emitter.operand(index)?.id),
    })
}

pub(super) fn extract_element(
    emitter: &mut FunctionEmitter<'_, '_>,
    vector: Value,
    index: Value,
) -> Written<SpirvValue> {
    let (whole, lane_type) = (emitter.operand(vector)?, emitter.module.scalar_type(emitter.type_of(vector)));
    let ty = emitter.ty(lane_type)?;
    Ok(match choose_lane(emitter, vector, index)? {
        LaneChoice::Only => whole,
        LaneChoice::Fixed(lane) => emitter.emit(Op::CompositeExtract, ty, &[whole.id, lane]),
        LaneChoice::Computed(index) => emitter.emit(Op::VectorExtractDynamic, ty, &[whole.id, index]),
        LaneChoice::Outside => emitter.shared.undefined(lane_type)?,
    })
}

pub(super) fn insert_element(
    emitter: &mut FunctionEmitter<'_, '_>,
    vector: Value,
    lane: Value,
    index: Value,
) -> Written<SpirvValue> {
    let (whole, new) = (emitter.operand(vector)?, emitter.plain_operand(lane)?);
    Ok(match choose_lane(emitter, vector, index)? {
        LaneChoice::Only => new,
        LaneChoice::Fixed(lane) => emitter.emit(Op::CompositeInsert, whole.ty, &[new.id, whole.id, lane]),
        LaneChoice::Computed(index) => emitter.emit(Op::VectorInsertDynamic, whole.ty, &[whole.id, new.id, index]),
        LaneChoice::Outside => whole,
    })
}

pub(super) fn shuffle(
    emitter: &mut FunctionEmitter<'_, '_>,
    left: Value,
    right: Value,
    mask: Value,
    ty: TypeId,
) -> Written<SpirvValue> {
    /// Stands for a lane whose value is undefined.
    const ANY_LANE: Word = Word::MAX;
    let ty = emitter.ty(ty)?;
    let mut operands = SmallVec::<[Word; 18]>::from_slice(&[emitter.operand(left)?.id, emitter.operand(right)?.id]);
    operands.extend(shuffle_mask(emitter.module, mask)?.into_iter().map(|lane| lane.unwrap_or(ANY_LANE)));
    Ok(emitter.emit(Op::VectorShuffle, ty, &operands))
}

/// `operands` followed by the indices of `path`.
fn with_path(emitter: &FunctionEmitter<'_, '_>, operands: &[Word], path: WordsId) -> Written<SmallVec<[Word; 8]>> {
    let too_large = |_| Unwritable::new("the index of a member does not fit in 32 bits");
    let indices = emitter.module.words(path).iter().map(|&index| Word::try_from(index).map_err(too_large));
    operands.iter().copied().map(Ok).chain(indices).collect()
}

pub(super) fn extract_value(
    emitter: &mut FunctionEmitter<'_, '_>,
    aggregate: Value,
    path: WordsId,
    ty: TypeId,
) -> Written<SpirvValue> {
    let (whole, ty) = (emitter.operand(aggregate)?, emitter.ty(ty)?);
    let operands = with_path(emitter, &[whole.id], path)?;
    Ok(emitter.emit(Op::CompositeExtract, ty, &operands))
}

pub(super) fn insert_value(
    emitter: &mut FunctionEmitter<'_, '_>,
    aggregate: Value,
    member: Value,
    path: WordsId,
) -> Written<SpirvValue> {
    let (whole, member) = (emitter.operand(aggregate)?, emitter.plain_operand(member)?);
    let operands = with_path(emitter, &[member.id, whole.id], path)?;
    Ok(emitter.emit(Op::CompositeInsert, whole.ty, &operands))
}
