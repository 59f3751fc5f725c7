//! Loads from the initializers of constant variables.

use super::address::Layouts;
use super::aggregate::{lanes_of, pack, unpack};
use super::integer::Integer;
use crate::{Const, Linkage, Module, Type, TypeId, Value};

/// Folds a load of type `ty` from a constant pointer.
///
/// With `semantic_interposition`, the loader may replace any variable that is not `dso_local`.
pub(super) fn fold_load(
    module: &mut Module,
    layouts: &mut Layouts,
    semantic_interposition: bool,
    ty: TypeId,
    pointer: Value,
) -> Option<Value> {
    let address = layouts.resolve(module, pointer)?;
    let global = *module.global(address.global);
    let variable = global.as_variable().filter(|variable| variable.constant && !variable.externally_initialized)?;
    let may_be_replaced = global.is_interposable(semantic_interposition) || global.linkage == Linkage::Appending;
    let initializer = variable.initializer.filter(|_| !may_be_replaced)?;

    let (offset, size) = (u64::try_from(address.offset).ok()?, layouts.of(module, ty)?.store_size);
    if offset.checked_add(size)? > layouts.of(module, module.type_of(initializer))?.store_size {
        return None;
    }
    read_whole(module, layouts, initializer, offset, ty)
        .or_else(|| read_bytes(module, layouts, initializer, offset, ty))
}

/// The element of an aggregate constant that holds byte `offset`, and the offset of that byte within the element.
fn element_at(module: &mut Module, layouts: &mut Layouts, aggregate: Value, offset: u64) -> Option<(Value, u64)> {
    let ty = module.type_of(aggregate);
    let (index, start) = if module.struct_fields(ty).is_some() {
        let starts = layouts.types.offsets(module, ty)?;
        let index = starts.partition_point(|&start| start <= offset).checked_sub(1)?;
        (index, starts[index])
    } else {
        let stride = layouts.types.stride(module, ty)?;
        (usize::try_from(offset.checked_div(stride)?).ok()?, offset - offset % stride)
    };
    Some((module.const_element(aggregate, index)?, offset - start))
}

/// The outermost wanted part of `initializer` that holds byte `offset`, and the offset of that byte within the part.
///
/// The search does not enter a zero or an undefined aggregate, whose type can nest without limit.
fn find_element(
    module: &mut Module,
    layouts: &mut Layouts,
    initializer: Value,
    offset: u64,
    is_wanted: impl Fn(&Module, Value, u64) -> bool,
) -> Option<(Value, u64)> {
    let (mut constant, mut offset) = (initializer, offset);
    while !is_wanted(module, constant, offset) {
        if let Const::Zero | Const::Undef | Const::Poison = module.as_constant(constant)? {
            return None;
        }
        (constant, offset) = element_at(module, layouts, constant, offset)?;
    }
    Some((constant, offset))
}

/// Reads a value that lies in the initializer as one element of type `ty`, or within a run of zeros.
fn read_whole(
    module: &mut Module,
    layouts: &mut Layouts,
    initializer: Value,
    offset: u64,
    ty: TypeId,
) -> Option<Value> {
    // Typed pointers into one address space differ only by a `bitcast`.
    let suits = |module: &Module, found| {
        found == ty || module.address_space(found).is_some_and(|space| module.address_space(ty) == Some(space))
    };
    let is_wanted = |module: &Module, constant, offset| {
        module.is_zero(constant) || (offset == 0 && suits(module, module.type_of(constant)))
    };
    let (constant, offset) = find_element(module, layouts, initializer, offset, is_wanted)?;
    let found = module.type_of(constant);
    if module.is_zero(constant) {
        let fits = offset + layouts.of(module, ty)?.store_size <= layouts.of(module, found)?.store_size;
        let has_zero = !matches!(module.ty(ty), Type::Target { .. } | Type::X86Mmx | Type::X86Amx);
        return (fits && has_zero).then(|| module.zero(ty));
    }
    Some(if found == ty { constant } else { module.const_pointer_cast(constant, ty) })
}

/// Reads a number or a vector of numbers from the bytes of the numbers that it overlaps. Padding has no known value.
fn read_bytes(
    module: &mut Module,
    layouts: &mut Layouts,
    initializer: Value,
    offset: u64,
    ty: TypeId,
) -> Option<Value> {
    let big_endian = layouts.data_layout().is_big_endian();
    let (element, len) = lanes_of(module, ty)?;
    let wanted = module.number_bits(element).filter(|bits| bits % 8 == 0)? * len as u32;
    let is_leaf = |module: &Module, constant, _| {
        module.is_zero(constant) || module.number_bits(module.type_of(constant)).is_some()
    };
    let mut read = Integer::wrapping(0, 0);
    while read.bits() < wanted {
        let (leaf, skipped) = find_element(module, layouts, initializer, offset + u64::from(read.bits() / 8), is_leaf)?;
        let leaf_bits = Some(layouts.of(module, module.type_of(leaf))?.bits).filter(|bits| bits % 8 == 0)?;
        let left = leaf_bits.checked_sub(skipped.checked_mul(8)?).filter(|&left| left > 0)?;
        let taken = left.min((wanted - read.bits()).into()) as u32;
        let part = if module.is_zero(leaf) {
            Integer::wrapping(taken, 0)
        } else {
            let start = if big_endian { left - u64::from(taken) } else { leaf_bits - left };
            pack(module, leaf, big_endian)?.slice(start as u32, taken)
        };
        read = if big_endian { read.concatenate(&part) } else { part.concatenate(&read) };
    }
    unpack(module, &read, ty, big_endian)
}
