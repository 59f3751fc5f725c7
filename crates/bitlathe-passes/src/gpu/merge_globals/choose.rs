//! Choosing the variables to merge: the writable ones, except those whose address has to stay a constant.

use alloc::vec::Vec;

use bitlathe_ir::edit::{GlobalUses, fixed_constants};
use bitlathe_ir::{Const, GlobalId, IdMap, IdSet, Linkage, Module, Type, TypeId, Value, ValueKind};

/// The variables to merge, in module order.
pub(super) fn variables(module: &Module, uses: &GlobalUses) -> Vec<GlobalId> {
    // Searching a struct's name takes as long as the name is, so it is done once for each type and not for each variable.
    let allocations: IdSet<TypeId> = module.types().filter(|&ty| is_allocation(module, ty)).collect();
    let handles = types_with_handles(module, &allocations);
    let is_handle =
        |ty| handles.contains(ty) || module.pointee(ty).is_some_and(|pointee| allocations.contains(pointee));
    let is_wanted = |&id: &GlobalId| is_plain_and_writable(module, id) && !is_handle(module.global(id).value_type());
    let mut merged: IdSet<GlobalId> = module.variables().filter(is_wanted).collect();
    if !merged.is_empty() {
        remove_pinned(module, uses, &mut merged);
    }
    module.variables().filter(|&id| merged.contains(id)).collect()
}

fn is_plain_and_writable(module: &Module, id: GlobalId) -> bool {
    let global = module.global(id);
    let is_ours_to_write = global.as_variable().is_some_and(|variable| {
        variable.initializer.is_some() && !variable.constant && !variable.externally_initialized
    }) && global.linkage != Linkage::AvailableExternally;
    let is_specially_placed = global.thread_local.is_some()
        || !global.section.is_empty()
        || global.comdat.is_some()
        || global.address_space() != 0
        || module.global_name(id).starts_with(b"llvm.");
    is_ours_to_write && !is_specially_placed
}

/// Whether this is `rs_allocation`. RenderScript's runtime binds each variable of that type by itself, so those stay.
fn is_allocation(module: &Module, ty: TypeId) -> bool {
    const NAME: &[u8] = b"struct.rs_allocation";
    matches!(module.ty(ty), Type::Named(named) if module.str(named.name).windows(NAME.len()).any(|part| part == NAME))
}

/// The types that are, or hold by value, an allocation handle or a target type.
fn types_with_handles(module: &Module, allocations: &IdSet<TypeId>) -> IdSet<TypeId> {
    let mut holders = IdMap::<TypeId, Vec<TypeId>>::default();
    for ty in module.types().filter(|&ty| !matches!(module.ty(ty), Type::Pointer { .. } | Type::Function(_))) {
        module.ty(ty).children().for_each(|member| holders[member].push(ty));
    }
    let is_handle = |&ty: &TypeId| matches!(module.ty(ty), Type::Target { .. }) || allocations.contains(ty);
    let (mut found, mut pending) = (IdSet::default(), module.types().filter(is_handle).collect::<Vec<_>>());
    while let Some(ty) = pending.pop() {
        if found.insert(ty) {
            pending.extend(&holders[ty]);
        }
    }
    found
}

/// Removes the candidates whose address is needed as a constant: by an instruction that takes only constants there, or by
/// the initializer of a global that stays. A candidate that is removed stays, so its initializer is followed too.
fn remove_pinned(module: &Module, uses: &GlobalUses, candidates: &mut IdSet<GlobalId>) {
    let staying = module.globals().filter(|&id| !candidates.contains(id));
    // No instruction can compute a constant such as `ptrauth`, so the globals in it must keep their addresses.
    let unexpandable = module.constants().filter(|&id| {
        !matches!(module.constant(id), Const::Expr(..) | Const::Aggregate(_)) && uses.users(id).next().is_some()
    });
    let mut needed: Vec<Value> = fixed_constants(module);
    needed.extend(staying.flat_map(|id| module.global(id).operands()).chain(unexpandable.map(Value::from)));
    let mut seen = IdSet::default();
    while let Some(value) = needed.pop() {
        match value.kind() {
            ValueKind::Const(id) if seen.insert(id) => needed.extend(module.constant(id).children()),
            ValueKind::Global(id) if candidates.remove(id) => needed.extend(module.global(id).initializer()),
            _ => {}
        }
    }
}
