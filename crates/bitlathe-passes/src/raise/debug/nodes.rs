//! Changes to single metadata nodes.

use alloc::vec::Vec;

use bitlathe_ir::{Field, Meta, MetaId, Module, Node, NodeKind, Shape};

use crate::raise::state::Raising;

/// Renames the hints `llvm.vectorizer.*` on loops to `llvm.loop.*`.
pub(in crate::raise) fn rename_loop_hint(_: &mut Raising, module: &mut Module, id: MetaId) {
    let Some(node) = module.node(id).filter(|node| node.kind() == NodeKind::Tuple) else { return };
    let Some(old) = node.operand(0) else { return };
    let name: Vec<u8> = match module.meta_str(old).and_then(|name| name.strip_prefix(b"llvm.vectorizer.")) {
        Some(b"unroll") => b"llvm.loop.interleave.count".into(),
        Some(hint) => [b"llvm.loop.vectorize.", hint].concat(),
        None => return,
    };
    let (mut node, new) = (node.to_buf(), module.add_meta_str(name));
    node.map_references(|operand| Some(if operand == old { new } else { operand }));
    module.set_meta(id, node.as_meta());
}

/// Gives a subprogram that has no type a `DISubroutineType` that says nothing.
///
/// LLVM 23 strips all debug info from a module with such a subprogram, which after a link includes the other inputs'.
pub(in crate::raise) fn give_subprogram_a_type(_: &mut Raising, module: &mut Module, id: MetaId) {
    /// The record of a `DISubroutineType` with no flags, no list of types and no calling convention.
    const UNKNOWN_TYPE: [u64; 4] = [2, 0, 0, 0];
    let lacks_type = |node: &Node<'_>| node.kind() == NodeKind::Subprogram && node.reference(Field::Type).is_none();
    if module.node(id).filter(lacks_type).is_some() {
        let unknown = module.add_meta(Meta::Node(Node::new(Shape::SUBROUTINE_TYPE, false, &UNKNOWN_TYPE)));
        module.set_node_reference(id, Field::Type, Some(unknown));
    }
}

/// The compile units of a module.
pub(super) fn units(module: &Module) -> &[MetaId] {
    module.find_named_metadata("llvm.dbg.cu").unwrap_or_default()
}

/// The elements of the list that `owner` has in `field`.
pub(super) fn listed(module: &Module, owner: MetaId, field: Field) -> Vec<Option<MetaId>> {
    let list = module.node(owner).and_then(|owner| module.node(owner.reference(field)?));
    list.map_or_else(Vec::new, |list| list.operands().collect())
}

/// Each list that a unit has in `field`, with the units that share it. A long list is then read only once.
pub(super) fn unit_lists(module: &Module, field: Field) -> Vec<Vec<MetaId>> {
    let mut groups = indexmap::IndexMap::<MetaId, Vec<MetaId>, hashbrown::DefaultHashBuilder>::default();
    for &unit in units(module) {
        if let Some(list) = module.node(unit).and_then(|node| node.reference(field)) {
            groups.entry(list).or_default().push(unit);
        }
    }
    groups.into_values().collect()
}
