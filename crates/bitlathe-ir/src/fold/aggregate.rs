//! Taking constant vectors, arrays and structs apart, and putting them together.

use alloc::vec::Vec;

use smallvec::SmallVec;

use super::integer::{Integer, MAX_BITS};
use crate::{Const, FloatKind, Module, Op, TypeId, Value};

/// The most elements that a result may have. Each `insertvalue` of a chain makes a copy of them all.
pub(super) const MAX_ELEMENTS: usize = 1024;

/// The element type and length of a vector type that can be folded, or any other type and 1.
pub(super) fn lanes_of(module: &Module, ty: TypeId) -> Option<(TypeId, usize)> {
    let (element, (len, scalable)) = (module.scalar_type(ty), module.vector_len(ty).unwrap_or((1, false)));
    let bits = u64::from(len) * u64::from(module.number_bits(element).unwrap_or(0));
    let is_small = (1..=MAX_ELEMENTS).contains(&(len as usize)) && bits <= MAX_BITS.into();
    (is_small && !scalable).then_some((element, len as usize))
}

/// One lane of a vector constant. A scalar stands for itself in every lane.
pub(super) fn lane(module: &mut Module, value: Value, index: usize) -> Option<Value> {
    if module.vector_len(module.type_of(value)).is_some() { module.const_element(value, index) } else { Some(value) }
}

/// Applies `fold` to each lane of the operands, with the type of one lane of the result. Scalars have one lane.
pub(super) fn map_lanes(
    module: &mut Module,
    ty: TypeId,
    operands: &[Value],
    mut fold: impl FnMut(&mut Module, TypeId, &[Value]) -> Option<Value>,
) -> Option<Value> {
    if module.vector_len(ty).is_none() {
        return fold(module, ty, operands);
    }
    let (element, len) = lanes_of(module, ty)?;
    let fold_lane = |index| {
        let lanes: Option<SmallVec<[Value; 4]>> = operands.iter().map(|&value| lane(module, value, index)).collect();
        fold(module, element, &lanes?)
    };
    let results: Vec<Value> = (0..len).map(fold_lane).collect::<Option<_>>()?;
    Some(module.intern_const(ty, Const::Aggregate(&results)))
}

/// Whether a constant is a number or a vector of numbers, with nothing undefined in it.
pub(super) fn is_number(module: &Module, value: Value) -> bool {
    let is_plain = |value| {
        matches!(
            module.as_constant(value),
            Some(Const::Zero | Const::Int(_) | Const::WideInt(_) | Const::Float(_) | Const::Data(_))
        )
    };
    match module.as_constant(value) {
        Some(Const::Aggregate(lanes)) => lanes.len() <= MAX_ELEMENTS && lanes.iter().all(|&lane| is_plain(lane)),
        _ => is_plain(value),
    }
}

/// Folds the instructions that read or replace elements.
pub(super) fn fold_elements(module: &mut Module, op: Op, ty: TypeId, operands: &[Value]) -> Option<Value> {
    let position = |module: &Module, index| usize::try_from(module.as_int(index)?).ok();
    match (op, operands) {
        (Op::ExtractElement, &[vector, index]) => module.const_element(vector, position(module, index)?),
        (Op::InsertElement, &[vector, element, index]) => insert(module, vector, element, &[module.as_int(index)?]),
        (Op::ShuffleVector, &[left, right, mask]) => {
            let (_, len) = module.sequence(module.type_of(left))?;
            map_lanes(module, ty, &[mask], |module, element, index| match module.as_constant(index[0])? {
                Const::Undef | Const::Poison => Some(module.intern_const(element, Const::Undef)),
                Const::Int(index) if index < len => module.const_element(left, index as usize),
                Const::Int(index) => module.const_element(right, (index - len).try_into().ok()?),
                _ => None,
            })
        }
        (Op::ExtractValue(path), &[aggregate]) => {
            let path: SmallVec<[u64; 4]> = module.words(path).into();
            path.into_iter().try_fold(aggregate, |outer, index| module.const_element(outer, index.try_into().ok()?))
        }
        (Op::InsertValue(path), &[aggregate, member]) => {
            let path: SmallVec<[u64; 4]> = module.words(path).into();
            insert(module, aggregate, member, &path)
        }
        _ => None,
    }
}

/// A copy of `aggregate` that has `member` at `path`.
fn insert(module: &mut Module, aggregate: Value, member: Value, path: &[u64]) -> Option<Value> {
    let (mut inner, mut allowance, mut levels) = (aggregate, MAX_ELEMENTS, Vec::new());
    for &index in path {
        let (index, elements) = (usize::try_from(index).ok()?, module.const_elements(inner, allowance)?);
        let ty = module.type_of(inner);
        (inner, allowance) = (*elements.get(index)?, allowance - elements.len());
        levels.push((ty, elements, index));
    }
    if module.type_of(inner) != module.type_of(member) {
        return None;
    }
    Some(levels.into_iter().rfold(member, |inner, (ty, mut elements, index)| {
        elements[index] = inner;
        module.intern_const(ty, Const::Aggregate(&elements))
    }))
}

/// The bits of a number or a vector of numbers, as `bitcast` to one integer gives them.
pub(super) fn pack(module: &mut Module, value: Value, big_endian: bool) -> Option<Integer> {
    let (element, len) = lanes_of(module, module.type_of(value))?;
    refuse_big_endian_pair(module, element, big_endian)?;
    (0..len).try_fold(Integer::wrapping(0, 0), |earlier, index| {
        let next = lane(module, value, index).and_then(|next| Integer::bits_of(module, next))?;
        Some(if big_endian { earlier.concatenate(&next) } else { next.concatenate(&earlier) })
    })
}

/// The number or vector of numbers that has these bits. This undoes [`pack`].
pub(super) fn unpack(module: &mut Module, bits: &Integer, ty: TypeId, big_endian: bool) -> Option<Value> {
    let (element, len) = lanes_of(module, ty)?;
    refuse_big_endian_pair(module, element, big_endian)?;
    let width = module.number_bits(element).filter(|width| width * len as u32 == bits.bits())?;
    let mut positions = 0..len as u32;
    map_lanes(module, ty, &[], |module, element, _| {
        let position = if big_endian { positions.next_back() } else { positions.next() };
        bits.slice(position? * width, width).to_constant(module, element)
    })
}

/// The two doubles of a `ppc_fp128` lie in memory in one order on every target, so a big-endian one swaps its halves.
fn refuse_big_endian_pair(module: &Module, element: TypeId, big_endian: bool) -> Option<()> {
    (!big_endian || module.float_kind(element) != Some(FloatKind::PpcFp128)).then_some(())
}
