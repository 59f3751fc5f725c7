//! Copying metadata, which can have cycles.

use smallvec::{SmallVec, smallvec};

use super::copier::{Copier, NodePlace, Policy};
use crate::{Attachment, AttachmentsId, Mapper, Meta, MetaId, Node};

/// Metadata.
impl<P: Policy> Copier<'_, P> {
    /// The copy of metadata and of all that it refers to. The result is `None` only for a wrapped constant that
    /// needs a global which the policy leaves out.
    #[inline]
    pub fn meta(&mut self, id: MetaId) -> Option<MetaId> {
        self.memo.metas[id].unwrap_or_else(|| self.copy_meta(id))
    }

    #[inline(never)]
    fn copy_meta(&mut self, root: MetaId) -> Option<MetaId> {
        self.copy_up_to_distinct_nodes(root);
        while let Some((source, target)) = self.memo.unfilled.pop_front() {
            let Some(mut node) = self.from.node(source).map(Node::to_buf) else { continue };
            node.set_distinct(true);
            self.policy.trim_node(&mut node);
            node.map_references(|reference| self.copy_up_to_distinct_nodes(reference));
            self.to.set_meta(target, node.as_meta());
        }
        self.memo.bound_meta(root)
    }

    fn copy_up_to_distinct_nodes(&mut self, root: MetaId) -> Option<MetaId> {
        let mut stack: SmallVec<[(MetaId, bool); 32]> = smallvec![(root, false)];
        while let Some((id, references_done)) = stack.pop() {
            let copy = match self.from.meta(id) {
                Meta::Node(node) if references_done => Some(self.close_node(id, node)),
                _ if self.memo.metas[id].is_some() => continue,
                Meta::String(text) => {
                    let text = self.string(text);
                    Some(self.to.add_meta(Meta::String(text)))
                }
                Meta::Value(value) => self.try_value(value).map(|value| self.to.add_meta(Meta::Value(value))),
                Meta::Node(node) => {
                    let placed = self.open_node(id, node);
                    if placed.is_none() {
                        stack.push((id, true));
                        let unmet = node.references().rev().filter(|&reference| self.memo.metas[reference].is_none());
                        stack.extend(unmet.map(|reference| (reference, false)));
                        continue;
                    }
                    placed
                }
            };
            self.memo.metas[id] = Some(copy);
        }
        self.memo.bound_meta(root)
    }

    /// Starts on a node. Returns the id of its copy, or `None` if its references have to be copied first.
    fn open_node(&mut self, id: MetaId, node: Node<'_>) -> Option<MetaId> {
        let target = match P::place_node(self, node) {
            NodePlace::Existing(target) => return Some(target),
            NodePlace::Over(target) => target,
            NodePlace::Usual if node.is_distinct() => self.to.reserve_node(),
            // A uniqued node that is met inside itself needs its id now.
            NodePlace::Usual => return (!self.memo.open_nodes.insert(id)).then(|| self.to.reserve_node()),
        };
        self.memo.unfilled.push_back((id, target));
        Some(target)
    }

    fn close_node(&mut self, id: MetaId, node: Node<'_>) -> MetaId {
        let mut node = node.to_buf();
        node.map_references(|reference| self.memo.bound_meta(reference));
        match self.memo.bound_meta(id) {
            Some(reserved) => {
                self.to.set_meta(reserved, node.as_meta());
                reserved
            }
            None => self.policy.add_node(self.to, node.as_node()),
        }
    }

    #[inline(never)]
    pub(super) fn copy_attachments(&mut self, id: AttachmentsId) -> AttachmentsId {
        let source = self.from.attachments(id).iter();
        let list: SmallVec<[Attachment; 8]> = source
            .filter_map(|attachment| {
                Some(Attachment { kind: self.string(attachment.kind), node: self.meta(attachment.node)? })
            })
            .collect();
        *self.memo.attachments[id].insert(self.to.intern_attachments(&list))
    }
}
