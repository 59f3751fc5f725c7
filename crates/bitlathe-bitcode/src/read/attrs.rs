//! Decoding attribute lists and groups.

use bitlathe_ir::{Attr, AttrKind, AttrPayload, AttrSetId, AttrsId, Slot, StrId};
use smallvec::SmallVec;

use super::Decoder;
use super::ranges::RawRanges;
use crate::codes::{attribute, attribute_form as form, block};
use crate::error::{Result, ensure, error};
use crate::fields::{attribute_mask, decode_slot};
use crate::index::records::Record;
use crate::record::{Operands, to_index, unknown_record};

/// One attribute as a group spells it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum RawAttr<'a> {
    Flag(AttrKind),
    Int(AttrKind, u64),
    Type(AttrKind, u64),
    Ranges(AttrKind, RawRanges<'a>),
    String(&'a [u64], &'a [u64]),
}

/// The attributes in a group's record, after its id and slot.
pub(crate) fn raw_attrs(words: &[u64]) -> impl Iterator<Item = Result<RawAttr<'_>>> {
    let mut operands = Operands(words);
    core::iter::from_fn(move || Some(raw_attr(operands.optional()?, &mut operands)))
}

fn raw_attr<'a>(form: u64, operands: &mut Operands<'a>) -> Result<RawAttr<'a>> {
    match form {
        form::KEY => return Ok(RawAttr::String(operands.terminated()?, &[])),
        form::KEY_AND_VALUE => return Ok(RawAttr::String(operands.terminated()?, operands.terminated()?)),
        _ => {}
    }
    let code = operands.next()?;
    let kind = AttrKind::from_code(code).ok_or_else(|| error!(Unknown, "unknown attribute {code}"))?;
    let was_once_a_flag = matches!(kind, AttrKind::BYVAL | AttrKind::SRET | AttrKind::INALLOCA | AttrKind::UWTABLE);
    Ok(match (form, kind.payload()) {
        (form::FLAG, AttrPayload::Flag) => RawAttr::Flag(kind),
        (form::FLAG, _) | (form::TYPE_OMITTED, AttrPayload::Type) if was_once_a_flag => RawAttr::Flag(kind),
        (form::INT, AttrPayload::Int) => RawAttr::Int(kind, operands.next()?),
        (form::TYPE, AttrPayload::Type) => RawAttr::Type(kind, operands.next()?),
        (form::RANGE, AttrPayload::Range) => RawAttr::Ranges(kind, RawRanges::take(operands, 1)?),
        (form::RANGE_LIST, AttrPayload::RangeList) => {
            let count = operands.next()?;
            RawAttr::Ranges(kind, RawRanges::take(operands, count)?)
        }
        _ => return Err(error!(Unknown, "unknown form {form} of the attribute {}", kind.keyword())),
    })
}

impl Decoder<'_> {
    /// The attribute list that a record names: its position plus one, or 0 for none.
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
    fn attribute_list(&mut self, record: Record<'_>) -> Result<AttrsId> {
        let (mut operands, mut sets) = (Operands(record.words), SmallVec::<[_; 8]>::new());
        while let Some(first) = operands.optional() {
            let (slot, set) = match record.code {
                attribute::LIST => self.group(first)?,
                attribute::MASKS => (decode_slot(first)?, self.masked_set(operands.next()?)?),
                code => return Err(unknown_record(block::ATTRIBUTE_LISTS, code)),
            };
            // Sets that share a slot are joined into a new one.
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
        let group = self.decode_group(Record { words: &words, ..record }).map_err(|error| error.at(record.bit))?;
        Ok(*self.groups[position].insert(group))
    }

    /// `[id, slot, attribute...]`
    fn decode_group(&mut self, record: Record<'_>) -> Result<(Slot, AttrSetId)> {
        let (attribute::GROUP, [_, slot, words @ ..]) = (record.code, record.words) else {
            return Err(unknown_record(block::ATTRIBUTE_GROUPS, record.code));
        };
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
        Ok((decode_slot(*slot)?, self.module.intern_attr_set(&attrs)))
    }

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
