//! Removing debug info.

use alloc::vec;
use alloc::vec::Vec;

use bitlathe_ir::{Attachment, AttachmentsId, GlobalId, IdMap, Meta, MetaId, Module, Node, NodeKind, Op, Shape};
use smallvec::SmallVec;

/// Removes all debug info, as `opt --strip-debug` does, and says whether there was any.
///
/// Names of values, and the module flags that describe debug info, stay.
pub fn strip_debug(module: &mut Module) -> bool {
    let mut stripper = Stripper::default();
    stripper.strip_named_metadata(module);
    for id in module.globals().collect::<Vec<_>>() {
        stripper.strip_global(module, id);
    }
    stripper.changed
}

/// Strips a module a piece at a time, so that a lazy source can be stripped as it is loaded.
#[derive(Default)]
pub(crate) struct Stripper {
    pub(crate) changed: bool,
    attachments: IdMap<AttachmentsId, Option<AttachmentsId>>,
    /// What each node under `!llvm.loop` becomes, once it is known. `Some(None)` means that the node is dropped.
    loop_nodes: IdMap<MetaId, Option<Option<MetaId>>>,
}

impl Stripper {
    pub(crate) fn strip_named_metadata(&mut self, module: &mut Module) {
        let before = module.named_metadata().len();
        module.retain_named_metadata(|name| !name.starts_with(b"llvm.dbg.") && name != b"llvm.gcov");
        self.changed |= module.named_metadata().len() < before;
    }

    pub(crate) fn strip_global(&mut self, module: &mut Module, id: GlobalId) {
        module.global_mut(id).attachments = self.strip_attachments(module, module.global(id).attachments);
        module.change_insts_of(id, |module, body, inst| {
            if matches!(body.inst(inst).op, Op::ArgList) || body.is_debug_inst(module, inst) {
                body.erase(inst);
                self.changed = true;
            } else {
                let inst = body.inst_mut(inst);
                self.changed |= inst.location.take().is_some();
                inst.attachments = self.strip_attachments(module, inst.attachments);
            }
        });
    }

    fn strip_attachments(&mut self, module: &mut Module, id: AttachmentsId) -> AttachmentsId {
        if let Some(known) = self.attachments[id] {
            return known;
        }
        let mut list: SmallVec<[Attachment; 8]> = module.attachments(id).into();
        list.retain(|attachment| match module.str(attachment.kind) {
            b"dbg" | b"heapallocsite" | b"DIAssignID" => false,
            b"llvm.loop" => self.strip_loop(module, attachment.node).map(|node| attachment.node = node).is_some(),
            _ => true,
        });
        let stripped = module.intern_attachments(&list);
        self.attachments[id] = Some(stripped);
        self.changed |= stripped != id;
        stripped
    }

    /// Removes the `DILocation`s from a `!llvm.loop` node, and from the follow-up nodes nested in it. Gives `None` if
    /// nothing else was in the node.
    fn strip_loop(&mut self, module: &mut Module, root: MetaId) -> Option<MetaId> {
        let mut stack = vec![(root, false)];
        while let Some((id, operands_done)) = stack.pop() {
            if operands_done {
                self.loop_nodes[id] = Some(self.rebuild_loop_node(module, id));
            } else if self.loop_nodes[id].is_none() {
                let node = module.node(id);
                self.loop_nodes[id] = Some(node.is_none_or(|node| node.kind() != NodeKind::Location).then_some(id));
                if let Some(tuple) = node.filter(|node| node.kind() == NodeKind::Tuple) {
                    stack.push((id, true));
                    stack.extend(tuple.references().map(|operand| (operand, false)));
                }
            }
        }
        self.loop_nodes[root].flatten()
    }

    fn rebuild_loop_node(&self, module: &mut Module, id: MetaId) -> Option<MetaId> {
        let node = module.node(id)?;
        let stripped = |operand: Option<MetaId>| match operand {
            Some(operand) => self.loop_nodes[operand].flatten().map(Some),
            None => Some(None),
        };
        let operands: Vec<Option<MetaId>> = node.operands().filter_map(stripped).collect();
        if node.operands().eq(operands.iter().copied()) {
            return Some(id);
        }
        if operands.iter().all(|&operand| operand == Some(id)) {
            return None;
        }
        if !node.is_distinct() && !operands.contains(&Some(id)) {
            return Some(module.add_tuple(operands));
        }
        let new = module.reserve_node();
        let word = |operand| MetaId::to_word(if operand == Some(id) { Some(new) } else { operand });
        let words: Vec<u64> = operands.into_iter().map(word).collect();
        module.set_meta(new, Meta::Node(Node::new(Shape::TUPLE, true, &words)));
        Some(new)
    }
}
