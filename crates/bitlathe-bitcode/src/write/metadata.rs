//! Writing the module's metadata: kinds, strings, values, nodes, names and the attachments of globals.
//!
//! Every node goes in the module's block, even if only one function uses it. A function's own metadata block holds only
//! the local values that it passes as metadata.

use alloc::vec::Vec;

use bitlathe_bitstream::Encoding::{Fixed, Vbr};
use bitlathe_bitstream::{Abbrev, RecordLayout, Writer};
use bitlathe_ir::{AttachmentsId, Meta, MetaId, Misfit, Node, Shape, TypeId, parallel};

use super::abbrevs::{NUMBER, only};
use super::context::{ModuleWriter, WriteContext};
use crate::codes::{block, metadata};
use crate::error::{Result, ensure, error};
use crate::record::{from_bytes, record_buffer};

/// A `DILocation` record has 5, 6 or 8 operands. LLVM refuses one of 7.
const FULL_LOCATION: usize = 8;

const ID_WIDTH: u32 = 3;
const TEXT: RecordLayout<0> = RecordLayout::new(4, ID_WIDTH, Fixed(3), []).with_array(Fixed(8));
const LOCATION: RecordLayout<5> =
    RecordLayout::new(5, ID_WIDTH, only(Shape::LOCATION.code()), [Fixed(1), NUMBER, NUMBER, NUMBER, NUMBER]);

impl WriteContext<'_> {
    /// `[(kind, node)...]`
    pub(super) fn push_attachments(&self, words: &mut Vec<u64>, attachments: AttachmentsId) -> Result<()> {
        for attachment in self.module.attachments(attachments) {
            words.extend([self.numbering.kinds.listed(attachment.kind) - 1, self.numbering.meta(attachment.node)?]);
        }
        Ok(())
    }

    /// An operand of a tuple before release 3.6: a type and a value, with `void` for null.
    pub(super) fn old_operand(&self, operand: Option<MetaId>) -> Result<[u64; 2]> {
        let Some(id) = operand else { return Ok([self.numbering.ty(TypeId::VOID), 0]) };
        match self.module.meta_value(id) {
            Some(value) => self.numbering.value(value).map(|id| [self.numbering.ty(self.module.type_of(value)), id]),
            None => Ok([self.numbering.ty(TypeId::METADATA), self.numbering.meta(id)?]),
        }
    }
}

impl ModuleWriter<'_, '_> {
    pub(super) fn metadata(&mut self) -> Result<()> {
        let WriteContext { module, numbering, forms, .. } = self.context;
        if numbering.kinds.len() > 0 {
            self.block(if forms.identification { block::METADATA_KINDS } else { block::METADATA }, 2, |inner| {
                for (id, &kind) in (0..).zip(numbering.kinds.list()) {
                    inner.set_words(&[id], module.str(kind));
                    inner.out.record(metadata::KIND, &inner.words);
                }
            });
        }
        if numbering.metadata.len() == 0 && module.named_metadata().len() == 0 {
            return Ok(());
        }
        self.block(block::METADATA, ID_WIDTH, |inner| {
            inner.out.define_layout(TEXT);
            inner.out.define_layout(LOCATION);
            let all = numbering.metadata.list();
            let (strings, others) = all.split_at(all.partition_point(|&id| matches!(module.meta(id), Meta::String(_))));
            inner.strings(strings);
            inner.values_and_nodes(others)?;
            inner.named_metadata()?;
            inner.global_attachments()
        })
    }

    fn metadata_text(&mut self, code: u32, text: &[u8]) {
        let is_written = self.out.try_record_with(TEXT, code, [], from_bytes(text));
        debug_assert!(is_written, "any text fits");
    }

    fn strings(&mut self, ids: &[MetaId]) {
        let module = self.context.module;
        let strings = ids.iter().filter_map(|&id| module.meta_str(id));
        if !self.context.forms.string_blob || ids.is_empty() {
            return strings.for_each(|text| self.metadata_text(metadata::STRING, text));
        }
        let mut lengths = Writer::raw();
        strings.clone().for_each(|text| lengths.vbr(text.len() as u64, 6));
        let mut blob = lengths.finish();
        blob.reserve(strings.clone().map(<[u8]>::len).sum());
        let operands = [ids.len() as u64, blob.len() as u64];
        strings.for_each(|text| blob.extend_from_slice(text));
        let abbrev = self.out.define(Abbrev::new(metadata::STRINGS, &[Vbr(6), Vbr(6)]).with_blob());
        self.out.record_with_blob(&abbrev, metadata::STRINGS, &operands, &blob);
    }

    fn values_and_nodes(&mut self, ids: &[MetaId]) -> Result<()> {
        if !parallel::is_shared(ids.len()) {
            return self.run_of_metadata(ids);
        }
        let (context, empty) = (self.context, self.out.record_writer());
        let write_run = |run: &[MetaId]| {
            let mut out = empty.clone();
            out.reserve(16 * run.len());
            ModuleWriter { context, out: &mut out, words: record_buffer() }.run_of_metadata(run)?;
            Ok(out)
        };
        parallel::map_runs(ids, |_| 1, write_run)
            .into_iter()
            .try_for_each(|run: Result<_>| run.map(|run| self.out.append(run)))
    }

    fn run_of_metadata(&mut self, ids: &[MetaId]) -> Result<()> {
        for &id in ids {
            let code = self.value_or_node(id)?;
            if !self.words[..].try_into().is_ok_and(|words| self.out.try_record(LOCATION, code, words)) {
                self.out.record(code, &self.words);
            }
        }
        Ok(())
    }

    /// Sets the record buffer, and returns the code.
    fn value_or_node(&mut self, id: MetaId) -> Result<u32> {
        let context = self.context;
        self.words.clear();
        match context.module.node(id) {
            None => {
                self.words.extend(context.old_operand(Some(id))?);
                Ok(if context.forms.metadata_values { metadata::VALUE } else { metadata::OLD_LOCAL_TUPLE })
            }
            Some(node) if node.shape() == Shape::TUPLE && !context.forms.metadata_values => {
                node.operands()
                    .try_for_each(|operand| context.old_operand(operand).map(|pair| self.words.extend(pair)))?;
                Ok(metadata::OLD_TUPLE)
            }
            Some(node) => self.node(node),
        }
    }

    fn node(&mut self, node: Node<'_>) -> Result<u32> {
        let numbering = self.context.numbering;
        self.words.extend_from_slice(node.words());
        for position in node.shape().reference_positions(node.words()) {
            let reference = MetaId::from_word(self.words[position]);
            self.words[position] = reference.map_or(0, |id| numbering.metadata.listed(id));
        }
        let shape = node.shape();
        if shape == Shape::TUPLE {
            return Ok(if node.is_distinct() { metadata::DISTINCT_TUPLE } else { metadata::TUPLE });
        }
        shape.order_as_record(&mut self.words);
        self.context.check_fit(|release| Misfit::of_node(node, release))?;
        let reads_back = Shape::of_record(shape.code(), &self.words) == Some(shape);
        ensure!(reads_back, Unwritable, "the flags or the length of a {} do not suit its layout", node.kind());
        self.words[0] |= u64::from(node.is_distinct());
        if shape == Shape::LOCATION {
            self.words[3] =
                self.words[3].checked_sub(1).ok_or_else(|| error!(Unwritable, "a DILocation has no scope"))?;
            if self.words.len() == FULL_LOCATION - 1 {
                self.words.push(0);
            }
        }
        Ok(shape.code())
    }

    fn named_metadata(&mut self) -> Result<()> {
        let WriteContext { module, numbering, .. } = self.context;
        for (name, nodes) in module.named_metadata() {
            self.metadata_text(metadata::NAME, module.str(name));
            self.words.clear();
            nodes.iter().try_for_each(|&node| numbering.meta(node).map(|id| self.words.push(id)))?;
            self.out.record(metadata::NAMED_LIST, &self.words);
        }
        Ok(())
    }

    /// Writes the attachments of variables and declarations. Those of a defined function are in its function block.
    fn global_attachments(&mut self) -> Result<()> {
        let context = self.context;
        for (id, &global) in (0..).zip(context.numbering.globals.list()) {
            let attachments = context.module.global(global).attachments;
            if attachments != AttachmentsId::EMPTY && context.module.body(global).is_none() {
                self.set_words(&[id], &[]);
                context.push_attachments(&mut self.words, attachments)?;
                self.out.record(metadata::GLOBAL_ATTACHMENT, &self.words);
            }
        }
        Ok(())
    }
}
