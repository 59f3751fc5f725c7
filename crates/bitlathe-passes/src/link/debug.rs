//! Debug info across units: one node for each type with a linkage name, and a library's units without their lists.

use alloc::vec::Vec;

use bitlathe_ir::remap::Place;
use bitlathe_ir::{Field, IdMap, IdSet, Mapper, Meta, MetaId, Module, Node, NodeBuf, NodeKind, StrId};
use hashbrown::HashMap;

use super::bind::Moving;

pub(super) const UNITS: &[u8] = b"llvm.dbg.cu";

const TAG_MEMBER: u64 = 0x0d;
const FLAG_FORWARD_DECLARATION: u64 = 1 << 2;
const SP_FLAG_DEFINITION: u64 = 1 << 3;

/// The composite types that have an identifier. By C++'s one-definition rule, all with one identifier are one type.
#[derive(Default)]
pub(super) struct OdrTypes {
    by_identifier: IdMap<StrId, Option<OdrType>>,
    nodes: IdSet<MetaId>,
    /// Their members, by kind, type, name and template arguments.
    members: HashMap<(NodeKind, MetaId, MetaId, Option<MetaId>), MetaId>,
}

#[derive(Clone, Copy)]
struct OdrType {
    node: MetaId,
    tag: u16,
    is_defined: bool,
}

/// The identifier of a composite type, its tag, and whether it is more than a declaration.
fn identity(module: &Module, node: Node<'_>) -> Option<(StrId, u16, bool)> {
    let identifier = Some(node).filter(|node| node.kind() == NodeKind::CompositeType)?.reference(Field::Identifier)?;
    let Meta::String(identifier) = module.meta(identifier) else { return None };
    Some((identifier, node.number(Field::Tag)? as u16, node.number(Field::Flags)? & FLAG_FORWARD_DECLARATION == 0))
}

impl OdrTypes {
    pub(super) fn of(module: &Module) -> Self {
        let mut types = Self::default();
        for id in module.metas() {
            if let Some((identifier, tag, is_defined)) = module.node(id).and_then(|node| identity(module, node)) {
                types.by_identifier[identifier].get_or_insert(OdrType { node: id, tag, is_defined });
                types.nodes.insert(id);
            }
        }
        types
    }

    /// Adds a uniqued node, unless it describes a member that such a type already has.
    #[inline]
    pub(super) fn add_node(&mut self, module: &mut Module, node: Node<'_>) -> MetaId {
        let name = match node.kind() {
            NodeKind::DerivedType if node.number(Field::Tag) == Some(TAG_MEMBER) => node.reference(Field::Name),
            NodeKind::Subprogram if !is_definition(node) => node.reference(Field::LinkageName),
            _ => None,
        };
        match name
            .and_then(|name| Some((name, node.reference(Field::Scope).filter(|&scope| self.nodes.contains(scope))?)))
        {
            Some((name, scope)) => {
                let key = (node.kind(), scope, name, node.reference(Field::TemplateParams));
                *self.members.entry(key).or_insert_with(|| module.add_meta(Meta::Node(node)))
            }
            None => module.add_meta(Meta::Node(node)),
        }
    }
}

fn is_definition(subprogram: Node<'_>) -> bool {
    let flag = subprogram.number(Field::SpFlags).map(|flags| flags & SP_FLAG_DEFINITION);
    flag.or(subprogram.number(Field::IsDefinition)) != Some(0)
}

/// The first type with an identifier stands for all, except that a definition replaces a declaration.
#[inline]
pub(super) fn place_odr_type(mover: &mut Moving, node: Node<'_>) -> Option<Place> {
    let (identifier, tag, is_defined) = identity(mover.from, node)?;
    let identifier = mover.string(identifier);
    let types = &mut mover.policy.tables.index.odr_types;
    let node = match types.by_identifier[identifier] {
        Some(known) if known.tag != tag => return None,
        Some(known) if known.is_defined || !is_defined => return Some(Place::Existing(known.node)),
        Some(known) => known.node,
        None => mover.to.reserve_node(),
    };
    types.by_identifier[identifier] = Some(OdrType { node, tag, is_defined });
    types.nodes.insert(node);
    Some(Place::Over(node))
}

/// Copies the definitions that nothing linked has reached, since another input may have only a declaration.
pub(super) fn copy_type_definitions(mover: &mut Moving) {
    let from = mover.from;
    let is_type_definition = |&id: &MetaId| from.node(id).and_then(|node| identity(from, node)).is_some_and(|it| it.2);
    from.metas().filter(is_type_definition).for_each(|id| _ = mover.meta(id));
}

/// Empties a unit's lists, through which one function would bring the debug info of a whole library.
pub(super) fn prune_unit(node: &mut NodeBuf) {
    if node.as_node().kind() == NodeKind::CompileUnit {
        for list in [Field::Enums, Field::RetainedTypes, Field::Globals, Field::Imports, Field::Macros] {
            node.set_reference(list, None);
        }
    }
}

/// The pruned units that something linked belongs to. Each gets back the variables that were linked.
pub(super) fn reached_units(mover: &mut Moving, units: &[MetaId]) -> Vec<MetaId> {
    let from = mover.from;
    // Any number of units may share one list.
    let (mut reached, mut linked_lists) = (Vec::new(), IdMap::<MetaId, Option<Option<MetaId>>>::default());
    for &unit in units {
        if let Some(list) = from.node(unit).and_then(|unit| unit.reference(Field::Globals))
            && let Some(variables) = *linked_lists[list].get_or_insert_with(|| linked_part(mover, list))
            && let Some(copy) = mover.meta(unit)
            && let Some(mut node) = mover.to.node(copy).map(Node::to_buf)
        {
            node.set_reference(Field::Globals, Some(variables));
            mover.to.set_meta(copy, node.as_meta());
        }
        reached.extend(mover.memo.bound_meta(unit).and(Some(unit)));
    }
    reached
}

/// A tuple of the entries in `list` that were linked, unless none was.
fn linked_part(mover: &mut Moving, list: MetaId) -> Option<MetaId> {
    let linked = mover.from.node(list)?.references().filter_map(|entry| mover.memo.bound_meta(entry));
    let entries: Vec<_> = linked.map(Some).collect();
    (!entries.is_empty()).then(|| mover.to.add_tuple(entries))
}
