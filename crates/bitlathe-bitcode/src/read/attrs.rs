//! Decoding attribute lists and groups.

use bitlathe_ir::{Attr, AttrKind, AttrSetId, AttrsId, Slot, StrId};
use smallvec::SmallVec;

use super::decoder::Decoder;
use crate::codes::attribute;
use crate::error::{Result, ensure, error};
use crate::fields::{attribute_mask, decode_slot};
use crate::index::records::StoredRecord;
use crate::raw_attrs::{RawAttr, raw_attrs};
use crate::record::{Operands, to_index};

impl Decoder<'_> {
    /// The attribute list that a record names by its position plus one, with 0 for none.
    #[inline]
    pub(super) fn attrs(&mut self, id: u64) -> Result<AttrsId> {
        let Some(position) = to_index(id).checked_sub(1) else { return Ok(AttrsId::EMPTY) };
        match self.attribute_lists.get(position) {
            Some(&Some(attrs)) => Ok(attrs),
            _ => self.first_use_of_attrs(position),
        }
    }

    #[inline(never)]
    fn first_use_of_attrs(&mut self, position: usize) -> Result<AttrsId> {
        let record = self.index.attribute_lists.get(position);
        let record = record.ok_or_else(|| error!(Malformed, "attribute list {} is not defined", position + 1))?;
        let attrs = self.attribute_list(record).map_err(|error| error.at(record.bit))?;
        self.attribute_lists[position] = Some(attrs);
        Ok(attrs)
    }

    /// `[group id...]`, or in release 3.2 `[(slot, mask)...]`.
    fn attribute_list(&mut self, record: StoredRecord<'_>) -> Result<AttrsId> {
        let (mut operands, mut sets) = (Operands(record.words), SmallVec::<[_; 8]>::new());
        while let Some(first) = operands.optional() {
            let (slot, set) = match record.code {
                attribute::MASKS => (decode_slot(first)?, self.masked_set(operands.next()?)?),
                _ => self.group(first)?,
            };
            // Groups for the same slot are merged into a new set, which takes memory.
            self.budget.spend(self.module.attr_set(set).len() as u64, 16)?;
            sets.push((slot, set));
        }
        let attrs = self.module.intern_attrs(&sets);
        for &(_, set) in self.module.attrs(attrs) {
            self.budget.check_attributes(self.module.attr_set(set).len())?;
        }
        Ok(attrs)
    }

    fn group(&mut self, id: u64) -> Result<(Slot, AttrSetId)> {
        let found = self
            .index
            .group_positions
            .get(&id)
            .and_then(|&position| Some((position, self.index.attribute_groups.get(position)?)));
        let (position, record) = found.ok_or_else(|| error!(Malformed, "attribute group {id} is not defined"))?;
        if let Some(group) = self.groups[position] {
            return Ok(group);
        }
        let words = self.index.attribute_groups.all_words(position, record.words, self.stream)?;
        let group =
            self.decode_group(StoredRecord { words: &words, ..record }).map_err(|error| error.at(record.bit))?;
        Ok(*self.groups[position].insert(group))
    }

    /// `[id, slot, attribute...]`
    fn decode_group(&mut self, record: StoredRecord<'_>) -> Result<(Slot, AttrSetId)> {
        let mut operands = Operands(record.words);
        let (slot, words) = (operands.take(2)?[1], operands.rest());
        let mut attrs = SmallVec::<[Attr; 16]>::new();
        for raw in raw_attrs(words) {
            attrs.push(match raw? {
                RawAttr::Flag(kind) => Attr::Flag(kind),
                RawAttr::Int(kind, value) => Attr::Int(kind, value),
                RawAttr::Type(kind, ty) => Attr::Type(kind, self.ty(ty)?),
                RawAttr::Ranges(kind, ranges) => Attr::Ranges(kind, self.ranges(ranges)?),
                RawAttr::String(key, []) => Attr::String(self.intern_text(key), StrId::EMPTY),
                RawAttr::String(key, value) => Attr::String(self.intern_text(key), self.intern_text(value)),
            });
        }
        Ok((decode_slot(slot)?, self.module.intern_attr_set(&attrs)))
    }

    /// Decodes a set of release 3.2, in which each attribute is a bit or a few bits of one word.
    fn masked_set(&mut self, mask: u64) -> Result<AttrSetId> {
        use attribute_mask::{ALIGN, ALIGN_STACK, FLAGS};
        let known = FLAGS.iter().fold(ALIGN | ALIGN_STACK, |known, (bit, _)| known | 1 << bit);
        ensure!(mask & !known == 0, Unknown, "unknown attribute bits {:#x}", mask & !known);
        let field = |bits: u64| Some((mask & bits) >> bits.trailing_zeros()).filter(|&value| value != 0);
        let flags = FLAGS.iter().filter(|(bit, _)| mask >> bit & 1 != 0).map(|&(_, kind)| Attr::Flag(kind));
        let align = field(ALIGN).map(|bytes| Attr::Int(AttrKind::ALIGN, bytes));
        let align_stack = field(ALIGN_STACK).map(|exponent| Attr::Int(AttrKind::ALIGNSTACK, 1 << (exponent - 1)));
        Ok(self.module.intern_attr_set(&flags.chain(align).chain(align_stack).collect::<SmallVec<[Attr; 16]>>()))
    }
}
