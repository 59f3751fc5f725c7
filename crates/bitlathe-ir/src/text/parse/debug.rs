//! The fields of debug-info nodes, read as the table of shapes describes them.

use alloc::vec::Vec;

use super::cursor::IntegerLiteral;
use super::error::{Result, TextFault};
use super::lexer::{Lexer, TokenKind};
use super::open_node::OpenNode;
use super::parser::Parser;
use crate::debug_info::dwarf::{OP_CONSTS, SP_FLAG_DEFINITION};
use crate::text::syntax::debug::{IS_UNSIGNED, LANGUAGE_IS_NAME, PACKED, PackedField, rotate, stored_as};
use crate::text::syntax::dwarf::{LANGUAGE_NAMES, NumberNames, OPERATIONS};
use crate::text::syntax::release::TextChange;
use crate::{Column, Escaped, Field, Form, Meta, MetaId, Node, NodeKind, Shape, TypeId, Vocabulary};

/// `OpenNode::given` has a bit for each field. A column uses the position of its word, the packed fields start here,
/// and the fields that `irregular_field` reads come last.
const FIRST_PACKED_BIT: usize = 32;
const FIRST_IRREGULAR_BIT: usize = FIRST_PACKED_BIT + PACKED.len();

impl Parser<'_> {
    /// Starts a node with the default of every word that the release writes.
    pub(super) fn push_defaults(&mut self, shape: Shape) {
        self.words.push(shape.first_word(self.has(TextChange::SizeReferences)));
        let columns = shape.columns().iter().take_while(|column| column.releases.first() <= self.release);
        self.words.extend(columns.map(|column| column.default));
    }

    /// Reads one field. If its value is metadata, this stops before the value and returns true, so that the caller can
    /// read it without recursion.
    pub(super) fn field(&mut self, open: &mut OpenNode<'_>) -> Result<bool> {
        let kind = open.shape.kind();
        if kind == NodeKind::Expression {
            let element = self.expression_element()?;
            self.words.push(element);
            return Ok(false);
        }
        let label = self.expect_kind(TokenKind::Label, "a field, such as `name:`")?;
        let field = str::from_utf8(label.text).ok().and_then(Field::from_keyword);
        let position = field.and_then(|field| open.shape.position(stored_as(field, self.release)));
        let column = position.map(|position| (position, &open.shape.columns()[position - 1]));
        if let Some((position, column)) = column.filter(|(_, column)| column.form != Form::Hidden) {
            self.require_since(
                column.releases,
                label.offset,
                format_args!("the field `{}` of `!{kind}`", column.field),
            )?;
            mark_given(open, position, label.offset)?;
            open.target = position;
            let word = self.column_value(column)?;
            self.words[open.first + position] = word.unwrap_or(0);
            return Ok(word.is_none());
        }
        match PACKED.iter().position(|packed| packed.kind == kind && packed.label.as_bytes() == label.text) {
            Some(index) => {
                mark_given(open, FIRST_PACKED_BIT + index, label.offset)?;
                self.packed_field(open, &PACKED[index], label.offset)?;
            }
            None => self.irregular_field(open, label.text, label.offset)?,
        }
        Ok(false)
    }

    /// Reads the value of a field and returns its word. Returns `None`, reading nothing, if the value is metadata.
    fn column_value(&mut self, column: &Column) -> Result<Option<u64>> {
        let is_number = self.token.is_integer();
        let reference = match column.form {
            Form::String => {
                let text = self.string()?;
                let kept = !text.is_empty() || (column.field == Field::Source && self.has(TextChange::EmptySource));
                kept.then(|| self.module.add_meta_str(text))
            }
            Form::Extent if !self.has(TextChange::SizeReferences) => return self.unsigned(u64::MAX).map(Some),
            Form::Extent if is_number => self.unsigned(u64::MAX).map(|size| Some(self.wrapped_number(size)))?,
            Form::Bound | Form::TypedBound if is_number => {
                self.signed::<i64>().map(|bound| Some(self.wrapped_number(bound as u64)))?
            }
            Form::ExpressionBound if is_number => {
                let words = [Shape::EXPRESSION.first_word(false), OP_CONSTS, self.signed::<i64>()? as u64];
                Some(self.module.add_meta(Meta::Node(Node::new(Shape::EXPRESSION, false, &words))))
            }
            Form::Metadata | Form::Extent | Form::Bound | Form::TypedBound | Form::ExpressionBound => {
                return Ok(self.eat_word("null").then_some(0));
            }
            form => return self.number_in_form(form).map(Some),
        };
        Ok(Some(MetaId::to_word(reference)))
    }

    fn wrapped_number(&mut self, number: u64) -> MetaId {
        let value = self.module.int(TypeId::I64, number);
        self.module.add_meta(Meta::Value(value))
    }

    fn number_in_form(&mut self, form: Form) -> Result<u64> {
        match form {
            Form::Unsigned(bits) => self.unsigned(u64::MAX >> (64 - bits)),
            Form::Signed => Ok(i64::from(self.signed::<i32>()?) as u64),
            Form::Biased => Ok(self.u32()?.wrapping_add(1).into()),
            Form::Named(vocabulary) => self.named_number(NumberNames::of(vocabulary)),
            Form::Flags(vocabulary) => {
                let mut flags = self.named_number(NumberNames::of(vocabulary))?;
                while self.eat(b'|') {
                    flags |= self.named_number(NumberNames::of(vocabulary))?;
                }
                Ok(flags)
            }
            _ => self.expect_listed(&[(0, "false"), (1, "true")], "`true` or `false`"),
        }
    }

    fn named_number(&mut self, names: &NumberNames) -> Result<u64> {
        if self.token.is_integer() {
            return self.u32().map(u64::from);
        }
        let number = self.keyword(|word| names.number(word.as_bytes()));
        number.ok_or_else(|| {
            self.expected(format_args!("a number or a name such as `{}{}`", names.prefix, names.rows[1].1))
        })
    }

    fn expression_element(&mut self) -> Result<u64> {
        if self.token.is_integer() {
            return self.unsigned(u64::MAX);
        }
        let encodings = NumberNames::of(Vocabulary::Encodings);
        let number = |word: &str| OPERATIONS.number(word.as_bytes()).or_else(|| encodings.number(word.as_bytes()));
        self.expect_keyword(number, "a number or an operation, such as `DW_OP_deref`")
    }

    fn packed_field(&mut self, open: &OpenNode<'_>, packed: &PackedField, offset: usize) -> Result<()> {
        let position = packed.within.and_then(|field| open.shape.position(field)).unwrap_or(0);
        let needs = if packed.kind == NodeKind::Label { open.shape.fixed_len() - 1 } else { position };
        self.require(open.first + needs < self.words.len(), offset)?;
        let value = self.number_in_form(packed.form)? & packed.mask();
        // `spFlags` overrides the older fields that it replaced.
        if position == 0 || open.given >> position & 1 == 0 {
            let word = &mut self.words[open.first + position];
            *word = *word & !(packed.mask() << packed.shift) | value << packed.shift;
        }
        Ok(())
    }

    /// Reads a field that is neither a column nor some bits of one.
    fn irregular_field(&mut self, open: &mut OpenNode<'_>, label: &[u8], offset: usize) -> Result<()> {
        let index = match (open.shape.kind(), label) {
            (NodeKind::Enumerator, b"value") | (NodeKind::FixedPointType, b"numerator") => 0,
            (NodeKind::FixedPointType, b"denominator") => 1,
            (NodeKind::Generic, b"operands") => {
                (open.in_list, open.fresh) = (true, true);
                mark_given(open, FIRST_IRREGULAR_BIT, offset)?;
                return self.expect(b'{');
            }
            (NodeKind::CompileUnit, b"sourceLanguageName") => {
                self.require(self.has(TextChange::LanguageNames), offset)?;
                let position = open.shape.position(Field::Language).unwrap_or(0);
                self.words[open.first + position] = self.named_number(&LANGUAGE_NAMES)? | LANGUAGE_IS_NAME;
                return mark_given(open, position, offset);
            }
            (kind, _) => {
                return Err(TextFault::new(offset, format_args!("`!{kind}` has no field `{}`", Escaped(label))));
            }
        };
        self.token.integer()?;
        open.wide[index] = Some(self.advance().offset);
        mark_given(open, FIRST_IRREGULAR_BIT + index, offset)
    }

    /// Checks that every required field was given, and adds the words that depend on several fields.
    pub(super) fn complete_fields(&mut self, open: &OpenNode<'_>) -> Result<()> {
        let (shape, kind) = (open.shape, open.shape.kind());
        let fault = |message| Err(TextFault::new(open.offset, format_args!("this `!{kind}` {message}")));
        let missing = |(index, column): &(usize, &Column)| column.required && open.given >> (index + 1) & 1 == 0;
        if let Some((_, column)) = shape.columns().iter().enumerate().find(missing) {
            return Err(TextFault::new(
                open.offset,
                format_args!("expected the field `{}` in this `!{kind}`", column.field),
            ));
        }
        let word = |field| shape.position(field).map_or(0, |position| self.words[open.first + position]);
        match kind {
            NodeKind::Location if word(Field::Scope) == 0 => return fault("needs a scope other than `null`"),
            NodeKind::CompileUnit | NodeKind::AssignId if !open.distinct => return fault("must be `distinct`"),
            NodeKind::Subprogram if word(Field::SpFlags) & SP_FLAG_DEFINITION != 0 && !open.distinct => {
                return fault("is a definition, and so must be `distinct`");
            }
            NodeKind::Subprogram if word(Field::Type) == 0 && self.has(TextChange::SubprogramsNeedTypes) => {
                return fault("needs a `type`");
            }
            NodeKind::File if word(Field::ChecksumKind) == 0 && word(Field::Checksum) != 0 => {
                return fault("has a `checksum` without a `checksumkind`");
            }
            // A file without `source` has a shorter record. It does not store a null.
            NodeKind::File if word(Field::Source) == 0 => self.words.truncate(self.words.len() - 1),
            NodeKind::Enumerator if open.wide[0].is_none() => return fault("needs a `value`"),
            NodeKind::Enumerator => {
                let unsigned = self.words[open.first] & IS_UNSIGNED != 0;
                let (bits, words) = self.wide_field(open.wide[0], unsigned)?;
                self.words[open.first + 1] = bits;
                self.words.extend(words);
            }
            NodeKind::FixedPointType => {
                for offset in open.wide {
                    let (bits, words) = self.wide_field(offset, false)?;
                    self.words.push((words.len() as u64) << 32 | bits);
                    self.words.extend(words);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The width and the encoded words of the integer at `offset`. Like compilers, this uses 64 bits if the number
    /// fits.
    fn wide_field(&self, offset: Option<usize>, unsigned: bool) -> Result<(u64, Vec<u64>)> {
        let Some(offset) = offset else { return Ok((64, Vec::from([0]))) };
        let IntegerLiteral { negative, magnitude } = Lexer::at(self.text, offset).next().integer()?;
        if negative && unsigned {
            return Err(TextFault::new(offset, "an unsigned value cannot be negative"));
        }
        let is_least = negative && magnitude.is_power_of_two();
        let bits = (magnitude.bit_length() as u32 + u32::from(!unsigned && !is_least)).max(64);
        let mut words = magnitude.into_words(negative, bits);
        words.resize(words.len().max(1), 0);
        Ok((bits.into(), words.into_iter().map(rotate).collect()))
    }
}

fn mark_given(open: &mut OpenNode<'_>, bit: usize, offset: usize) -> Result<()> {
    if open.given >> bit & 1 != 0 {
        return Err(TextFault::new(offset, "this field was already given"));
    }
    open.given |= 1 << bit;
    Ok(())
}
