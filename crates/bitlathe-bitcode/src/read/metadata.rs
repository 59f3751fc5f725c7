//! Decoding metadata.
//!
//! Many methods take `local`: the metadata records of the function that is being read. Their ids follow the module's.

use alloc::vec::Vec;

use bitlathe_ir::debug_info::dwarf::SP_FLAG_DEFINITION;
use bitlathe_ir::{Attachment, AttachmentsId, Field, GlobalId, Meta, MetaId, Shape, TypeId, Value};
use smallvec::SmallVec;

use super::decoder::{Decoder, NodeDraft};
use super::post_order::post_order;
use crate::codes::metadata;
use crate::error::{Result, ensure, error};
use crate::index::records::{RecordTable, StoredRecord};
use crate::record::{look_up, to_index};

impl NodeDraft {
    /// Copies a record's operands. Each reference is then still an id of the file plus one, with 0 for null.
    #[inline]
    fn set_unmapped(&mut self, record: StoredRecord<'_>) -> Result<()> {
        self.words.clear();
        self.words.extend_from_slice(record.words);
        if let metadata::TUPLE | metadata::DISTINCT_TUPLE = record.code {
            (self.shape, self.distinct) = (Shape::TUPLE, record.code == metadata::DISTINCT_TUPLE);
            return Ok(());
        }
        self.shape = match Shape::of_record(record.code, record.words) {
            Some(shape) => shape,
            None => self.drop_padding(record)?,
        };
        self.shape.order_as_node(&mut self.words);
        self.distinct = self.words[0] & 1 != 0 || self.must_be_distinct();
        self.words[0] &= !1;
        if self.shape == Shape::LOCATION {
            // A location's scope is never null, so the record holds its plain id, and not the id plus one.
            self.words[3] = self.words[3].saturating_add(1);
        }
        Ok(())
    }

    /// Removes trailing zeros until the record has a known layout. Zig pads its subranges so, and LLVM ignores that.
    #[cold]
    fn drop_padding(&mut self, record: StoredRecord<'_>) -> Result<Shape> {
        while self.words.pop_if(|last| *last == 0).is_some() {
            if let Some(shape) = Shape::of_record(record.code, &self.words) {
                return Ok(shape);
            }
        }
        Err(match Shape::kind_of_record(record.code) {
            Some(kind) => error!(Unknown, "unknown layout of {kind}, with {} fields", record.words.len()),
            None => error!(Unsupported, "a metadata node holds local values"),
        })
    }

    /// From release 3.8, LLVM reads a compile unit or the definition of a subprogram as distinct, whatever its flag says.
    #[inline]
    fn must_be_distinct(&self) -> bool {
        let field = |field| self.words.get(self.shape.position(field)?);
        match self.shape {
            Shape::SUBPROGRAM => field(Field::SpFlags).is_some_and(|flags| flags & SP_FLAG_DEFINITION != 0),
            // The list of macros is the field that 3.8 added.
            Shape::COMPILE_UNIT => field(Field::Macros).is_some(),
            _ => false,
        }
    }
}

impl<'a> Decoder<'a> {
    #[inline]
    pub(super) fn metadata_record<'r>(&self, id: usize, local: &'r RecordTable) -> Result<StoredRecord<'r>>
    where
        'a: 'r,
    {
        let shared = &self.index.metadata;
        let record = id.checked_sub(shared.len()).map_or_else(|| shared.get(id), |position| local.get(position));
        record.ok_or_else(|| error!(Malformed, "metadata {id} is not defined"))
    }

    /// The metadata with this id in the file.
    #[inline]
    pub(super) fn meta(&mut self, id: u64, local: &RecordTable) -> Result<MetaId> {
        match self.metadata.get(to_index(id)) {
            Some(&Some(meta)) => Ok(meta),
            _ => self.first_use_of_meta(id, local),
        }
    }

    /// Like [`meta`](Self::meta), for a place where strings and values are not allowed.
    #[inline]
    pub(super) fn node(&mut self, id: u64, local: &RecordTable) -> Result<MetaId> {
        let meta = self.meta(id, local)?;
        ensure!(self.module.node(meta).is_some(), Malformed, "metadata {id} is not a node");
        Ok(meta)
    }

    #[inline(never)]
    fn first_use_of_meta(&mut self, id: u64, local: &RecordTable) -> Result<MetaId> {
        self.resolve_meta(to_index(id), local)?;
        self.fill_nodes(local)?;
        look_up(&self.metadata, id, "metadata")?.ok_or_else(|| error!(Malformed, "metadata {id} is not defined"))
    }

    /// Decodes the module's metadata in the order of the file, which rarely refers ahead.
    pub(super) fn all_metadata(&mut self) -> Result<()> {
        let (none, shared) = (RecordTable::default(), &self.index.metadata);
        // Twice the size leaves room for the nodes of bodies. Growing later would copy megabytes and hash them again.
        self.module.reserve_metadata(2 * shared.len(), 2 * shared.word_count());
        for (id, record) in shared.iter().enumerate() {
            // These two kinds are operands of instructions, and are decoded where an instruction uses them.
            if !matches!(record.code, metadata::ARG_LIST | metadata::OLD_LOCAL_TUPLE) {
                self.resolve_meta(id, &none)?;
            }
        }
        self.fill_nodes(&none)
    }

    /// Decodes a function's metadata block, whose records are those of `local` from position `first` on.
    pub(super) fn push_metadata(&mut self, local: &RecordTable, first: usize) -> Result<()> {
        let (shared, module_values) =
            (self.index.metadata.len(), self.index.globals.len() + self.index.constants.len());
        self.metadata.resize(shared + local.len(), None);
        for position in first..local.len() {
            // A record that may mention the function's own values, which are not defined yet, is decoded when it is used.
            match local.get(position).map(|record| (record.code, record.words)) {
                Some((metadata::ARG_LIST | metadata::OLD_TUPLE | metadata::OLD_LOCAL_TUPLE, _)) => {}
                Some((metadata::VALUE, &[_, value])) if to_index(value) >= module_values => {}
                _ => self.resolve_meta(shared + position, local)?,
            }
        }
        self.fill_nodes(local)
    }

    fn resolve_meta(&mut self, id: usize, local: &RecordTable) -> Result<()> {
        let on_cycle = |decoder: &mut Self, id| {
            decoder.reserve(id);
            Ok(())
        };
        post_order(self, id, |decoder, id, missing| decoder.try_meta(id, local, missing), on_cycle)
    }

    /// Gives a node its place in the module before its operands are known, which is how a cycle is closed.
    fn reserve(&mut self, id: usize) {
        let node = self.module.reserve_node();
        self.metadata[id] = Some(node);
        self.unfilled_nodes.push((id, node));
    }

    /// Gives the reserved nodes their operands.
    fn fill_nodes(&mut self, local: &RecordTable) -> Result<()> {
        let mut missing = Vec::new();
        while let Some((id, node)) = self.unfilled_nodes.pop() {
            let record = self.metadata_record(id, local)?;
            self.decode_node(record, &mut missing)?;
            if !missing.is_empty() {
                missing.drain(..).try_for_each(|id| self.resolve_meta(id, local))?;
                self.decode_node(record, &mut missing)?;
            }
            self.module.set_meta(node, self.node.as_meta());
        }
        Ok(())
    }

    fn try_meta(&mut self, id: usize, local: &RecordTable, missing: &mut Vec<usize>) -> Result<()> {
        let record = self.metadata_record(id, local)?;
        if self.metadata[id].is_some() {
            return Ok(());
        }
        let leaf = match (record.code, record.words) {
            (metadata::STRING, text) => Meta::String(self.intern_text(text)),
            (metadata::STRINGS, &[start, end]) => {
                Meta::String(self.module.intern_str(&self.stream[start as usize..end as usize]))
            }
            (metadata::VALUE | metadata::OLD_LOCAL_TUPLE, &[ty, value]) => {
                Meta::Value(self.wrapped_constant(ty, value).map_err(|error| error.at(record.bit))?)
            }
            _ => return self.try_node(id, record, missing),
        };
        self.metadata[id] = Some(self.module.add_meta(leaf));
        Ok(())
    }

    /// A uniqued node can only be interned once its operands are decoded. A distinct node is reserved instead of waiting.
    fn try_node(&mut self, id: usize, record: StoredRecord<'_>, missing: &mut Vec<usize>) -> Result<()> {
        self.decode_node(record, missing)?;
        if missing.is_empty() {
            self.metadata[id] = Some(self.module.add_meta(self.node.as_meta()));
        } else if self.node.distinct {
            missing.clear();
            self.reserve(id);
        }
        Ok(())
    }

    fn wrapped_constant(&mut self, ty: u64, id: u64) -> Result<Value> {
        let (ty, constant) = (self.ty(ty)?, self.value(id)?);
        ensure!(constant.value.is_constant(), Unsupported, "a metadata node holds the local value {id}");
        ensure!(constant.ty == ty, Malformed, "metadata gives value {id} another type than it has");
        Ok(constant.value)
    }

    /// Decodes a record into `self.node`. Operands that are not decoded yet are left null and added to `missing`.
    fn decode_node(&mut self, record: StoredRecord<'_>, missing: &mut Vec<usize>) -> Result<()> {
        let decoded = match record.code {
            metadata::OLD_TUPLE => self.old_tuple(record.words, missing),
            _ => self.node.set_unmapped(record).and_then(|()| self.map_references(missing)),
        };
        decoded.map_err(|error| error.at(record.bit))
    }

    #[inline]
    fn map_references(&mut self, missing: &mut Vec<usize>) -> Result<()> {
        for position in self.node.shape.reference_positions(&self.node.words) {
            if let Some(id) = self.node.words[position].checked_sub(1) {
                self.node.words[position] = reference(&self.metadata, id, missing)?;
            }
        }
        Ok(())
    }

    /// Up to release 3.5: `[(type, value)...]`, where `void` is null and `metadata` marks a metadata id.
    fn old_tuple(&mut self, words: &[u64], missing: &mut Vec<usize>) -> Result<()> {
        self.node = NodeDraft::default();
        for &[ty, id] in pairs(words)? {
            let word = match self.ty(ty)? {
                TypeId::VOID => 0,
                TypeId::METADATA => reference(&self.metadata, id, missing)?,
                _ => {
                    let constant = self.wrapped_constant(ty, id)?;
                    MetaId::to_word(Some(self.module.add_meta(Meta::Value(constant))))
                }
            };
            self.node.words.push(word);
        }
        Ok(())
    }

    /// Decodes `[(kind, node)...]`, and returns `existing` with those attachments added.
    pub(super) fn attachments(
        &mut self,
        existing: AttachmentsId,
        words: &[u64],
        local: &RecordTable,
    ) -> Result<AttachmentsId> {
        let mut list: SmallVec<[Attachment; 8]> = self.module.attachments(existing).into();
        for &[kind, node] in pairs(words)? {
            let kind =
                *self.index.kinds.get(&kind).ok_or_else(|| error!(Malformed, "metadata kind {kind} is not defined"))?;
            list.push(Attachment { kind, node: self.node(node, local)? });
        }
        self.budget.spend(list.len() as u64 + 2, 8)?;
        Ok(self.module.intern_attachments(&list))
    }

    pub(super) fn attach_to_global(&mut self, global: GlobalId, words: &[u64], local: &RecordTable) -> Result<()> {
        self.module.global_mut(global).attachments =
            self.attachments(self.module.global(global).attachments, words, local)?;
        Ok(())
    }

    pub(super) fn named_metadata(&mut self) -> Result<()> {
        let (mut records, none) = (self.index.metadata_roots.named.iter(), RecordTable::default());
        while let Some(name) = records.next() {
            let list = records.next().ok_or_else(|| error!(Malformed, "a metadata name has no list").at(name.bit))?;
            let nodes = list.words.iter().map(|&id| self.node(id, &none)).collect::<Result<Vec<_>>>();
            let (nodes, name) = (nodes.map_err(|error| error.at(list.bit))?, self.intern_name(name.words)?);
            self.module.named_metadata_mut(name).extend(nodes);
        }
        Ok(())
    }
}

pub(super) fn pairs(words: &[u64]) -> Result<&[[u64; 2]]> {
    let (pairs, rest) = words.as_chunks();
    ensure!(rest.is_empty(), Malformed, "a record of pairs has an odd length");
    Ok(pairs)
}

/// A node's operand for the metadata with this id in the file. If that is not decoded, it is added to `missing`.
#[inline(always)]
fn reference(decoded: &[Option<MetaId>], id: u64, missing: &mut Vec<usize>) -> Result<u64> {
    let known = *look_up(decoded, id, "metadata")?;
    if known.is_none() {
        missing.push(to_index(id));
    }
    Ok(MetaId::to_word(known))
}
