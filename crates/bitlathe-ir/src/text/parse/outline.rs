//! Finds where each top-level item starts, without reading what is inside its brackets.

use alloc::vec::Vec;

use super::lexer::{Kind, Lexer};
use super::{Parser, Result};
use crate::text::syntax::escape::unescape;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ItemKind {
    /// `source_filename`, `target` or `module asm`.
    Header,
    Type,
    Comdat,
    AttributeGroup,
    /// A variable, an alias or an ifunc.
    Data,
    Function,
    NamedMetadata,
    Node,
    Summary,
    UseListOrder,
}

#[derive(Clone, Copy)]
pub(super) struct Item {
    pub kind: ItemKind,
    pub start: usize,
    /// Where the next item starts.
    pub end: usize,
}

const AN_ITEM: &str = "a top-level item, such as `define`, `declare` or `@name =`";

/// Whether the text has a `*` before any `ptr`.
pub(super) fn first_pointer_is_typed(text: &[u8]) -> bool {
    let mut lexer = Lexer::at(text, 0);
    loop {
        let token = lexer.next();
        match token.kind {
            Kind::Punct(b'*') => return true,
            Kind::End | Kind::Invalid => return false,
            _ if token.word() == b"ptr" => return false,
            _ => {}
        }
    }
}

/// The name of the global whose definition holds the byte at `offset`.
pub(super) fn symbol_at(text: &[u8], items: &[Item], offset: usize) -> Option<Vec<u8>> {
    let item = items.iter().rfind(|item| item.start <= offset)?;
    if !matches!(item.kind, ItemKind::Data | ItemKind::Function) {
        return None;
    }
    let mut lexer = Lexer::at(&text[..item.end], item.start);
    let mut tokens = core::iter::repeat_with(|| lexer.next());
    let name = tokens.find(|token| matches!(token.kind, Kind::Global | Kind::Invalid | Kind::End))?;
    (name.kind == Kind::Global && name.number().is_none()).then(|| unescape(name.text).into_owned())
}

impl Parser<'_> {
    pub(super) fn outline(&mut self) -> Result<Vec<Item>> {
        let mut items: Vec<Item> = Vec::new();
        while self.token.kind != Kind::End {
            if let Some(kind) = self.item_kind() {
                let start = self.token.offset;
                if let Some(last) = items.last_mut() {
                    last.end = start;
                }
                items.push(Item { kind, start, end: self.text.len() });
            }
            match self.token.kind {
                _ if items.is_empty() => return Err(self.expected(AN_ITEM)),
                Kind::Invalid => return Err(self.expected("more of this item or a new one")),
                Kind::Punct(b'(' | b'{') => self.skip_group()?,
                _ => self.skip(),
            }
        }
        Ok(items)
    }

    /// The kind of item that the current token starts, if it starts one.
    fn item_kind(&self) -> Option<ItemKind> {
        let mut ahead = self.lexer;
        let kind = match self.token.kind {
            Kind::Word => {
                return match self.token.text {
                    b"define" | b"declare" => Some(ItemKind::Function),
                    b"attributes" => Some(ItemKind::AttributeGroup),
                    b"source_filename" | b"module" => Some(ItemKind::Header),
                    b"target" if ahead.next().kind == Kind::Word => Some(ItemKind::Header),
                    b"uselistorder" | b"uselistorder_bb" => Some(ItemKind::UseListOrder),
                    _ => None,
                };
            }
            Kind::Local => ItemKind::Type,
            Kind::Comdat => ItemKind::Comdat,
            Kind::Global => ItemKind::Data,
            Kind::MetaName => ItemKind::NamedMetadata,
            Kind::Summary => ItemKind::Summary,
            Kind::Punct(b'!') if ahead.next().kind == Kind::Integer => ItemKind::Node,
            _ => return None,
        };
        (ahead.next().kind == Kind::Punct(b'=')).then_some(kind)
    }

    /// Checks that an item was read to its end.
    pub(super) fn expect_end(&self, end: usize) -> Result<()> {
        if self.token.offset == end { Ok(()) } else { Err(self.expected(AN_ITEM)) }
    }
}
