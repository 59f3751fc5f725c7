//! The lists of compile units. Newer releases list what is local to a function in its subprogram instead.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use bitlathe_ir::debug_info::dwarf::TAG_ENUMERATION_TYPE;
use bitlathe_ir::{Field, IdSet, MetaId, Module, NodeKind};

use super::losses::{Loss, Losses};
use crate::release::Ability;

/// The lists of a unit that can gain entries.
const LISTS: [Field; 4] = [Field::Globals, Field::Imports, Field::Enums, Field::RetainedTypes];

/// The nodes that own lists, or that decide what is in them.
#[derive(Default)]
pub(super) struct ListOwners {
    units: Vec<MetaId>,
    subprograms: Vec<MetaId>,
    variables: Vec<MetaId>,
}

impl ListOwners {
    pub(super) fn note(&mut self, kind: NodeKind, id: MetaId) {
        match kind {
            NodeKind::CompileUnit => self.units.push(id),
            NodeKind::Subprogram => self.subprograms.push(id),
            NodeKind::GlobalVariableExpression => self.variables.push(id),
            _ => {}
        }
    }

    /// Moves entries back to their units, and drops the global variables that the release cannot describe. Returns those.
    pub(super) fn lower_lists(
        self,
        module: &mut Module,
        unreadable: &IdSet<MetaId>,
        losses: &mut Losses,
    ) -> IdSet<MetaId> {
        let needs_names = !Ability::NamelessGlobalVariables.is_in(module.dialect().release());
        let mut lost = IdSet::default();
        for &variable in &self.variables {
            let part = |id, field| module.node(id)?.reference(field);
            if part(variable, Field::Expr).is_some_and(|expression| unreadable.contains(expression)) {
                losses.note(Loss::Described("the places of some global variables"));
                lost.insert(variable);
            } else if needs_names && part(variable, Field::Var).and_then(|it| part(it, Field::Name)).is_none() {
                losses.note(Loss::Described("global variables without a name"));
                lost.insert(variable);
            }
        }
        // The entries for each unit, by their position in `LISTS`.
        let mut moved = BTreeMap::<MetaId, [Vec<MetaId>; 4]>::new();
        for &subprogram in &self.subprograms {
            let list_of = |&entry: &MetaId| list_in_unit(module, entry);
            if entries(module, subprogram, Field::RetainedNodes).all(|entry| list_of(&entry).is_none()) {
                continue;
            }
            let (unit, mut kept) = (module.node(subprogram).and_then(|node| node.reference(Field::Unit)), Vec::new());
            for entry in entries(module, subprogram, Field::RetainedNodes) {
                match (list_of(&entry), unit) {
                    (Some(list), Some(unit)) => moved.entry(unit).or_default()[list].push(entry),
                    (Some(_), None) => {}
                    (None, _) => kept.push(entry),
                }
            }
            set_entries(module, subprogram, Field::RetainedNodes, kept);
        }
        for &unit in &self.units {
            for (field, added) in LISTS.into_iter().zip(moved.remove(&unit).unwrap_or_default()) {
                if !added.is_empty() || entries(module, unit, field).any(|entry| lost.contains(entry)) {
                    let all =
                        entries(module, unit, field).chain(added).filter(|&entry| !lost.contains(entry)).collect();
                    set_entries(module, unit, field, all);
                }
            }
        }
        lost
    }
}

/// The position in [`LISTS`] of the list that holds `entry`, if the release does not let a subprogram retain it.
fn list_in_unit(module: &Module, entry: MetaId) -> Option<usize> {
    let node = module.node(entry)?;
    let (field, ability) = match node.kind() {
        NodeKind::LocalVariable | NodeKind::Label => return None,
        NodeKind::ImportedEntity => (Field::Imports, Ability::RetainedImports),
        NodeKind::GlobalVariableExpression => (Field::Globals, Ability::RetainedTypesAndGlobals),
        _ if node.number(Field::Tag) == Some(TAG_ENUMERATION_TYPE) => (Field::Enums, Ability::RetainedTypesAndGlobals),
        _ => (Field::RetainedTypes, Ability::RetainedTypesAndGlobals),
    };
    LISTS.iter().position(|&list| list == field).filter(|_| !ability.is_in(module.dialect().release()))
}

fn entries(module: &Module, owner: MetaId, field: Field) -> impl Iterator<Item = MetaId> {
    let list = module.node(owner).and_then(|owner| module.node(owner.reference(field)?));
    list.into_iter().flat_map(|list| list.operands().flatten())
}

fn set_entries(module: &mut Module, owner: MetaId, field: Field, entries: Vec<MetaId>) {
    let list = module.add_tuple(entries.into_iter().map(Some));
    module.set_node_reference(owner, field, Some(list));
}
