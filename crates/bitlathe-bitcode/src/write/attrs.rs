//! Writing attribute groups and lists.

use bitlathe_bitstream::{Encoding::Vbr, RecordLayout};
use bitlathe_ir::{Attr, AttrKind, AttrPayload, AttrSetId, Misfit, Module};

use super::abbrevs::{NUMBER, only};
use super::constants::push_ranges;
use super::context::{ModuleWriter, WriteContext};
use crate::codes::{attribute, attribute_form as form, block};
use crate::error::{Result, ensure, error};
use crate::fields::{attribute_mask, encode_slot};
use crate::record::from_bytes;

impl ModuleWriter<'_, '_> {
    pub(super) fn attributes(&mut self) -> Result<()> {
        let WriteContext { module, numbering, forms, .. } = self.context;
        if numbering.attribute_lists.len() == 0 {
            return Ok(());
        }
        if forms.attribute_groups {
            self.block(block::ATTRIBUTE_GROUPS, 3, |inner| inner.groups())?;
        }
        self.block(block::ATTRIBUTE_LISTS, 2, |inner| {
            for &list in numbering.attribute_lists.list() {
                inner.words.clear();
                for group @ &(slot, set) in module.attrs(list) {
                    match forms.attribute_groups {
                        true => inner.words.push(numbering.group_ids[group]),
                        false => inner.words.extend([encode_slot(slot), mask(module, set)?]),
                    }
                }
                inner.out.record(if forms.attribute_groups { attribute::LIST } else { attribute::MASKS }, &inner.words);
            }
            Ok(())
        })
    }

    fn groups(&mut self) -> Result<()> {
        // A long group is mostly the text of string attributes, such as a processor's features.
        const LONG: RecordLayout<2> = RecordLayout::new(4, 3, only(attribute::GROUP), [NUMBER; 2]).with_array(Vbr(8));
        self.out.define_layout(LONG);
        for (id, &(slot, set)) in (1..).zip(&self.context.numbering.attribute_groups) {
            self.set_words(&[id, encode_slot(slot)], &[]);
            for &attr in self.context.module.attr_set(set) {
                self.context.check_fit(|release| Misfit::of_attr(attr, slot, release))?;
                self.push_attr(attr)?;
            }
            let attrs = self.words[2..].iter().copied();
            if attrs.len() < 32 || !self.out.try_record_with(LONG, attribute::GROUP, [id, encode_slot(slot)], attrs) {
                self.out.record(attribute::GROUP, &self.words);
            }
        }
        Ok(())
    }

    fn push_attr(&mut self, attr: Attr) -> Result<()> {
        let (WriteContext { module, numbering, .. }, words) = (self.context, &mut self.words);
        match attr {
            Attr::Flag(kind) => words.extend([form::FLAG, kind.code()]),
            Attr::Int(kind, value) => words.extend([form::INT, kind.code(), value]),
            Attr::Type(kind, ty) => words.extend([form::TYPE, kind.code(), numbering.ty(ty)]),
            Attr::Ranges(kind, ranges) => {
                let ranges = module.ranges(ranges);
                match kind.payload() {
                    AttrPayload::RangeList => words.extend([form::RANGE_LIST, kind.code(), ranges.iter().len() as u64]),
                    _ => words.extend([form::RANGE, kind.code()]),
                }
                push_ranges(words, ranges);
            }
            Attr::String(key, value) => {
                let texts = [key, value].map(|text| module.str(text));
                ensure!(
                    !texts.iter().any(|text| text.contains(&0)),
                    Unwritable,
                    "a string attribute holds a zero byte"
                );
                let (form, texts) =
                    if value.is_empty() { (form::KEY, &texts[..1]) } else { (form::KEY_AND_VALUE, &texts[..]) };
                words.push(form);
                for text in texts {
                    words.extend(from_bytes(text));
                    words.push(0);
                }
            }
            _ => return Err(error!(Unwritable, "no record spells the attribute {attr:?}")),
        }
        Ok(())
    }
}

/// A set as release 3.2 spells it.
fn mask(module: &Module, set: AttrSetId) -> Result<u64> {
    use attribute_mask::{ALIGN, ALIGN_STACK, FLAGS};
    let field =
        |bits: u64, value: u64| (value <= bits >> bits.trailing_zeros()).then(|| value << bits.trailing_zeros());
    module.attr_set(set).iter().try_fold(0, |mask, &attr| {
        let bits = match attr {
            Attr::Flag(kind) => FLAGS.iter().find(|flag| flag.1 == kind).map(|(bit, _)| 1 << bit),
            Attr::Int(AttrKind::ALIGN, bytes) => field(ALIGN, bytes),
            Attr::Int(AttrKind::ALIGNSTACK, bytes) => field(ALIGN_STACK, u64::from(bytes.trailing_zeros()) + 1),
            _ => None,
        };
        let name = attr.kind().map_or("string attributes", AttrKind::keyword);
        Ok(mask | bits.ok_or_else(|| error!(Unwritable, "LLVM 3.2 has no way to spell {name}"))?)
    })
}
