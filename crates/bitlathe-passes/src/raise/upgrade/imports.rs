//! Moving the imports that are local to a subprogram from their compile unit to that subprogram.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use bitlathe_ir::{Field, Id, IdMap, MetaId, Module, NodeKind};

use super::release::Change;

pub(super) fn move_to_subprograms(module: &mut Cow<'_, Module>) {
    if !Change::LocalImports.is_in(module.dialect().release()) {
        return;
    }
    let (mut owners, mut seen_lists) = (IdMap::default(), bitlathe_ir::IdSet::default());
    let mut moved: BTreeMap<usize, Vec<Option<MetaId>>> = BTreeMap::new();
    for unit in module.find_named_metadata("llvm.dbg.cu").unwrap_or_default().to_vec() {
        let list = module.node(unit).and_then(|unit| unit.reference(Field::Imports));
        if !list.is_some_and(|list| seen_lists.insert(list)) {
            continue;
        }
        let (imports, mut kept) = (listed(module, unit, Field::Imports), Vec::new());
        for &import in &imports {
            match import.and_then(|import| enclosing_subprogram(module, import, &mut owners)) {
                Some(subprogram) => moved.entry(subprogram.index()).or_default().push(import),
                None => kept.push(import),
            }
        }
        if kept.len() < imports.len() {
            set_list(module.to_mut(), unit, Field::Imports, kept);
        }
    }
    for (subprogram, imports) in moved {
        let subprogram = MetaId::from_index(subprogram);
        let retained = [listed(module, subprogram, Field::RetainedNodes), imports].concat();
        set_list(module.to_mut(), subprogram, Field::RetainedNodes, retained);
    }
}

fn listed(module: &Module, owner: MetaId, field: Field) -> Vec<Option<MetaId>> {
    let list = module.node(owner).and_then(|owner| module.node(owner.reference(field)?));
    list.map_or_else(Vec::new, |list| list.operands().collect())
}

fn set_list(module: &mut Module, owner: MetaId, field: Field, elements: Vec<Option<MetaId>>) {
    let list = module.add_tuple(elements);
    if let Some(mut node) = module.node(owner).map(|node| node.to_buf()) {
        node.set_reference(field, Some(list));
        module.set_meta(owner, node.as_meta());
    }
}

/// `owners` remembers the answer for each block, which also ends a cycle of them.
fn enclosing_subprogram(
    module: &Module,
    import: MetaId,
    owners: &mut IdMap<MetaId, Option<Option<MetaId>>>,
) -> Option<MetaId> {
    let (mut scope, mut blocks) = (module.node(import)?.reference(Field::Scope), Vec::new());
    let owner = loop {
        let Some((id, node)) = scope.and_then(|id| Some((id, module.node(id)?))) else { break None };
        match (node.kind(), owners[id]) {
            (NodeKind::Subprogram, _) => break Some(id),
            (NodeKind::LexicalBlock | NodeKind::LexicalBlockFile, None) => scope = node.reference(Field::Scope),
            (_, known) => break known.flatten(),
        }
        owners[id] = Some(None);
        blocks.push(id);
    };
    blocks.into_iter().for_each(|block| owners[block] = Some(owner));
    owner
}
