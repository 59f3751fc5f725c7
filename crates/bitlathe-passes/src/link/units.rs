//! Cutting a library's compile units down to what the linked code needs.
//!
//! A function's debug info points to its unit, and the unit lists every variable, enum and macro of its source file. If
//! those lists were followed, one function would bring the debug info of the whole library.

use alloc::vec::Vec;

use bitlathe_ir::remap::{Copier, Policy};
use bitlathe_ir::{Field, IdMap, MetaId, Node, NodeBuf, NodeKind};

/// The named metadata that lists a module's compile units.
pub(super) const UNITS: &[u8] = b"llvm.dbg.cu";

/// Empties the lists of a unit that is about to be copied. Any other node is left alone.
pub(super) fn empty_lists(node: &mut NodeBuf) {
    if node.as_node().kind() == NodeKind::CompileUnit {
        for list in [Field::Enums, Field::RetainedTypes, Field::Globals, Field::Imports, Field::Macros] {
            node.set_reference(list, None);
        }
    }
}

/// Those of the library's `units` that something linked belongs to.
///
/// The copy of each gets a list of global variables again, which holds the variables that were linked.
pub(super) fn reached_units(copier: &mut Copier<'_, impl Policy>, units: &[MetaId]) -> Vec<MetaId> {
    let from = copier.from;
    // Any number of units may share one list, so each list is filtered once.
    let (mut reached, mut linked_lists) = (Vec::new(), IdMap::<MetaId, Option<Option<MetaId>>>::default());
    for &unit in units {
        if let Some(list) = from.node(unit).and_then(|unit| unit.reference(Field::Globals))
            && let Some(variables) = *linked_lists[list].get_or_insert_with(|| linked_part(copier, list))
            && let Some(copy) = copier.meta(unit)
            && let Some(mut node) = copier.to.node(copy).map(Node::to_buf)
        {
            node.set_reference(Field::Globals, Some(variables));
            copier.to.set_meta(copy, node.as_meta());
        }
        reached.extend(copier.memo.bound_meta(unit).and(Some(unit)));
    }
    reached
}

/// A tuple of the entries in `list` that were linked, or `None` if none was.
fn linked_part(copier: &mut Copier<'_, impl Policy>, list: MetaId) -> Option<MetaId> {
    let linked = copier.from.node(list)?.references().filter_map(|entry| copier.memo.bound_meta(entry));
    let entries: Vec<_> = linked.map(Some).collect();
    (!entries.is_empty()).then(|| copier.to.add_tuple(entries))
}
