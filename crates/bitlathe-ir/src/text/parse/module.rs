//! Reads the top-level items in the order that their references need. The header, comdats and named metadata are read
//! here.

use alloc::vec::Vec;

use super::error::{Result, TextFault};
use super::lexer::{TokenKind, decimal};
use super::outline::{TopItem, TopItemKind, symbol_at};
use super::parser::Parser;
use crate::datalayout::{DataLayout, TypeLayouts};
use crate::text::syntax::release::TextChange;
use crate::{AsmProperties, ComdatSelection, Module};

impl Parser<'_> {
    pub(super) fn module(mut self) -> Result<Module> {
        let items = self.outline()?;
        match self.read_items(&items) {
            Ok(()) => Ok(self.module),
            Err(fault) => {
                let symbol = symbol_at(self.text, &items, fault.offset());
                Err(fault.in_symbol(symbol))
            }
        }
    }

    fn read_items(&mut self, items: &[TopItem]) -> Result<()> {
        self.module.header_mut().had_summary = items.iter().any(|item| item.kind == TopItemKind::Summary);
        self.read_each(items, TopItemKind::Header, Self::header_item)?;
        self.read_each(items, TopItemKind::Comdat, Self::comdat_definition)?;
        self.start_each(items, TopItemKind::Type, |parser, _| parser.declare_type())?;
        self.read_each(items, TopItemKind::Type, Self::type_definition)?;
        self.read_each(items, TopItemKind::AttributeGroup, Self::attribute_group)?;
        self.start_each(items, TopItemKind::Node, Self::declare_node)?;
        self.globals(items)?;
        self.start_each(items, TopItemKind::NamedMetadata, |parser, item| {
            parser.named_metadata()?;
            parser.expect_end(item.end)
        })?;
        // Nodes that nothing mentions have not been read yet, and must be well formed too.
        self.start_each(items, TopItemKind::Node, |parser, _| parser.metadata().map(drop))?;
        self.check_promised_blocks()
    }

    fn start_each(
        &mut self,
        items: &[TopItem],
        kind: TopItemKind,
        mut read: impl FnMut(&mut Self, TopItem) -> Result<()>,
    ) -> Result<()> {
        for &item in items.iter().filter(|item| item.kind == kind) {
            self.seek(item.start);
            read(self, item)?;
        }
        Ok(())
    }

    fn read_each(&mut self, items: &[TopItem], kind: TopItemKind, read: fn(&mut Self) -> Result<()>) -> Result<()> {
        self.start_each(items, kind, |parser, item| {
            read(parser)?;
            parser.expect_end(item.end)
        })
    }

    /// Reads the heads of all globals first, so that initializers and bodies can refer to any of them.
    fn globals(&mut self, items: &[TopItem]) -> Result<()> {
        let mut heads = Vec::new();
        for item in items {
            let read_head = match item.kind {
                TopItemKind::Data => Self::data_head,
                TopItemKind::Function => Self::function_head,
                _ => continue,
            };
            self.seek(item.start);
            let head = read_head(self)?;
            heads.extend(head.map(|head| (head, self.token.offset, item.end)));
        }
        for (head, rest, end) in heads {
            self.seek(rest);
            self.finish_global(head)?;
            self.expect_end(end)?;
        }
        Ok(())
    }

    fn header_item(&mut self) -> Result<()> {
        match self.advance().text {
            b"source_filename" => {
                self.expect(b'=')?;
                self.module.header_mut().source_filename = Some(self.string()?.into());
            }
            b"module" => self.module_asm()?,
            _ if self.eat_word("triple") => {
                self.expect(b'=')?;
                self.module.header_mut().triple = self.string()?.into();
            }
            _ if self.eat_word("datalayout") => {
                self.expect(b'=')?;
                let (offset, text) = (self.token.offset, self.string()?);
                self.layouts =
                    TypeLayouts::new(DataLayout::parse(&text).map_err(|error| TextFault::new(offset, error))?);
                self.named_spaces = text.split(|&byte| byte == b'-').filter_map(named_space).collect();
                self.module.header_mut().data_layout = text.into();
            }
            _ => return Err(self.expected("`triple` or `datalayout`")),
        }
        Ok(())
    }

    /// Reads what follows `module`: `asm`, any properties, and the lines of assembly.
    fn module_asm(&mut self) -> Result<()> {
        self.expect_word("asm")?;
        let mut properties = AsmProperties::default();
        let offset = self.token.offset;
        if self.at(b'(') {
            self.list(b"()", |parser| {
                let name = parser.expect_kind(TokenKind::Label, "a property, such as `target_cpu:`")?;
                let is_known = properties.set(name.text, &parser.string()?);
                is_known
                    .then_some(())
                    .ok_or_else(|| parser.expected_at(name.offset, "`target_features:` or `target_cpu:`"))
            })?;
            self.require_since(properties.releases(), offset, "`module asm` with properties")?;
        }
        loop {
            let line = self.string()?;
            // From LLVM 23, an empty string is an empty line. Before, it added nothing.
            let has_blocks = self.has(TextChange::AsmBlocks);
            self.module.header_mut().push_asm(if line.is_empty() && has_blocks { b"\n" } else { &line }, &properties);
            if !has_blocks || self.token.kind != TokenKind::String {
                return Ok(());
            }
        }
    }

    fn comdat_definition(&mut self) -> Result<()> {
        let token = self.advance();
        let name = self.text_of(token)?;
        if self.module.find_comdat(self.module.str(name)).is_some() {
            return Err(TextFault::new(token.offset, "this name is already defined"));
        }
        self.expect(b'=')?;
        self.expect_word("comdat")?;
        let selection = self.expect_keyword(ComdatSelection::from_keyword, "a selection kind, such as `any`")?;
        let comdat = self.module.intern_comdat(name);
        self.module.set_comdat_selection(comdat, selection);
        Ok(())
    }

    fn named_metadata(&mut self) -> Result<()> {
        let token = self.expect_kind(TokenKind::MetaName, "a name")?;
        let name = self.text_of(token)?;
        self.expect(b'=')?;
        self.expect(b'!')?;
        self.module.named_metadata_mut(name);
        self.list(b"{}", |parser| {
            let node = parser.node()?;
            parser.module.named_metadata_mut(name).push(node);
            Ok(())
        })
    }
}

/// The name and the number in an item of a data layout such as `p2(name):32:32`.
fn named_space(item: &[u8]) -> Option<(Vec<u8>, u32)> {
    let mut parts = item.split(|byte| b"()".contains(byte));
    let number = parts.next()?.rsplit(u8::is_ascii_alphabetic).next()?;
    Some((parts.next()?.into(), decimal(number).unwrap_or(0).try_into().ok()?))
}
