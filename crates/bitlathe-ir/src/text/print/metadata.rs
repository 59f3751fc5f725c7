//! Metadata operands, attachments and tuples, and the numbers of nodes.

use smallvec::SmallVec;

use super::output::Result;
use super::printer::Printer;
use crate::text::syntax::escape::push_metadata_name;
use crate::text::syntax::release::OLDEST_TEXT;
use crate::{Attachment, AttachmentsId, IdMap, Inst, Meta, MetaId, Node, NodeKind, StrId};

impl Printer<'_> {
    /// Numbers a node and every node that it leads to, each before its operands. A `DIExpression` gets no number, since
    /// it is printed wherever it is used.
    pub(super) fn number_node(&mut self, root: MetaId) {
        let mut next = Some(root);
        while let Some(id) = next {
            let is_new = { &self.nodes.numbers }[id].is_none();
            if let Some(node) = self.module.node(id).filter(|node| is_new && node.kind() != NodeKind::Expression) {
                self.nodes.numbers[id] = Some(self.nodes.in_order.len() as u32);
                self.nodes.in_order.push(id);
                let first = self.nodes.stack.len();
                self.plans.push_references(node, &mut self.nodes.stack);
                self.nodes.stack[first..].reverse();
            }
            next = self.nodes.stack.pop();
        }
    }

    pub(super) fn number_named_metadata(&mut self) {
        self.module.named_metadata().flat_map(|(_, nodes)| nodes).for_each(|&node| self.number_node(node));
    }

    /// Prints metadata as an operand.
    pub(super) fn metadata(&mut self, id: MetaId) -> Result {
        if let Some(number) = { &self.nodes.numbers }[id] {
            self.number("!", number);
            return Ok(());
        }
        match self.module.meta(id) {
            Meta::String(text) => self.string("!", self.module.str(text)),
            Meta::Value(value) if value.is_constant() => self.typed(value)?,
            Meta::Value(_) => self.put("<badref>"),
            Meta::Node(node) if node.kind() == NodeKind::Expression => self.expression(node)?,
            Meta::Node(_) => {
                self.number("!", self.nodes.in_order.len() as u64);
                self.number_node(id);
            }
        }
        Ok(())
    }

    pub(super) fn nullable(&mut self, id: Option<MetaId>) -> Result {
        self.put_if(id.is_none(), "null");
        id.map_or(Ok(()), |id| self.metadata(id))
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn inst_attachments(&mut self, inst: &Inst) -> Result {
        if let Some(location) = inst.location {
            self.put(", !dbg ");
            self.metadata(location)?;
        }
        let list = inst.attachments;
        if list == AttachmentsId::EMPTY {
            return Ok(());
        }
        self.cached(|printer| &mut printer.attachment_texts, list, |printer| printer.global_attachments(list, ", "))
    }

    /// Prints each attachment after `separator`.
    pub(super) fn global_attachments(&mut self, list: AttachmentsId, separator: &str) -> Result {
        for Attachment { kind, node } in self.in_kind_order(list) {
            self.put(separator);
            self.metadata_name(kind);
            self.put(" ");
            self.metadata(node)?;
            self.out.pause()?;
        }
        Ok(())
    }

    /// Sorts attachments as LLVM does: first the kinds that LLVM defines, then the others in the order in which the
    /// module declared them.
    pub(super) fn in_kind_order(&mut self, list: AttachmentsId) -> SmallVec<[Attachment; 8]> {
        let (module, release) = (self.module, self.release);
        let mut attachments: SmallVec<[_; 8]> = module.attachments(list).into();
        if attachments.len() > 1 {
            let places = &*self.nodes.kinds.get_or_insert_with(|| {
                let mut places = IdMap::default();
                for (place, kind) in (0..).zip(release.max(OLDEST_TEXT).attachment_kinds()) {
                    module.find_str(kind).into_iter().for_each(|kind| places[kind] = Some(place));
                }
                places
            });
            attachments.sort_by_key(|&Attachment { kind, .. }| match places[kind] {
                Some(place) => (place, None),
                None => (u8::MAX, module.attachment_kind_position(kind)),
            });
        }
        attachments
    }

    fn metadata_name(&mut self, name: StrId) {
        self.put("!");
        push_metadata_name(&mut self.out.bytes, self.module.str(name));
    }

    pub(super) fn named_metadata(&mut self) -> Result {
        self.put_if(self.module.named_metadata().len() > 0, "\n");
        for (name, nodes) in self.module.named_metadata() {
            self.metadata_name(name);
            self.put(" = !{");
            self.join(", ", nodes, |printer, &node| printer.metadata(node))?;
            self.put("}\n");
        }
        Ok(())
    }

    pub(super) fn node_definitions(&mut self) -> Result {
        self.put_if(!self.nodes.in_order.is_empty(), "\n");
        let mut number = 0;
        while let Some(&id) = self.nodes.in_order.get(number) {
            self.definition(id)?;
            self.put("\n");
            self.out.pause()?;
            number += 1;
        }
        Ok(())
    }

    /// Prints `!N = ...` for a node that has a number. Any other metadata prints as it does in an operand.
    pub(super) fn definition(&mut self, id: MetaId) -> Result {
        self.metadata(id)?;
        let Some(node) = self.module.node(id).filter(|node| node.kind() != NodeKind::Expression) else { return Ok(()) };
        self.put(if node.is_distinct() { " = distinct !" } else { " = !" });
        if node.kind() == NodeKind::Tuple { self.listed_operands(node) } else { self.debug_node(node) }
    }

    /// Prints the operands of a tuple or of a `GenericDINode`, in braces.
    pub(super) fn listed_operands(&mut self, node: Node<'_>) -> Result {
        self.put("{");
        self.join(", ", node.tail(), |printer, &word| printer.nullable(MetaId::from_word(word)))?;
        self.put("}");
        Ok(())
    }
}
