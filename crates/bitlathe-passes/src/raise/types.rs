//! Types that a release has removed or widened: typed pointers, `x86_mmx`, and the entries of constructor lists.
//!
//! A type cannot change in place, so a module that has a removed one is copied. The copier converts the types.

use alloc::vec::Vec;

use bitlathe_ir::remap::{Copier, Memo, Policy};
use bitlathe_ir::{
    Dialect, Feature, Global, GlobalId, IdMap, Mapper, Module, Pointers, Release, StrId, Type, TypeId, Value,
};

use super::state::Raising;
use crate::lists;

pub(super) fn widen_constructor_lists(_: &mut Raising, module: &mut Module) {
    lists::widen_structors(module);
}

pub(super) fn any_is_removed(module: &Module, to: Release) -> bool {
    (module.dialect().pointers() == Pointers::Typed && to.has(Feature::OnlyOpaquePointers))
        || (!Type::X86Mmx.releases().contains(to) && module.find_type(Type::X86Mmx).is_some())
}

pub(super) fn replace_removed(raising: &mut Raising, module: &mut Module) {
    if module.dialect().pointers() != raising.target.pointers() || any_is_removed(module, raising.to()) {
        module.set_dialect(raising.target.with_pointers(module.dialect().pointers()));
        *module = copy(module, raising.target);
    }
}

/// For each global of the original, its counterpart in the copy.
struct Twins(IdMap<GlobalId, Option<GlobalId>>);

impl Policy for Twins {
    fn global(copier: &mut Copier<'_, Self>, global: GlobalId) -> Option<Value> {
        copier.policy.0[global].map(Value::from)
    }
}

/// Copies a module into one of `dialect`. The bodies are moved, so the original is of no more use.
fn copy(original: &mut Module, dialect: Dialect) -> Module {
    let mut copy = Module::new(dialect);
    *copy.header_mut() = original.header().clone();
    let (mut twins, mut globals) = (IdMap::default(), Vec::new());
    for id in original.globals().collect::<Vec<_>>() {
        // This is a placeholder until all globals have ids. Its address already has the right type: an opaque pointer.
        let space = original.global(id).address_space();
        let twin = copy.add_global(Global::variable(StrId::EMPTY, TypeId::I8).in_address_space(space));
        twins[id] = Some(twin);
        globals.push((*original.global(id), original.take_body(id), twin));
    }

    let mut memo = Memo::default();
    let mut copier = Copier::new(original, &mut copy, &mut memo, Twins(twins));
    for kind in original.attachment_kinds() {
        let kind = copier.string(kind);
        copier.to.declare_attachment_kind(kind);
    }
    for (global, body, twin) in globals {
        let global = global.map_refs(&mut copier);
        copier.to.set_global(twin, global);
        if let Some(mut body) = body {
            body.map_refs(&mut copier);
            copier.to.set_body(twin, body);
        }
    }
    for (name, nodes) in original.named_metadata() {
        let (name, nodes) = (copier.string(name), nodes.iter().filter_map(|&node| copier.meta(node)).collect());
        *copier.to.named_metadata_mut(name) = nodes;
    }
    copy
}
