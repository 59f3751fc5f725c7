//! Finds where each top-level item starts, without reading what is inside its brackets.

use alloc::vec::Vec;

use super::error::Result;
use super::lexer::{Lexer, TokenKind};
use super::parser::Parser;
use crate::text::syntax::escape::unescape;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TopItemKind {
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
pub(super) struct TopItem {
    pub kind: TopItemKind,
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
            TokenKind::Punct(b'*') => return true,
            TokenKind::End | TokenKind::Invalid => return false,
            _ if token.word() == b"ptr" => return false,
            _ => {}
        }
    }
}

/// The name of the global whose definition holds the byte at `offset`.
pub(super) fn symbol_at(text: &[u8], items: &[TopItem], offset: usize) -> Option<Vec<u8>> {
    let item = items.iter().rfind(|item| item.start <= offset)?;
    if !matches!(item.kind, TopItemKind::Data | TopItemKind::Function) {
        return None;
    }
    let mut lexer = Lexer::at(&text[..item.end], item.start);
    let mut tokens = core::iter::repeat_with(|| lexer.next());
    let name = tokens.find(|token| matches!(token.kind, TokenKind::Global | TokenKind::Invalid | TokenKind::End))?;
    (name.kind == TokenKind::Global && name.number().is_none()).then(|| unescape(name.text).into_owned())
}

impl Parser<'_> {
    pub(super) fn outline(&mut self) -> Result<Vec<TopItem>> {
        let mut items: Vec<TopItem> = Vec::new();
        while self.token.kind != TokenKind::End {
            if let Some(kind) = self.item_kind() {
                let start = self.token.offset;
                if let Some(last) = items.last_mut() {
                    last.end = start;
                }
                items.push(TopItem { kind, start, end: self.text.len() });
            }
            match self.token.kind {
                _ if items.is_empty() => return Err(self.expected(AN_ITEM)),
                TokenKind::Invalid => return Err(self.expected("more of this item or a new one")),
                TokenKind::Punct(b'(' | b'{') => self.skip_group()?,
                _ => self.skip(),
            }
        }
        Ok(items)
    }

    /// The kind of item that the current token starts, if it starts one.
    fn item_kind(&self) -> Option<TopItemKind> {
        let mut ahead = self.lexer;
        let kind = match self.token.kind {
            TokenKind::Word => {
                return match self.token.text {
                    b"define" | b"declare" => Some(TopItemKind::Function),
                    b"attributes" => Some(TopItemKind::AttributeGroup),
                    b"source_filename" | b"module" => Some(TopItemKind::Header),
                    b"target" if ahead.next().kind == TokenKind::Word => Some(TopItemKind::Header),
                    b"uselistorder" | b"uselistorder_bb" => Some(TopItemKind::UseListOrder),
                    _ => None,
                };
            }
            TokenKind::Local => TopItemKind::Type,
            TokenKind::Comdat => TopItemKind::Comdat,
            TokenKind::Global => TopItemKind::Data,
            TokenKind::MetaName => TopItemKind::NamedMetadata,
            TokenKind::Summary => TopItemKind::Summary,
            TokenKind::Punct(b'!') if ahead.next().kind == TokenKind::Integer => TopItemKind::Node,
            _ => return None,
        };
        (ahead.next().kind == TokenKind::Punct(b'=')).then_some(kind)
    }

    /// Checks that an item was read to its end.
    pub(super) fn expect_end(&self, end: usize) -> Result<()> {
        if self.token.offset == end { Ok(()) } else { Err(self.expected(AN_ITEM)) }
    }
}
