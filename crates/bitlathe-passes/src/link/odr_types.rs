//! Merging the debug info of C++ types across inputs.
//!
//! Clang gives a class, struct, union or enum its mangled name as an `identifier`. By the one-definition rule (ODR), all
//! types with one identifier are the same type, so the output needs only one node for them.

use bitlathe_ir::debug_info::dwarf::{FLAG_FORWARD_DECLARATION, SP_FLAG_DEFINITION, TAG_MEMBER};
use bitlathe_ir::remap::NodePlace;
use bitlathe_ir::{Field, IdMap, IdSet, Meta, MetaId, Module, Node, NodeKind, StrId};
use hashbrown::HashMap;

/// What decides whether two composite types are one.
#[derive(Clone, Copy)]
pub(super) struct OdrIdentity {
    pub(super) identifier: StrId,
    pub(super) tag: u16,
    /// Whether the node is more than a forward declaration.
    pub(super) is_defined: bool,
}

impl OdrIdentity {
    /// The identity of `node`, if it is a composite type with an identifier.
    #[inline]
    pub(super) fn of(module: &Module, node: Node<'_>) -> Option<Self> {
        let composite = Some(node).filter(|node| node.kind() == NodeKind::CompositeType)?;
        let Meta::String(identifier) = module.meta(composite.reference(Field::Identifier)?) else { return None };
        let is_defined = node.number(Field::Flags)? & FLAG_FORWARD_DECLARATION == 0;
        Some(Self { identifier, tag: node.number(Field::Tag)? as u16, is_defined })
    }
}

/// The output's composite types that have an identifier.
#[derive(Default)]
pub(super) struct OdrTypes {
    by_identifier: IdMap<StrId, Option<(MetaId, OdrIdentity)>>,
    nodes: IdSet<MetaId>,
    /// Whether any two types have become one.
    pub(super) has_merged: bool,
    /// The fields and method declarations of those types, by node kind, owning type, name and template arguments.
    members: HashMap<(NodeKind, MetaId, MetaId, Option<MetaId>), MetaId>,
}

impl OdrTypes {
    pub(super) fn of(module: &Module) -> Self {
        let mut types = Self::default();
        for id in module.metas() {
            if let Some(identity) = module.node(id).and_then(|node| OdrIdentity::of(module, node)) {
                types.by_identifier[identity.identifier].get_or_insert((id, identity));
                types.nodes.insert(id);
            }
        }
        types
    }

    /// Where an input's type goes. The first type with an identifier stands for all later ones, except that a
    /// definition overwrites a forward declaration. The identifier must be a string of `output`.
    pub(super) fn place(&mut self, output: &mut Module, new: OdrIdentity) -> NodePlace {
        self.has_merged |= self.by_identifier[new.identifier].is_some();
        let node = match self.by_identifier[new.identifier] {
            Some((_, known)) if known.tag != new.tag => return NodePlace::Usual,
            Some((node, known)) if known.is_defined || !new.is_defined => return NodePlace::Existing(node),
            Some((node, _)) => node,
            None => output.reserve_node(),
        };
        self.by_identifier[new.identifier] = Some((node, new));
        self.nodes.insert(node);
        NodePlace::Over(node)
    }

    /// Adds a uniqued node to the output. If the node is a field or a method declaration of a merged type, and that type
    /// already has one of the same name, this returns the earlier node instead.
    #[inline]
    pub(super) fn add_node(&mut self, output: &mut Module, node: Node<'_>) -> MetaId {
        let name = match node.kind() {
            NodeKind::DerivedType if node.number(Field::Tag) == Some(TAG_MEMBER) => node.reference(Field::Name),
            NodeKind::Subprogram if !is_definition(node) => node.reference(Field::LinkageName),
            _ => None,
        };
        if let Some(name) = name
            && let Some(scope) = node.reference(Field::Scope).filter(|&scope| self.nodes.contains(scope))
        {
            let key = (node.kind(), scope, name, node.reference(Field::TemplateParams));
            return *self.members.entry(key).or_insert_with(|| output.add_meta(Meta::Node(node)));
        }
        output.add_meta(Meta::Node(node))
    }
}

fn is_definition(subprogram: Node<'_>) -> bool {
    let flag = subprogram.number(Field::SpFlags).map(|flags| flags & SP_FLAG_DEFINITION);
    flag.or(subprogram.number(Field::IsDefinition)) != Some(0)
}
