//! The operations that depend on how a value's bits are arranged: `bitcast`, `load` and `store`.
//!
//! A carrier arranges them differently from the type that it holds. So these take the value apart with shifts. The lanes
//! of a vector lie end to end, the first in the lowest bits.

use alloc::vec::Vec;

use bitlathe_ir::edit::Builder;
use bitlathe_ir::{Access, Align, BinOp, CastOp, Flags, Op, Type, TypeId, Value};

use super::vectors::lane_count;
use super::words::IntegerSteps;
use crate::refusal::{Written, refuse};

/// The number of lanes of a number or a vector, and the width of each.
fn shape(build: &Builder<'_, '_>, ty: TypeId) -> Written<(u32, u32)> {
    let (module, lane) = (build.module(), build.module().scalar_type(ty));
    match module.int_or_byte_bits(lane).or_else(|| module.float_kind(lane).map(|kind| kind.bits())) {
        Some(bits @ 129..) => refuse!("i{bits} is wider than 128 bits"),
        Some(bits) if module.int_bits(lane).is_some() || matches!(bits, 8 | 16 | 32 | 64) => {
            Ok((lane_count(build, ty)?, bits))
        }
        Some(bits) => refuse!("SPIR-V has no floats or bytes of {bits} bits"),
        None => match module.address_space(lane).zip(module.data_layout().ok()) {
            Some((space, layout)) => Ok((lane_count(build, ty)?, layout.pointer_bits(space))),
            None => refuse!("SPIR-V has no vectors of images, samplers or events"),
        },
    }
}

/// The bits of `value` as type `ty`. If that has more bits, the rest are zero.
pub(super) fn bit_cast(build: &mut Builder<'_, '_>, value: Value, ty: TypeId) -> Written<Value> {
    let ((lanes, from_bits), (_, to_bits)) = (shape(build, build.type_of(value))?, shape(build, ty)?);
    let (from_integer, to_integer) = (build.ints_like(TypeId::I8, from_bits), build.ints_like(TypeId::I8, to_bits));
    let lane_type = build.module().scalar_type(ty);
    let mut sources = Vec::new();
    for lane in 0..lanes {
        let lane = build.lane(value, lane);
        sources.push(build.cast(CastOp::BitCast, lane, from_integer));
    }
    Ok(build.gather(ty, |build, lane| {
        let (start, mut bits) = (lane * to_bits, None);
        for overlapping in start / from_bits..lanes.min((start + to_bits).div_ceil(from_bits)) {
            let (source_start, source) = (overlapping * from_bits, sources[overlapping as usize]);
            let part = build.with_number(BinOp::LShr, source, start.saturating_sub(source_start).into());
            let part = build.zext_or_trunc(part, to_integer);
            let part = build.with_number(BinOp::Shl, part, source_start.saturating_sub(start).into());
            bits = Some(bits.map_or(part, |earlier| build.binary(BinOp::Or, earlier, part)));
        }
        let bits = bits.unwrap_or_else(|| build.int(to_integer, 0));
        build.cast(CastOp::BitCast, bits, lane_type)
    }))
}

/// The vector of bytes that covers `bits` bits.
fn byte_vector(build: &mut Builder<'_, '_>, bits: u32) -> TypeId {
    build.module_mut().intern_type(Type::Vector { len: bits.div_ceil(8), element: TypeId::I8, scalable: false })
}

/// The offset and the size of each access that covers `bytes` bytes, using sizes that SPIR-V has.
fn pieces(bytes: u32) -> impl Iterator<Item = (u32, u32)> {
    let size_at = move |offset: u32| (offset < bytes).then(|| (offset, 1 << (bytes - offset).min(8).ilog2()));
    core::iter::successors(size_at(0), move |&(offset, size)| size_at(offset + size))
}

/// The address of a `ty` that lies `offset` bytes after `pointer`, with the access that is valid there.
fn place(build: &mut Builder<'_, '_>, mut access: Access, pointer: Value, offset: u32, ty: TypeId) -> (Value, Access) {
    let space = build.module().address_space(build.type_of(pointer)).unwrap_or(0);
    let [bytes, typed] = [TypeId::I8, ty].map(|pointee| build.module_mut().pointer_type(pointee, space));
    let (mut address, mut align) = (pointer, access.align.unwrap_or(Align::ONE));
    if let Some(of_offset) = Align::from_log2(offset.trailing_zeros()).filter(|_| offset > 0) {
        let (base, offset) = (build.pointer_cast(pointer, bytes), build.int(TypeId::I32, offset.into()));
        address = build.gep_with_flags(TypeId::I8, Flags::INBOUNDS, base, &[offset]);
        align = align.min(of_offset);
    }
    access.align = Some(align);
    (build.pointer_cast(address, typed), access)
}

/// Loads a number or a vector, touching only its own bytes.
pub(super) fn load(build: &mut Builder<'_, '_>, access: Access, pointer: Value, ty: TypeId) -> Written<Value> {
    let (lanes, bits) = shape(build, ty)?;
    let load_at = |build: &mut Builder<'_, '_>, offset, ty| {
        let (address, access) = place(build, access, pointer, offset, ty);
        Value::from(build.insert(Op::Load(access), ty, &[address]))
    };
    let lane_type = build.module().scalar_type(ty);
    if lane_type != ty && bits % 8 == 0 {
        return Ok(build.gather(ty, |build, lane| load_at(build, lane * bits / 8, lane_type)));
    }
    if lanes * bits > 128 {
        let bytes = byte_vector(build, lanes * bits);
        return load(build, access, pointer, bytes).and_then(|bytes| bit_cast(build, bytes, ty));
    }
    let integer = build.ints_like(TypeId::I8, lanes * bits);
    let mut value = None;
    for (offset, size) in pieces((lanes * bits).div_ceil(8)) {
        let piece_type = build.ints_like(TypeId::I8, 8 * size);
        let piece = load_at(build, offset, piece_type);
        let piece = build.zext_or_trunc(piece, integer);
        let piece = build.with_number(BinOp::Shl, piece, (8 * offset).into());
        value = Some(value.map_or(piece, |earlier| build.binary(BinOp::Or, earlier, piece)));
    }
    let value = value.unwrap_or_else(|| build.int(integer, 0));
    Ok(build.cast(CastOp::BitCast, value, ty))
}

/// Stores a number or a vector, touching only its own bytes.
pub(super) fn store(build: &mut Builder<'_, '_>, access: Access, value: Value, pointer: Value) -> Written<()> {
    let ty = build.type_of(value);
    let (lanes, bits) = shape(build, ty)?;
    let store_at = |build: &mut Builder<'_, '_>, offset, value| {
        let (address, access) = place(build, access, pointer, offset, build.type_of(value));
        build.insert(Op::Store(access), TypeId::VOID, &[value, address]);
    };
    if build.module().vector_len(ty).is_some() && bits % 8 == 0 {
        for lane in 0..lanes {
            let value = build.lane(value, lane);
            store_at(build, lane * bits / 8, value);
        }
        return Ok(());
    }
    if lanes * bits > 128 {
        let bytes = byte_vector(build, lanes * bits);
        return bit_cast(build, value, bytes).and_then(|bytes| store(build, access, bytes, pointer));
    }
    let integer = build.ints_like(TypeId::I8, lanes * bits);
    let value = build.cast(CastOp::BitCast, value, integer);
    for (offset, size) in pieces((lanes * bits).div_ceil(8)) {
        let piece = build.with_number(BinOp::LShr, value, (8 * offset).into());
        let piece = build.with_bits(piece, 8 * size, false);
        store_at(build, offset, piece);
    }
    Ok(())
}
