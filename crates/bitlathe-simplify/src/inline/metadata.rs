//! The metadata of inlined code: where it was inlined, and scopes and identities of its own.

use alloc::vec::Vec;

use bitlathe_ir::edit::{Editor, NodeMap};
use bitlathe_ir::{Feature, Field, InstId, MetaId, Module, NodeKind, Op};
use hashbrown::HashMap;

/// Attachments that name things which hold for one call of a function. Two inlined copies must not share them: accesses
/// that cannot alias within one call may well alias those of another call.
const PER_CALL_ATTACHMENTS: [&str; 6] =
    ["alias.scope", "noalias", "llvm.loop", "llvm.access.group", "llvm.mem.parallel_loop_access", "DIAssignID"];

/// Adapts the metadata of the instructions that were copied for one call.
pub(super) struct MetadataAdapter {
    call_location: Option<MetaId>,
    callee_has_subprogram: bool,
    locations: InlinedLocations,
    nodes: NodeMap,
}

impl MetadataAdapter {
    pub(super) fn new(call_location: Option<MetaId>, callee_has_subprogram: bool) -> Self {
        let locations = InlinedLocations { call_location, inlined_at: None, known: HashMap::new() };
        Self { call_location, callee_has_subprogram, locations, nodes: NodeMap::default() }
    }

    /// Adapts one copied instruction. It may be erased, if it is debug info.
    pub(super) fn adapt(&mut self, editor: &mut Editor<'_>, inst: InstId) {
        let (module, body) = (editor.module(), editor.body());
        let (original, is_debug) = (*body.inst(inst), body.is_debug_inst(module, inst));
        let declares_scope = body
            .as_call(module, inst)
            .is_some_and(|site| site.intrinsic_name() == Some(b"experimental.noalias.scope.decl"));
        // Debug info from before release 3.7 is made of plain tuples, which later releases discard. The code is given the
        // call's location, as if the callee had none.
        let has_debug_nodes = module.dialect().has(Feature::DebugNodes);
        if is_debug && !has_debug_nodes {
            return editor.erase(inst);
        }
        editor.inst_mut(inst).location = match original.location {
            Some(location) if has_debug_nodes => Some(self.locations.of(editor.module_mut(), location)),
            None if self.callee_has_subprogram || matches!(original.op, Op::Alloca(_)) => None,
            _ => self.call_location,
        };
        let scopes = editor.module().find_attachment(original.attachments, "alias.scope");
        if scopes.is_some_and(|list| has_named_scope(editor.module(), list)) {
            // An access that is in no scope may alias any other, which is always safe to say.
            editor.set_attachment(inst, "alias.scope", None);
        }
        editor.map_attachments(inst, &PER_CALL_ATTACHMENTS, |module, node| self.copy(module, node));
        if declares_scope {
            editor.map_metadata_operands(inst, |module, list| self.copy(module, list));
        } else if is_debug {
            editor.map_metadata_operands(inst, |module, operand| match module.node(operand).map(|node| node.kind()) {
                Some(NodeKind::AssignId) => self.copy(module, operand),
                _ => operand,
            });
        }
    }

    fn copy(&mut self, module: &mut Module, root: MetaId) -> MetaId {
        self.nodes.copy(module, root, |module, id| match module.node(id)?.kind() {
            NodeKind::Tuple | NodeKind::AssignId => None,
            NodeKind::Location => Some(self.locations.of(module, id)),
            _ => Some(id),
        })
    }
}

/// Whether a list holds an alias scope that a string names. Its copy would be the same node, so it cannot be told apart.
fn has_named_scope(module: &Module, list: MetaId) -> bool {
    let mut scopes = module.node(list).into_iter().flat_map(|list| list.operands()).flatten();
    scopes.any(|scope| module.node(scope).is_some_and(|node| !node.is_distinct() && node.operand(0) != Some(scope)))
}

/// Puts the call at the end of each location's chain of `inlinedAt`s.
struct InlinedLocations {
    call_location: Option<MetaId>,
    /// A distinct copy of the call's location, which tells this call from any other on the same line and column.
    inlined_at: Option<MetaId>,
    known: HashMap<MetaId, MetaId>,
}

impl InlinedLocations {
    fn of(&mut self, module: &mut Module, location: MetaId) -> MetaId {
        // A caller without debug info keeps the callee's locations, for the case that it is inlined in turn.
        let Some(mut outer) = self.inlined_at(module) else { return location };
        let (mut chain, mut next) = (Vec::new(), Some(location));
        while let Some(link) = next {
            if let Some(&known) = self.known.get(&link) {
                outer = known;
                break;
            }
            // This entry is replaced below. Until then it ends the walk, should a malformed chain form a cycle.
            self.known.insert(link, outer);
            chain.push(link);
            next = module.node(link).and_then(|node| node.reference(Field::InlinedAt));
        }
        for link in chain.into_iter().rev() {
            if let Some(mut node) = module.node(link).map(|node| node.to_buf()) {
                node.set_reference(Field::InlinedAt, Some(outer));
                outer = module.add_meta(node.as_meta());
                self.known.insert(link, outer);
            }
        }
        outer
    }

    fn inlined_at(&mut self, module: &mut Module) -> Option<MetaId> {
        if self.inlined_at.is_none() {
            let mut node = module.node(self.call_location?)?.to_buf();
            node.set_distinct(true);
            self.inlined_at = Some(module.add_meta(node.as_meta()));
        }
        self.inlined_at
    }
}
