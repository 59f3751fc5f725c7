//! Copying a whole module with typed pointers into one with opaque pointers.

use alloc::vec::Vec;

use bitlathe_ir::remap::{Copier, Memo, Policy};
use bitlathe_ir::{Global, GlobalId, IdMap, Mapper, Module, Pointers, StrId, TypeId, Value};

struct Twins(IdMap<GlobalId, Option<GlobalId>>);

impl Policy for Twins {
    fn global(copier: &mut Copier<'_, Self>, global: GlobalId) -> Option<Value> {
        copier.policy.0[global].map(Value::from)
    }
}

/// The copy, which takes the bodies out of `typed`.
pub(crate) fn copy(typed: &mut Module) -> Module {
    let mut opaque = Module::new(typed.dialect().with_pointers(Pointers::Opaque));
    *opaque.header_mut() = typed.header().clone();
    let (mut twins, mut globals) = (IdMap::default(), Vec::new());
    for id in typed.globals().collect::<Vec<_>>() {
        // Only the type of its address matters until it is set, and that is now just the address space.
        let space = typed.global(id).address_space();
        let twin = opaque.add_global(Global::variable(StrId::EMPTY, TypeId::I8).in_address_space(space));
        twins[id] = Some(twin);
        globals.push((*typed.global(id), typed.take_body(id), twin));
    }

    let mut memo = Memo::default();
    let mut copier = Copier::new(typed, &mut opaque, &mut memo, Twins(twins));
    for kind in typed.attachment_kinds() {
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
    for (name, nodes) in typed.named_metadata() {
        let (name, nodes) = (copier.string(name), nodes.iter().filter_map(|&node| copier.meta(node)).collect());
        *copier.to.named_metadata_mut(name) = nodes;
    }
    opaque
}
