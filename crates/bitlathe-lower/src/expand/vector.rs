//! Reductions, and the intrinsics that move, number or search the lanes of vectors.

use bitlathe_ir::{BinOp, CastOp, IntPredicate, Intrinsic, TypeId, Value};
use smallvec::SmallVec;

use super::emitter::Emitter;
use super::float;

pub(super) fn expand(emit: &mut Emitter<'_, '_>, intrinsic: Intrinsic, args: &[Value]) -> Option<Value> {
    // Most of these had `experimental.` in their names at first, with the same meaning.
    let name = intrinsic.name().trim_start_matches("experimental.");
    if let Some(operation) = name.strip_prefix("vector.reduce.") {
        // Before release 9, fast-math flags could make the start value meaningless.
        let first_forms = [Intrinsic::EXPERIMENTAL_VECTOR_REDUCE_FADD, Intrinsic::EXPERIMENTAL_VECTOR_REDUCE_FMUL];
        if first_forms.contains(&intrinsic) && !emit.flags.is_empty() {
            return None;
        }
        return reduce(emit, operation.trim_start_matches("v2."), args);
    }
    move_lanes(emit, name.trim_start_matches("vector."), args).or_else(|| use_mask(emit, name, args))
}

/// Combines the lanes in order, after the start value if there is one.
fn reduce(emit: &mut Emitter<'_, '_>, operation: &str, args: &[Value]) -> Option<Value> {
    let (&vector, start) = args.split_last()?;
    let (mut so_far, flags) = (start.first().copied(), emit.flags);
    for lane in 0..emit.lane_count(emit.type_of(vector))? {
        let right = emit.lane(vector, lane);
        let Some(left) = so_far.replace(right) else { continue };
        so_far = Some(match operation {
            "smax" => emit.pick(IntPredicate::Sgt, left, right),
            "smin" => emit.pick(IntPredicate::Slt, left, right),
            "umax" => emit.pick(IntPredicate::Ugt, left, right),
            "umin" => emit.pick(IntPredicate::Ult, left, right),
            "fmax" => float::extreme(emit, Intrinsic::MAXNUM, left, right)?,
            "fmin" => float::extreme(emit, Intrinsic::MINNUM, left, right)?,
            "fmaximum" => float::extreme(emit, Intrinsic::MAXIMUM, left, right)?,
            "fminimum" => float::extreme(emit, Intrinsic::MINIMUM, left, right)?,
            _ => emit.build().binary_with_flags(BinOp::from_keyword(operation)?, flags, left, right),
        });
    }
    so_far
}

/// A vector of the lanes that `indices` picks from two vectors of one type, laid end to end.
fn shuffle(emit: &mut Emitter<'_, '_>, [left, right]: [Value; 2], indices: impl Iterator<Item = u64>) -> Value {
    let mask = emit.int_vector(TypeId::I32, indices);
    emit.build().shuffle_vector(left, right, mask)
}

fn move_lanes(emit: &mut Emitter<'_, '_>, name: &str, args: &[Value]) -> Option<Value> {
    let first = *args.first()?;
    let len = u64::from(emit.lane_count(emit.type_of(first))?);
    let count_of = |emit: &Emitter<'_, '_>, ty| emit.lane_count(ty).map(u64::from);
    Some(match (name.trim_end_matches(|letter: char| letter.is_ascii_digit()), args) {
        ("reverse", _) => shuffle(emit, [first; 2], (0..len).rev()),
        ("splice" | "splice.left" | "splice.right", &[left, right, offset]) => {
            let offset = emit.module().as_signed_int(offset).filter(|offset| offset.unsigned_abs() <= len)?;
            let from_end = offset < 0 || name == "splice.right";
            let start = if from_end { len - offset.unsigned_abs() } else { offset.unsigned_abs() };
            shuffle(emit, [left, right], start..start + len)
        }
        ("extract", &[_, start]) => {
            let start = emit.module().as_int(start).filter(|&start| start < len)?;
            shuffle(emit, [first; 2], start..start + count_of(emit, emit.ty)?)
        }
        ("insert", &[_, part, start]) => {
            let start = emit.module().as_int(start).filter(|&start| start < len)?;
            let part_len = count_of(emit, emit.type_of(part))?;
            let widened = shuffle(emit, [part; 2], (0..len).map(|lane| lane.min(part_len - 1)));
            let source = |lane| if (start..start + part_len).contains(&lane) { len + lane - start } else { lane };
            shuffle(emit, [first, widened], (0..len).map(source))
        }
        ("interleave", &[left, right]) => shuffle(emit, [left, right], (0..len).flat_map(|lane| [lane, len + lane])),
        ("interleave", parts) => {
            let empty = emit.undef(emit.ty);
            (0..emit.lane_count(emit.ty)?).fold(empty, |vector, lane| {
                let element = emit.lane(parts[lane as usize % parts.len()], lane / parts.len() as u32);
                emit.with_lane(vector, lane, element)
            })
        }
        ("deinterleave", _) => {
            let count = emit.module().struct_fields(emit.ty)?.len();
            let part = |start| shuffle(emit, [first; 2], (start..len).step_by(count));
            let parts: SmallVec<[Value; 8]> = (0..count as u64).map(part).collect();
            emit.members(&parts)
        }
        ("partial.reduce.add" | "partial.reduce.fadd", &[_, terms]) => {
            let (op, flags) = (if name.ends_with("fadd") { BinOp::FAdd } else { BinOp::Add }, emit.flags);
            (0..count_of(emit, emit.type_of(terms))?.checked_div(len)?).fold(first, |sums, part| {
                let part = shuffle(emit, [terms; 2], part * len..(part + 1) * len);
                emit.build().binary_with_flags(op, flags, sums, part)
            })
        }
        _ => return None,
    })
}

/// The intrinsics that make a mask or go by one, and touch no memory.
fn use_mask(emit: &mut Emitter<'_, '_>, name: &str, args: &[Value]) -> Option<Value> {
    let ty = emit.ty;
    Some(match (name, args) {
        ("stepvector", []) => emit.int_vector(emit.module().scalar_type(ty), 0..emit.lane_count(ty)?.into()),
        ("get.active.lane.mask", &[base, end]) => {
            // The sum of the base and a lane's number must not wrap, so compare the number with what remains.
            let (lanes, bits) = (emit.lane_count(ty)?, emit.width(base)?.max(32));
            let start = emit.pick(IntPredicate::Ult, base, end);
            let remaining = emit.sub(end, start);
            let remaining = emit.resize(remaining, bits, false);
            let numbers = emit.int_vector(emit.type_of(remaining), 0..lanes.into());
            let first = emit.with_lane(numbers, 0, remaining);
            let everywhere = shuffle(emit, [first; 2], (0..lanes).map(|_| 0));
            emit.icmp(IntPredicate::Ult, numbers, everywhere)
        }
        ("cttz.elts", &[vector, _]) => {
            let lanes = emit.lane_count(emit.type_of(vector))?;
            let (is_set, none) = (emit.compare_with_zero(IntPredicate::Ne, vector), emit.int(ty, lanes.into()));
            (0..lanes).rev().fold(none, |so_far, lane| {
                let (is_set, number) = (emit.lane(is_set, lane), emit.int(ty, lane.into()));
                emit.select(is_set, number, so_far)
            })
        }
        ("vector.extract.last.active", &[vector, mask, fallback]) => {
            (0..emit.lane_count(emit.type_of(vector))?).fold(fallback, |so_far, lane| {
                let (is_active, element) = (emit.lane(mask, lane), emit.lane(vector, lane));
                emit.select(is_active, element, so_far)
            })
        }
        ("vector.compress", &[vector, mask, mut packed]) => {
            let mut position = emit.zero(TypeId::I32);
            for lane in 0..emit.lane_count(ty)? {
                let (is_active, element) = (emit.lane(mask, lane), emit.lane(vector, lane));
                let old = emit.build().extract_element(packed, position);
                let new = emit.select(is_active, element, old);
                packed = emit.build().insert_element(packed, new, position);
                let step = emit.cast(CastOp::ZExt, is_active, TypeId::I32);
                position = emit.add(position, step);
            }
            packed
        }
        ("masked.sdiv" | "masked.udiv" | "masked.srem" | "masked.urem", &[dividend, divisor, mask]) => {
            let (op, one) = (BinOp::from_keyword(name.trim_start_matches("masked."))?, emit.int(ty, 1));
            let safe = emit.select(mask, divisor, one);
            emit.build().binary(op, dividend, safe)
        }
        _ => return None,
    })
}
