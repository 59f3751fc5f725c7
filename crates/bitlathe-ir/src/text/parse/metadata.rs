//! Metadata. When `!N` is first mentioned, the parser jumps to its definition, reads it and comes back.
//!
//! A node is therefore created after its operands, which lets the module give equal nodes the same id. Only a node in a
//! cycle needs an id before it is complete.

use smallvec::SmallVec;

use super::error::{Result, TextFault};
use super::lexer::TokenKind;
use super::open_node::{Detour, OpenNode};
use super::outline::TopItem;
use super::parser::Parser;
use super::state::NodeDefinition;
use crate::{Attachment, Meta, MetaId, Node, NodeKind, Shape};

type OpenNodes<'t> = SmallVec<[OpenNode<'t>; 4]>;

impl<'t> Parser<'t> {
    pub(super) fn declare_node(&mut self, item: TopItem) -> Result<()> {
        self.expect(b'!')?;
        let number = self.u32()?;
        if self.nodes.get(number).is_some() {
            return Err(TextFault::new(item.start, "this number is already defined"));
        }
        self.nodes.insert(number, NodeDefinition::Unread { start: self.lexer.offset(), end: item.end });
        Ok(())
    }

    /// `!kind !node`
    pub(super) fn attachment(&mut self) -> Result<Attachment> {
        let token = self.expect_kind(TokenKind::MetaName, "an attachment, such as `!dbg`")?;
        let kind = self.text_of(token)?;
        self.module.declare_attachment_kind(kind);
        Ok(Attachment { kind, node: self.node()? })
    }

    /// Reads metadata that must be a node.
    pub(super) fn node(&mut self) -> Result<MetaId> {
        let (token, id) = (self.token, self.metadata()?);
        self.module.node(id).map(|_| id).ok_or_else(|| self.expected_at(token.offset, "a metadata node"))
    }

    pub(super) fn skip_node(&mut self) -> Result<()> {
        if !self.eat(b'!') {
            self.expect_kind(TokenKind::MetaName, "a metadata node")?;
        }
        if self.eat_if(self.token.kind == TokenKind::Integer) { Ok(()) } else { self.skip_group() }
    }

    /// Reads a node, a string or a typed constant.
    pub(super) fn metadata(&mut self) -> Result<MetaId> {
        let mut stack = OpenNodes::new();
        let mut done = self.start_metadata(&mut stack)?;
        while let Some(open) = stack.last_mut() {
            match done.map(|id| MetaId::to_word(Some(id))) {
                Some(word) if open.in_list => self.words.push(word),
                Some(word) => self.words[open.first + open.target] = word,
                None => {}
            }
            done = match self.reach_operand(open)? {
                true => self.start_metadata(&mut stack)?,
                false => stack.pop().map(|open| self.close_node(open)).transpose()?,
            };
        }
        done.ok_or_else(|| self.expected("metadata"))
    }

    /// Reads metadata that has no operands or was read before, and returns it. Any other node is opened and pushed on
    /// `stack`.
    fn start_metadata(&mut self, stack: &mut OpenNodes<'t>) -> Result<Option<MetaId>> {
        let offset = self.token.offset;
        if self.token.kind == TokenKind::MetaName {
            stack.push(self.open_node(None)?);
        } else if !self.eat(b'!') {
            let value = self.typed_constant()?;
            return Ok(Some(self.module.add_meta(Meta::Value(value))));
        } else if self.token.kind == TokenKind::String {
            let text = self.interned_string()?;
            return Ok(Some(self.module.add_meta(Meta::String(text))));
        } else if self.token.kind == TokenKind::Integer {
            return self.numbered_node(offset, stack);
        } else {
            self.seek(offset);
            stack.push(self.open_node(None)?);
        }
        Ok(None)
    }

    fn numbered_node(&mut self, offset: usize, stack: &mut OpenNodes<'t>) -> Result<Option<MetaId>> {
        let number = self.u32()?;
        match self
            .nodes
            .get(number)
            .ok_or_else(|| TextFault::new(offset, format_args!("`!{number}` is not defined")))?
        {
            NodeDefinition::Done(id) | NodeDefinition::Open(Some(id)) => Ok(Some(id)),
            NodeDefinition::Open(None) => {
                let id = self.module.reserve_node();
                self.nodes.insert(number, NodeDefinition::Open(Some(id)));
                Ok(Some(id))
            }
            NodeDefinition::Unread { start, end } => {
                let detour = Detour { number, end, resume: (self.lexer, self.token) };
                self.nodes.insert(number, NodeDefinition::Open(None));
                self.seek(start);
                stack.push(self.open_node(Some(detour))?);
                Ok(None)
            }
        }
    }

    fn open_node(&mut self, detour: Option<Detour<'t>>) -> Result<OpenNode<'t>> {
        let offset = self.token.offset;
        let distinct = detour.is_some() && self.eat_word("distinct");
        let first = self.words.len();
        let shape = if self.eat(b'!') {
            self.expect(b'{')?;
            Shape::TUPLE
        } else {
            let name = str::from_utf8(self.token.text).ok().filter(|_| self.token.kind == TokenKind::MetaName);
            let kind = name.and_then(NodeKind::from_keyword);
            let shape = Shape::written_by(
                kind.ok_or_else(|| self.expected("`!{` or a node such as `!DILocation`"))?,
                self.release,
            );
            self.require_since(shape.releases(), self.token.offset, format_args!("`!{}`", shape.kind()))?;
            self.skip();
            self.expect(b'(')?;
            self.push_defaults(shape);
            shape
        };
        let in_list = shape == Shape::TUPLE;
        Ok(OpenNode {
            shape,
            distinct,
            offset,
            first,
            given: 0,
            fresh: true,
            in_list,
            target: 0,
            wide: [None; 2],
            detour,
        })
    }

    /// Reads plain fields and nulls. Returns true if it stops before an operand that is metadata, and false at the end
    /// of the node.
    fn reach_operand(&mut self, open: &mut OpenNode<'t>) -> Result<bool> {
        loop {
            let close = if open.in_list { b'}' } else { b')' };
            let more = if core::mem::take(&mut open.fresh) { !self.eat(close) } else { self.continues(close)? };
            match (more, open.in_list) {
                (true, true) if self.eat_word("null") => self.words.push(0),
                (true, true) => return Ok(true),
                (true, false) if self.field(open)? => return Ok(true),
                (true, false) => {}
                (false, true) if open.shape != Shape::TUPLE => open.in_list = false,
                (false, _) => return Ok(false),
            }
        }
    }

    fn close_node(&mut self, open: OpenNode<'t>) -> Result<MetaId> {
        self.complete_fields(&open)?;
        let reserved = match open.detour.as_ref().and_then(|detour| self.nodes.get(detour.number)) {
            Some(NodeDefinition::Open(id)) => id,
            _ => None,
        };
        let words = &self.words[open.first..];
        let node = Node::new(open.shape, open.distinct, words);
        let id = match reserved {
            None => self.module.add_meta(Meta::Node(node)),
            Some(id) => {
                // As in LLVM, a node that is its own operand is distinct.
                let distinct = open.distinct || node.references().any(|operand| operand == id);
                self.module.set_meta(id, Meta::Node(Node::new(open.shape, distinct, words)));
                id
            }
        };
        self.words.truncate(open.first);
        if let Some(Detour { number, end, resume }) = open.detour {
            self.expect_end(end)?;
            self.nodes.insert(number, NodeDefinition::Done(id));
            (self.lexer, self.token) = resume;
        }
        Ok(id)
    }
}
