//! Making and changing metadata, and copying nodes, as copied code needs for its scopes and loop hints.

use alloc::vec::Vec;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::editor::Editor;
use crate::{Attachment, AttachmentsId, Field, InstId, Meta, MetaId, Module, Node, Shape, TypeId};

impl Module {
    /// The `DILocation` of a line and column in `scope`, for [`Builder::with_location`](super::Builder::with_location).
    ///
    /// Line 0 stands for code that the compiler made up. `inlined_at` is the location of the call that the code replaced.
    pub fn add_location(&mut self, line: u32, column: u16, scope: MetaId, inlined_at: Option<MetaId>) -> MetaId {
        let words = [0, line.into(), column.into(), MetaId::to_word(Some(scope)), MetaId::to_word(inlined_at)];
        self.add_meta(Meta::Node(Node::new(Shape::LOCATION, false, &words)))
    }

    /// The metadata that wraps an integer, as `i32 1` is in `!{i32 1}`.
    pub fn add_meta_int(&mut self, ty: TypeId, value: u64) -> MetaId {
        let value = self.int(ty, value);
        self.add_meta(Meta::Value(value))
    }

    /// Makes `!name` list these nodes, in place of any that it listed.
    pub fn set_named_metadata(&mut self, name: impl AsRef<[u8]>, nodes: Vec<MetaId>) {
        let name = self.intern_str(name);
        *self.named_metadata_mut(name) = nodes;
    }

    /// Changes one field of a debug-info node, for all its users.
    pub fn set_node_reference(&mut self, node: MetaId, field: Field, target: Option<MetaId>) {
        if let Some(mut changed) = self.node(node).map(Node::to_buf) {
            changed.set_reference(field, target);
            self.set_meta(node, changed.as_meta());
        }
    }

    /// The list with only the attachments whose kind `keep` accepts.
    pub fn filter_attachments(&mut self, list: AttachmentsId, mut keep: impl FnMut(&[u8]) -> bool) -> AttachmentsId {
        let all = self.attachments(list);
        let kept: SmallVec<[Attachment; 8]> = all.iter().copied().filter(|it| keep(self.str(it.kind))).collect();
        if kept.len() == all.len() { list } else { self.intern_attachments(&kept) }
    }
}

/// The metadata of instructions.
impl Editor<'_> {
    /// Attaches `node` to `inst` as `!kind`, or removes that attachment. The debug location is [a field](crate::Inst::location).
    pub fn set_attachment(&mut self, inst: InstId, kind: impl AsRef<[u8]>, node: Option<MetaId>) {
        let list = self.body.inst(inst).attachments;
        if self.module().find_attachment(list, &kind) != node {
            let kind = self.module_mut().intern_str(kind);
            self.inst_mut(inst).attachments = self.module_mut().with_attachment(list, kind, node);
        }
    }

    /// Replaces each attachment of `inst` that has one of these kinds by the node that `map` gives for it.
    pub fn map_attachments(
        &mut self,
        inst: InstId,
        kinds: &[&str],
        mut map: impl FnMut(&mut Module, MetaId) -> MetaId,
    ) {
        let (list, module) = (self.body.inst(inst).attachments, self.module_mut());
        let is_wanted = |module: &Module, kind| kinds.iter().any(|wanted| wanted.as_bytes() == module.str(kind));
        if module.attachments(list).iter().any(|attachment| is_wanted(module, attachment.kind)) {
            let mut attachments = module.attachments(list).to_vec();
            for attachment in &mut attachments {
                if is_wanted(module, attachment.kind) {
                    attachment.node = map(module, attachment.node);
                }
            }
            self.inst_mut(inst).attachments = module.intern_attachments(&attachments);
        }
    }

    /// Replaces each operand of `inst` that is metadata by what `map` gives for it.
    pub fn map_metadata_operands(&mut self, inst: InstId, mut map: impl FnMut(&mut Module, MetaId) -> MetaId) {
        for position in 0..self.body.operands(inst).len() {
            if let Some(old) = self.body.operands(inst)[position].as_meta() {
                let new = map(self.module_mut(), old);
                self.set_operand(inst, position, new.into());
            }
        }
    }
}

/// Copies graphs of metadata nodes, and remembers the copies, so that nodes which were shared are shared among the copies.
///
/// ```
/// use bitlathe_ir::edit::NodeMap;
///
/// let mut module = bitlathe_ir::text::parse(b"!hints = !{!0}\n!0 = distinct !{!0, !1}\n!1 = !{!\"llvm.loop.mustprogress\"}")?;
/// let original = module.find_named_metadata("hints").unwrap()[0];
/// let copy = NodeMap::default().copy(&mut module, original, |_, _| None);
///
/// let operands = |id| module.node(id).unwrap().operands().flatten().collect::<Vec<_>>();
/// assert_ne!(copy, original);
/// assert_eq!(operands(copy), [copy, operands(original)[1]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct NodeMap {
    /// A uniqued node that is being copied has `None`, as its id depends on its contents.
    copies: HashMap<MetaId, Option<MetaId>>,
}

enum Visit {
    Enter(MetaId),
    Leave(MetaId),
}

impl NodeMap {
    /// What stands for `original`, if it has been met.
    pub fn get(&self, original: MetaId) -> Option<MetaId> {
        *self.copies.get(&original)?
    }

    /// Copies `root` and the nodes that it leads to, and returns the copy of `root`.
    ///
    /// `stand_in` is asked once about each node. It answers `None` to have the node copied, or else the node to use in its
    /// place, which may be the node itself. A distinct node's copy has a new identity. A uniqued node whose references all
    /// stay the same is its own copy.
    pub fn copy(
        &mut self,
        module: &mut Module,
        root: MetaId,
        mut stand_in: impl FnMut(&mut Module, MetaId) -> Option<MetaId>,
    ) -> MetaId {
        if let Some(copy) = self.get(root) {
            return copy;
        }
        // A distinct node gets its id at once and its contents later, so only uniqued nodes wait on the stack.
        let (mut stack, mut unfilled) = (alloc::vec![Visit::Enter(root)], Vec::new());
        loop {
            match stack.pop() {
                Some(Visit::Enter(id)) => {
                    let Some(is_distinct) = module.node(id).map(|node| node.is_distinct()) else { continue };
                    if let Some(known) = self.copies.get_mut(&id) {
                        // A uniqued node that is met inside itself needs an id ahead of its contents too.
                        known.get_or_insert_with(|| module.reserve_node());
                    } else if let Some(other) = stand_in(module, id) {
                        self.copies.insert(id, Some(other));
                    } else if is_distinct {
                        self.copies.insert(id, Some(module.reserve_node()));
                        unfilled.push(id);
                    } else {
                        self.copies.insert(id, None);
                        push_visits(&mut stack, module, id);
                    }
                }
                Some(Visit::Leave(id)) => self.finish(module, id),
                None => match unfilled.pop() {
                    Some(id) => push_visits(&mut stack, module, id),
                    None => return self.get(root).unwrap_or(root),
                },
            }
        }
    }

    fn finish(&mut self, module: &mut Module, original: MetaId) {
        let Some(mut copy) = module.node(original).map(|node| node.to_buf()) else { return };
        copy.map_references(|target| Some(self.get(target).unwrap_or(target)));
        match self.get(original) {
            Some(reserved) => module.set_meta(reserved, copy.as_meta()),
            None => _ = self.copies.insert(original, Some(module.add_meta(copy.as_meta()))),
        }
    }
}

fn push_visits(stack: &mut Vec<Visit>, module: &Module, id: MetaId) {
    stack.push(Visit::Leave(id));
    stack.extend(module.node(id).into_iter().flat_map(|node| node.references()).map(Visit::Enter));
}
