//! Moving what is local to a function from the lists of its compile unit to the `retainedNodes` of its subprogram.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use bitlathe_ir::{Field, Id, IdMap, MetaId, Module, NodeKind, Release, Source};

use super::nodes::{listed, unit_lists};
use crate::raise::state::Raising;

/// The first release in [`MOVES`].
pub(in crate::raise) const FIRST_MOVE: Release = Release::major(17);

/// The lists of a unit, in the order in which LLVM moves from them, each with the first release that does so.
const MOVES: [(Field, Release); 3] =
    [(Field::Globals, Release::major(23)), (Field::Imports, FIRST_MOVE), (Field::Enums, Release::major(23))];

fn fields_in(release: Release) -> impl Iterator<Item = Field> {
    MOVES.into_iter().filter(move |&(_, since)| since <= release).map(|(field, _)| field)
}

pub(in crate::raise) fn any_is_in_a_unit(module: &Module, to: Release) -> bool {
    let mut owners = Owners::default();
    fields_in(to).any(|field| {
        let mut entries = unit_lists(module, field).into_iter().flat_map(|units| listed(module, units[0], field));
        entries.any(|entry| owners.subprogram_of(module, entry).is_some())
    })
}

pub(in crate::raise) fn move_to_subprograms(raising: &mut Raising, source: &mut dyn Source) {
    let (module, mut owners) = (source.module_mut(), Owners::default());
    let mut moved: BTreeMap<usize, Vec<Option<MetaId>>> = BTreeMap::new();
    for field in fields_in(raising.to()) {
        for units in unit_lists(module, field) {
            let (entries, mut kept) = (listed(module, units[0], field), Vec::new());
            for &entry in &entries {
                match owners.subprogram_of(module, entry) {
                    Some(subprogram) => moved.entry(subprogram.index()).or_default().push(entry),
                    None => kept.push(entry),
                }
            }
            if kept.len() < entries.len() {
                let list = module.add_tuple(kept);
                units.into_iter().for_each(|unit| module.set_node_reference(unit, field, Some(list)));
            }
        }
    }
    for (subprogram, entries) in moved {
        let subprogram = MetaId::from_index(subprogram);
        let retained = module.add_tuple([listed(module, subprogram, Field::RetainedNodes), entries].concat());
        module.set_node_reference(subprogram, Field::RetainedNodes, Some(retained));
    }
}

/// The subprogram around each lexical block that has been visited, if it has one.
#[derive(Default)]
struct Owners(IdMap<MetaId, Option<Option<MetaId>>>);

impl Owners {
    /// The subprogram that an entry of a unit's list is local to.
    fn subprogram_of(&mut self, module: &Module, entry: Option<MetaId>) -> Option<MetaId> {
        let mut node = module.node(entry?)?;
        if node.kind() == NodeKind::GlobalVariableExpression {
            node = module.node(node.reference(Field::Var)?)?;
        }
        let (mut scope, mut blocks) = (node.reference(Field::Scope), Vec::new());
        let owner = loop {
            let Some((id, node)) = scope.and_then(|id| Some((id, module.node(id)?))) else { break None };
            match (node.kind(), self.0[id]) {
                (NodeKind::Subprogram, _) => break Some(id),
                (NodeKind::LexicalBlock | NodeKind::LexicalBlockFile, None) => scope = node.reference(Field::Scope),
                (_, known) => break known.flatten(),
            }
            // Marking the block now ends the walk if invalid scopes form a cycle.
            self.0[id] = Some(None);
            blocks.push(id);
        };
        blocks.into_iter().for_each(|block| self.0[block] = Some(owner));
        owner
    }
}
