//! Metadata: the loop that reads nodes inside nodes, and jumps to the definition of each `!N` at its first mention.
//!
//! A node is thus made after its operands, so that equal nodes get one id. Only a cycle needs an id ahead of time.

use smallvec::SmallVec;

use super::lexer::{Kind, Lexer, Token};
use super::outline::Item;
use super::{Fault, Parser, Result};
use crate::text::syntax::release::Dated;
use crate::{Attachment, Meta, MetaId, Node, NodeKind, Shape};

/// How far a numbered node has been read.
#[derive(Clone, Copy)]
pub(super) enum Definition {
    /// From just after its `=`, to the next item.
    Unread {
        start: usize,
        end: usize,
    },
    /// It has an id only if one of its operands has led back to it.
    Open(Option<MetaId>),
    Done(MetaId),
}

/// The way back from the definition of a numbered node.
struct Detour<'t> {
    number: u32,
    end: usize,
    resume: (Lexer<'t>, Token<'t>),
}

/// A node whose operands are being read.
pub(super) struct Open<'t> {
    pub shape: Shape,
    pub distinct: bool,
    pub offset: usize,
    /// Where its words start in `Parser::words`.
    pub first: usize,
    /// A bit for each field that has been given.
    pub given: u64,
    /// Whether the next field or element is the first, and so has no comma before it.
    pub fresh: bool,
    /// Whether this is within `{ }`, where operands are appended.
    pub in_list: bool,
    /// Otherwise, the word that the operand being read is for.
    pub target: usize,
    /// The places of the wide integers, which can only be read once all fields are known.
    pub wide: [Option<usize>; 2],
    detour: Option<Detour<'t>>,
}

type Stack<'t> = SmallVec<[Open<'t>; 4]>;

impl<'t> Parser<'t> {
    pub(super) fn declare_node(&mut self, item: Item) -> Result<()> {
        self.expect(b'!')?;
        let number = self.u32()?;
        if self.nodes.get(number).is_some() {
            return Err(Fault::new(item.start, "this number is already defined"));
        }
        self.nodes.insert(number, Definition::Unread { start: self.lexer.offset(), end: item.end });
        Ok(())
    }

    /// `!kind !node`
    pub(super) fn attachment(&mut self) -> Result<Attachment> {
        let token = self.expect_kind(Kind::MetaName, "an attachment, such as `!dbg`")?;
        let kind = self.text_of(token)?;
        self.module.declare_attachment_kind(kind);
        Ok(Attachment { kind, node: self.node()? })
    }

    /// Metadata that is neither a string nor a constant.
    pub(super) fn node(&mut self) -> Result<MetaId> {
        let (token, id) = (self.token, self.metadata()?);
        self.module.node(id).map(|_| id).ok_or_else(|| self.expected_at(token.offset, "a metadata node"))
    }

    pub(super) fn skip_node(&mut self) -> Result<()> {
        if !self.eat(b'!') {
            self.expect_kind(Kind::MetaName, "a metadata node")?;
        }
        if self.eat_if(self.token.kind == Kind::Integer) { Ok(()) } else { self.skip_group() }
    }

    /// A node, a string or a typed constant.
    pub(super) fn metadata(&mut self) -> Result<MetaId> {
        let mut stack = Stack::new();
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

    /// Reads metadata that has no operands or is known already. Otherwise opens a node.
    fn start_metadata(&mut self, stack: &mut Stack<'t>) -> Result<Option<MetaId>> {
        let offset = self.token.offset;
        if self.token.kind == Kind::MetaName {
            stack.push(self.open_node(None)?);
        } else if !self.eat(b'!') {
            let value = self.typed_constant()?;
            return Ok(Some(self.module.add_meta(Meta::Value(value))));
        } else if self.token.kind == Kind::String {
            let text = self.interned_string()?;
            return Ok(Some(self.module.add_meta(Meta::String(text))));
        } else if self.token.kind == Kind::Integer {
            return self.numbered_node(offset, stack);
        } else {
            self.seek(offset);
            stack.push(self.open_node(None)?);
        }
        Ok(None)
    }

    fn numbered_node(&mut self, offset: usize, stack: &mut Stack<'t>) -> Result<Option<MetaId>> {
        let number = self.u32()?;
        match self.nodes.get(number).ok_or_else(|| Fault::new(offset, format_args!("`!{number}` is not defined")))? {
            Definition::Done(id) | Definition::Open(Some(id)) => Ok(Some(id)),
            Definition::Open(None) => {
                let id = self.module.reserve_node();
                self.nodes.insert(number, Definition::Open(Some(id)));
                Ok(Some(id))
            }
            Definition::Unread { start, end } => {
                let detour = Detour { number, end, resume: (self.lexer, self.token) };
                self.nodes.insert(number, Definition::Open(None));
                self.seek(start);
                stack.push(self.open_node(Some(detour))?);
                Ok(None)
            }
        }
    }

    fn open_node(&mut self, detour: Option<Detour<'t>>) -> Result<Open<'t>> {
        let offset = self.token.offset;
        let distinct = detour.is_some() && self.eat_word("distinct");
        let first = self.words.len();
        let shape = if self.eat(b'!') {
            self.expect(b'{')?;
            Shape::TUPLE
        } else {
            let name = str::from_utf8(self.token.text).ok().filter(|_| self.token.kind == Kind::MetaName);
            let kind = name.and_then(NodeKind::from_keyword);
            let shape = Shape::newest(kind.ok_or_else(|| self.expected("`!{` or a node such as `!DILocation`"))?);
            self.require(shape.exists_in(self.release), self.token.offset)?;
            self.skip();
            self.expect(b'(')?;
            self.push_defaults(shape);
            shape
        };
        let in_list = shape == Shape::TUPLE;
        Ok(Open { shape, distinct, offset, first, given: 0, fresh: true, in_list, target: 0, wide: [None; 2], detour })
    }

    /// Reads on until an operand that is metadata is next, and answers true; or to the end of the node.
    fn reach_operand(&mut self, open: &mut Open<'t>) -> Result<bool> {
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

    fn close_node(&mut self, open: Open<'t>) -> Result<MetaId> {
        self.complete_fields(&open)?;
        let reserved = match open.detour.as_ref().and_then(|detour| self.nodes.get(detour.number)) {
            Some(Definition::Open(id)) => id,
            _ => None,
        };
        let words = &self.words[open.first..];
        let node = Node::new(open.shape, open.distinct, words);
        let id = match reserved {
            None => self.module.add_meta(Meta::Node(node)),
            Some(id) => {
                // A node that holds itself can equal no other.
                let distinct = open.distinct || node.references().any(|operand| operand == id);
                self.module.set_meta(id, Meta::Node(Node::new(open.shape, distinct, words)));
                id
            }
        };
        self.words.truncate(open.first);
        if let Some(Detour { number, end, resume }) = open.detour {
            self.expect_end(end)?;
            self.nodes.insert(number, Definition::Done(id));
            (self.lexer, self.token) = resume;
        }
        Ok(id)
    }
}
