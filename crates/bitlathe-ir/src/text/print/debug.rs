//! Debug-info nodes, printed as the table of shapes describes them.

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::output::Result;
use super::plans::PlanEntry;
use super::printer::Printer;
use crate::debug_info::dwarf::OP_CONSTS;
use crate::text::syntax::debug::{
    IS_UNSIGNED, LANGUAGE_IS_NAME, PACKED, PackedField, RATIONAL, SIGNED_FIXED, VIRTUALITY, stored_as, unrotate,
};
use crate::text::syntax::dwarf::{LANGUAGE_NAMES, NumberNames};
use crate::text::syntax::integer::{push_signed, push_wide};
use crate::text::syntax::release::TextChange;
use crate::{Column, Field, Form, MetaId, Node, NodeKind, Vocabulary};

/// The `spFlags` of a subprogram. Before LLVM 8 they were separate fields, which are combined here.
fn subprogram_flags(node: Node<'_>) -> u64 {
    let older =
        |packed: &PackedField| Some((node.number(Field::from_keyword(packed.label)?)? & packed.mask()) << packed.shift);
    let replaced = PACKED.iter().filter(|packed| packed.within == Some(Field::SpFlags));
    node.number(Field::SpFlags).unwrap_or_else(|| replaced.filter_map(older).sum())
}

/// The node whose fields are being printed, and whether any field has been printed yet.
struct OpenFields<'m> {
    node: Node<'m>,
    started: bool,
}

impl Printer<'_> {
    pub(super) fn debug_node(&mut self, node: Node<'_>) -> Result {
        self.put(node.kind().keyword());
        self.put("(");
        let mut fields = OpenFields { node, started: false };
        for &entry in &Rc::clone(self.plans.of(node.shape())).printed {
            match entry {
                PlanEntry::Column(column) => self.column(&mut fields, column)?,
                PlanEntry::Packed(packed) => self.packed(&mut fields, packed),
                PlanEntry::Tail => self.tail(&mut fields)?,
            }
        }
        self.put(")");
        Ok(())
    }

    fn field_label(&mut self, fields: &mut OpenFields<'_>, label: &str) {
        self.put_if(core::mem::replace(&mut fields.started, true), ", ");
        self.put(label);
        self.put(": ");
    }

    fn column(&mut self, fields: &mut OpenFields<'_>, column: &Column) -> Result {
        let (node, field) = (fields.node, stored_as(column.field, self.release));
        if let Some(id) = node.reference(field) {
            return self.reference_field(fields, column, id);
        }
        let stored = node.number(field);
        let word = match field {
            Field::SpFlags => subprogram_flags(node),
            // The bounds of older subranges are plain numbers.
            Field::LowerBound => stored.map_or(0, unrotate),
            _ => stored.unwrap_or(column.default),
        };
        let shown = match field {
            Field::VirtualIndex => word != 0 || subprogram_flags(node) & VIRTUALITY != 0,
            Field::Checksum => node.number(Field::ChecksumKind).is_some_and(|kind| kind != 0),
            Field::Factor => word != 0 && node.number(Field::Kind) != Some(RATIONAL),
            Field::Count | Field::LowerBound => stored.is_some(),
            _ => column.always || word != column.default,
        };
        if shown && field == Field::Language && word & LANGUAGE_IS_NAME != 0 {
            self.field_label(fields, "sourceLanguageName");
            self.named_number(&LANGUAGE_NAMES, word & !LANGUAGE_IS_NAME);
        } else if shown {
            self.field_label(fields, column.field.keyword());
            self.number_in_form(column.form, word);
        }
        Ok(())
    }

    fn reference_field(&mut self, fields: &mut OpenFields<'_>, column: &Column, id: MetaId) -> Result {
        let module = self.module;
        let label = column.field.keyword();
        let number = match column.form {
            Form::Extent => module.meta_value(id).and_then(|value| module.as_int(value)),
            Form::Bound => {
                module.meta_value(id).and_then(|value| module.as_signed_int(value)).map(|bound| bound as u64)
            }
            Form::ExpressionBound => {
                match module.node(id).filter(|node| node.kind() == NodeKind::Expression).map(Node::tail) {
                    Some(&[OP_CONSTS, bound]) => Some(bound),
                    _ => None,
                }
            }
            _ => None,
        };
        let keeps_empty = column.always || (column.field == Field::Source && self.has(TextChange::EmptySource));
        match (module.meta_str(id).filter(|_| column.form == Form::String), number) {
            (Some([]), _) if !keeps_empty => {}
            (_, Some(0)) if column.form == Form::Extent => {}
            (Some(text), _) => {
                self.field_label(fields, label);
                self.string("", text);
            }
            (_, Some(number)) => {
                self.field_label(fields, label);
                self.number_in_form(column.form, number);
            }
            (None, None) => {
                self.field_label(fields, label);
                self.metadata(id)?;
            }
        }
        Ok(())
    }

    /// Prints the word of a field that refers to no metadata: a number, or else `null`.
    fn number_in_form(&mut self, form: Form, word: u64) {
        match form {
            Form::Metadata | Form::TypedBound | Form::Hidden => self.put("null"),
            Form::String => self.put("\"\""),
            Form::Unsigned(_) | Form::Extent => self.number("", word),
            Form::Biased => self.number("", word.wrapping_sub(1)),
            Form::Signed => push_signed(&mut self.out.bytes, (word as i32).into()),
            Form::Bound | Form::ExpressionBound => push_signed(&mut self.out.bytes, word as i64),
            Form::Boolean => self.put(if word == 0 { "false" } else { "true" }),
            Form::Named(vocabulary) => self.named_number(NumberNames::of(vocabulary), word),
            Form::Flags(vocabulary) => self.flag_names(vocabulary, word),
        }
    }

    pub(super) fn named_number(&mut self, names: &NumberNames, number: u64) {
        match names.name(number) {
            Some(name) => [names.prefix, name].into_iter().for_each(|text| self.put(text)),
            None => self.number("", number),
        }
    }

    fn flag_names(&mut self, vocabulary: Vocabulary, flags: u64) {
        const ACCESS: u64 = 3;
        const INHERITANCE: u64 = 3 << 16;
        const INDIRECT_VIRTUAL_BASE: u64 = 0x24;
        let names = NumberNames::of(vocabulary);
        let indirect = if flags & INDIRECT_VIRTUAL_BASE == INDIRECT_VIRTUAL_BASE { INDIRECT_VIRTUAL_BASE } else { 0 };
        let groups = if vocabulary == Vocabulary::NodeFlags { [ACCESS, INHERITANCE, indirect] } else { [0; 3] };
        let mut left = flags;
        for mask in groups.into_iter().chain((0..32).map(|bit| 1 << bit)) {
            if left & mask != 0 && names.name(left & mask).is_some() {
                self.put_if(left != flags, " | ");
                self.named_number(names, left & mask);
                left &= !mask;
            }
        }
        if left != 0 || flags == 0 {
            self.number(if left == flags { "" } else { " | " }, left);
        }
    }

    fn packed(&mut self, fields: &mut OpenFields<'_>, packed: &PackedField) {
        let word = match packed.within {
            Some(field) => fields.node.number(field),
            None => fields.node.words().first().copied(),
        };
        let (word, is_flag) = (word.unwrap_or(0), packed.within.is_none());
        let value = word >> packed.shift & packed.mask();
        if value != 0 || (!is_flag && word != 0 && packed.form == Form::Boolean) {
            self.field_label(fields, packed.label);
            self.number_in_form(packed.form, value);
        }
    }

    fn tail(&mut self, fields: &mut OpenFields<'_>) -> Result {
        let node = fields.node;
        match node.kind() {
            NodeKind::Generic if !node.tail().is_empty() => {
                self.field_label(fields, "operands");
                self.listed_operands(node)?;
            }
            NodeKind::Enumerator => {
                let signed = node.words().first().is_none_or(|flags| flags & IS_UNSIGNED == 0);
                match node.number(Field::Value) {
                    Some(value) => self.wide_field(fields, "value", &[value], 64, signed),
                    None => {
                        self.wide_field(fields, "value", node.tail(), node.number(Field::BitWidth).unwrap_or(0), signed)
                    }
                }
            }
            NodeKind::FixedPointType if node.number(Field::Kind) == Some(RATIONAL) => {
                let (mut rest, signed) = (node.tail(), node.number(Field::Encoding) == Some(SIGNED_FIXED));
                for label in ["numerator", "denominator"] {
                    // Each integer starts with a word that holds its count of words in the high half and its width in
                    // the low half.
                    let head = rest.split_off_first().copied().unwrap_or(0);
                    let words = rest.split_off(..(head >> 32) as usize).unwrap_or_default();
                    self.wide_field(fields, label, words, head, signed);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn wide_field(&mut self, fields: &mut OpenFields<'_>, label: &str, rotated: &[u64], bits: u64, signed: bool) {
        self.field_label(fields, label);
        let words: Vec<u64> = rotated.iter().copied().map(unrotate).collect();
        push_wide(&mut self.out.bytes, &words, bits as u32, signed);
    }
}
