//! Instructions other than calls and memory accesses, and the attachments that end any instruction.

use smallvec::SmallVec;

use super::error::{Result, TextFault};
use super::expression::{arity, shared_operation};
use super::lexer::{Lexer, TokenKind};
use super::parser::Parser;
use super::spellings::Spelling;
use crate::{Attachment, CallForm, Flags, Inst, MetaId, NodeKind, Op, TypeId, WordsId};

impl Parser<'_> {
    /// Passes an instruction's name, reads the instruction, and leaves its operands in `self.operands`.
    #[inline(never)]
    pub(super) fn new_instruction(&mut self) -> Result<Inst> {
        if self.eat_if(self.token.kind == TokenKind::Local) {
            self.expect(b'=')?;
        }
        let token = self.advance();
        let (op, ty) = match token.word() {
            b"call" => return self.call(CallForm::Plain),
            b"tail" => return self.marked_call(CallForm::Tail),
            b"musttail" => return self.marked_call(CallForm::MustTail),
            b"notail" => return self.marked_call(CallForm::NoTail),
            b"invoke" => return self.call(CallForm::Invoke),
            b"callbr" => return self.call(CallForm::CallBr(0)),
            b"load" => self.load()?,
            b"store" => (self.store()?, TypeId::VOID),
            b"alloca" => self.alloca()?,
            b"fence" => (Op::Fence(self.atomic()?), TypeId::VOID),
            b"cmpxchg" => self.cmpxchg()?,
            b"atomicrmw" => self.atomicrmw()?,
            b"ret" => (self.ret()?, TypeId::VOID),
            b"br" => (self.br()?, TypeId::VOID),
            b"switch" => (self.switch()?, TypeId::VOID),
            b"indirectbr" => (self.indirectbr()?, TypeId::VOID),
            b"unreachable" => (Op::Unreachable, TypeId::VOID),
            b"resume" => (self.typed_operand().map(|_| Op::Resume)?, TypeId::VOID),
            b"phi" => self.phi()?,
            b"freeze" => (Op::Freeze, self.typed_operand()?),
            b"extractvalue" => self.extractvalue()?,
            b"insertvalue" => self.insertvalue()?,
            b"va_arg" => (Op::VaArg, self.va_arg()?),
            b"landingpad" => self.landingpad()?,
            b"catchswitch" => (self.catchswitch()?, TypeId::TOKEN),
            b"catchpad" => (self.pad().map(|()| Op::CatchPad)?, TypeId::TOKEN),
            b"cleanuppad" => (self.pad().map(|()| Op::CleanupPad)?, TypeId::TOKEN),
            b"catchret" => (self.catchret()?, TypeId::VOID),
            b"cleanupret" => (self.cleanupret()?, TypeId::VOID),
            _ if token.kind == TokenKind::Hash => return self.debug_record(token),
            _ => match shared_operation(token.word_str()) {
                Some(op) => self.computation(op, token.offset)?,
                None if matches!(token.kind, TokenKind::Label | TokenKind::Punct(b'}')) => {
                    return Err(
                        self.expected_at(token.offset, "an instruction that ends the block, such as `br` or `ret`")
                    );
                }
                None => return Err(self.expected_at(token.offset, "an instruction")),
            },
        };
        Ok(Inst::new(op, ty))
    }

    /// Takes a comma if one is next. Returns true if another part of the instruction follows the comma, and false if
    /// attachments follow or there is no comma.
    #[inline]
    pub(super) fn more(&mut self) -> bool {
        self.eat(b',') && self.token.kind != TokenKind::MetaName
    }

    /// Reads the attachments of an instruction. The comma before the first may have been taken.
    #[inline]
    pub(super) fn attach(&mut self, inst: &mut Inst) -> Result<()> {
        if !self.eat(b',') && self.token.kind != TokenKind::MetaName {
            return Ok(());
        }
        self.known_or_new_attachments(inst)
    }

    #[inline(never)]
    fn known_or_new_attachments(&mut self, inst: &mut Inst) -> Result<()> {
        let start = self.token.offset;
        let Some(line) = Spelling::of_line(&self.text[start..]).filter(|_| self.token.text != b"dbg") else {
            return self.read_attachments(inst);
        };
        if let Some(known) = self.attachment_spellings.get(line) {
            self.seek(start + line.len);
            if !self.at(b',') && self.token.kind != TokenKind::MetaName {
                inst.attachments = known;
                return Ok(());
            }
            self.seek(start);
        }
        self.read_attachments(inst)?;
        // The rest of the line can be cached only if the attachments ended exactly at its end.
        if inst.location.is_none() && Lexer::at(self.text, start + line.len).next().offset == self.token.offset {
            self.attachment_spellings.insert(line, inst.attachments);
        }
        Ok(())
    }

    fn read_attachments(&mut self, inst: &mut Inst) -> Result<()> {
        let mut list: SmallVec<[Attachment; 4]> = SmallVec::new();
        let mut more = true;
        while more {
            if self.eat_if(self.token.kind == TokenKind::MetaName && self.token.text == b"dbg") {
                inst.location = Some(self.location()?);
            } else {
                list.push(self.attachment()?);
            }
            more = self.eat(b',') || self.token.kind == TokenKind::MetaName;
        }
        if !list.is_empty() {
            // If a kind is given twice, the last attachment wins.
            list.reverse();
            list.sort_by_key(|attachment| self.module.attachment_kind_position(attachment.kind));
            list.dedup_by_key(|attachment| attachment.kind);
            inst.attachments = self.module.intern_attachments(&list);
        }
        Ok(())
    }

    pub(super) fn location(&mut self) -> Result<MetaId> {
        let (offset, id) = (self.token.offset, self.metadata()?);
        let is_location = self.module.node(id).is_some_and(|node| node.kind() == NodeKind::Location);
        if is_location { Ok(id) } else { Err(TextFault::new(offset, "expected a `!DILocation`")) }
    }

    /// Reads an instruction whose operation could also be a constant expression.
    fn computation(&mut self, op: Op, offset: usize) -> Result<(Op, TypeId)> {
        let mut op = self.modifiers(op, offset)?;
        if let Op::Gep(gep) = &mut op {
            gep.source = self.ty()?;
            self.expect(b',')?;
        }
        let mut types: SmallVec<[TypeId; 4]> = SmallVec::from_elem(self.typed_operand()?, 1);
        match op {
            Op::Cast(..) => {
                self.expect_word("to")?;
                return Ok((op, self.ty()?));
            }
            Op::Binary(..) | Op::ICmp(..) | Op::FCmp(..) => {
                self.expect(b',')?;
                self.operand(types[0])?;
                types.push(types[0]);
            }
            Op::Gep(_) => {
                while self.more() {
                    types.push(self.typed_operand()?);
                }
            }
            _ => {
                while types.len() < arity(&op) {
                    self.expect(b',')?;
                    types.push(self.typed_operand()?);
                }
            }
        }
        self.check_alike(&op, &types, offset)?;
        let operands = core::mem::take(&mut self.operands);
        let ty = self.yielded(&op, &types, &operands, offset);
        self.operands = operands;
        Ok((op, ty?))
    }

    fn ret(&mut self) -> Result<Op> {
        match self.result_type()? {
            TypeId::VOID => Ok(Op::Ret),
            ty => self.operand(ty).map(|()| Op::Ret),
        }
    }

    fn br(&mut self) -> Result<Op> {
        let offset = self.token.offset;
        let ty = self.typed_operand()?;
        if ty != TypeId::LABEL {
            self.check_type(offset, TypeId::I1, ty)?;
            for _ in 0..2 {
                self.expect(b',')?;
                self.label_operand()?;
            }
        }
        Ok(Op::Br)
    }

    fn switch(&mut self) -> Result<Op> {
        let ty = self.typed_operand()?;
        self.expect(b',')?;
        self.label_operand()?;
        self.expect(b'[')?;
        while !self.eat(b']') {
            let (offset, case) = (self.token.offset, self.typed_constant()?);
            self.check_type(offset, ty, self.module.type_of(case))?;
            self.operands.push(case);
            self.expect(b',')?;
            self.label_operand()?;
        }
        Ok(Op::Switch)
    }

    fn indirectbr(&mut self) -> Result<Op> {
        self.typed_operand()?;
        self.expect(b',')?;
        self.list(b"[]", Self::label_operand).map(|()| Op::IndirectBr)
    }

    fn phi(&mut self) -> Result<(Op, TypeId)> {
        let (flags, ty) = (self.flags(Flags::FAST), self.ty()?);
        let mut more = self.at(b'[');
        while more {
            self.expect(b'[')?;
            self.operand(ty)?;
            self.expect(b',')?;
            self.operand(TypeId::LABEL)?;
            self.expect(b']')?;
            more = self.more();
        }
        Ok((Op::Phi(flags), ty))
    }

    /// Reads the indices into `aggregate`, and also returns the type that they lead to.
    fn member_path(&mut self, aggregate: TypeId) -> Result<(WordsId, TypeId)> {
        self.expect(b',')?;
        let offset = self.token.offset;
        let mut path: SmallVec<[u64; 4]> = SmallVec::from_elem(self.u32()?.into(), 1);
        while self.more() {
            path.push(self.u32()?.into());
        }
        let member = self.module.member_type(aggregate, &path).ok_or_else(|| {
            TextFault::new(offset, format_args!("these indices lead to no member of `{}`", self.type_text(aggregate)))
        })?;
        Ok((self.module.intern_words(&path), member))
    }

    fn extractvalue(&mut self) -> Result<(Op, TypeId)> {
        let aggregate = self.typed_operand()?;
        self.member_path(aggregate).map(|(path, member)| (Op::ExtractValue(path), member))
    }

    fn insertvalue(&mut self) -> Result<(Op, TypeId)> {
        let aggregate = self.typed_operand()?;
        self.expect(b',')?;
        let (offset, inserted) = (self.token.offset, self.typed_operand()?);
        let (path, member) = self.member_path(aggregate)?;
        self.check_type(offset, member, inserted)?;
        Ok((Op::InsertValue(path), aggregate))
    }

    fn va_arg(&mut self) -> Result<TypeId> {
        self.typed_operand()?;
        self.expect(b',')?;
        self.ty()
    }

    fn landingpad(&mut self) -> Result<(Op, TypeId)> {
        let (ty, cleanup) = (self.ty()?, self.eat_word("cleanup"));
        while self.at_word("catch") || self.at_word("filter") {
            let (token, clause) = (self.advance(), self.typed_constant()?);
            let is_array = matches!(self.module.ty(self.module.type_of(clause)), crate::Type::Array { .. });
            if is_array != (token.text == b"filter") {
                return Err(TextFault::new(token.offset, "`filter` takes an array, and `catch` anything else"));
            }
            self.operands.push(clause);
        }
        Ok((Op::LandingPad { cleanup }, ty))
    }

    /// Reads `within %pad` or `from %pad`.
    fn pad_after(&mut self, word: &str) -> Result<()> {
        self.expect_word(word)?;
        self.operand(TypeId::TOKEN)
    }

    /// Reads `unwind label %block` and returns true, or `unwind to caller` and returns false.
    fn unwind_target(&mut self) -> Result<bool> {
        self.expect_word("unwind")?;
        if self.eat_word("to") {
            self.expect_word("caller").map(|()| false)
        } else {
            self.label_operand().map(|()| true)
        }
    }

    fn catchswitch(&mut self) -> Result<Op> {
        self.pad_after("within")?;
        self.list(b"[]", Self::label_operand)?;
        Ok(Op::CatchSwitch { unwinds: self.unwind_target()? })
    }

    fn pad(&mut self) -> Result<()> {
        self.pad_after("within")?;
        self.list(b"[]", |parser| parser.typed_operand().map(drop))
    }

    fn catchret(&mut self) -> Result<Op> {
        self.pad_after("from")?;
        self.expect_word("to")?;
        self.label_operand().map(|()| Op::CatchRet)
    }

    fn cleanupret(&mut self) -> Result<Op> {
        self.pad_after("from")?;
        self.unwind_target().map(|_| Op::CleanupRet)
    }
}
