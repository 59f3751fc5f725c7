//! The instructions that touch memory. An alignment that is left out is filled in from the data layout.

use super::error::{Result, TextFault};
use super::parser::Parser;
use crate::datalayout::TypeLayout;
use crate::text::syntax::release::TextChange;
use crate::{Access, Align, Alloca, Atomic, CmpXchg, Misfit, Op, Ordering, RmwOp, StrId, TypeId};

impl Parser<'_> {
    fn ordering(&mut self) -> Result<Ordering> {
        self.expect_keyword(Ordering::from_keyword, "an ordering, such as `seq_cst`")
    }

    /// `syncscope("..") ordering`
    pub(super) fn atomic(&mut self) -> Result<Atomic> {
        let scope = if self.eat_word("syncscope") { self.parenthesised(Self::interned_string)? } else { StrId::EMPTY };
        Ok(Atomic::new(self.ordering()?, scope))
    }

    /// `, align N`, if that is next.
    fn stated_alignment(&mut self) -> Result<Option<Align>> {
        if !self.more() {
            return Ok(None);
        }
        self.expect_word("align")?;
        self.alignment().map(Some)
    }

    /// The alignment that the data layout implies. A type without a size has none, and neither has a scalable type:
    /// LLVM fills that in when it reads the module.
    fn implied_alignment(&mut self, ty: TypeId, bytes: fn(TypeLayout) -> u64) -> Option<Align> {
        Align::from_bytes(bytes(self.layouts.of(&self.module, ty)?))
    }

    /// Reads the ordering and the alignment that end a load or a store of a `ty`.
    fn plain_access(&mut self, ty: TypeId, is_atomic: bool, volatile: bool, offset: usize) -> Result<Access> {
        let atomic = is_atomic.then(|| self.atomic()).transpose()?;
        let align = match self.stated_alignment()? {
            Some(align) => Some(align),
            None if is_atomic => {
                return Err(TextFault::new(offset, "an atomic load or store must state its alignment"));
            }
            None => self.implied_alignment(ty, |layout| layout.align),
        };
        Ok(Access { align, volatile, atomic, ..Access::default() })
    }

    /// Reads the alignment that ends a `cmpxchg` or an `atomicrmw` of a `ty`.
    fn exchange_access(&mut self, ty: TypeId, atomic: Atomic, volatile: bool) -> Result<Access> {
        let align = self.stated_alignment()?.or_else(|| self.implied_alignment(ty, |layout| layout.store_size));
        Ok(Access { align, volatile, atomic: Some(atomic), ..Access::default() })
    }

    /// `, T value`
    fn next_operand(&mut self) -> Result<TypeId> {
        self.expect(b',')?;
        self.typed_operand()
    }

    pub(super) fn load(&mut self) -> Result<(Op, TypeId)> {
        let (is_atomic, volatile) = (self.eat_word("atomic"), self.eat_word("volatile"));
        let (offset, ty) = (self.token.offset, self.ty()?);
        self.next_operand()?;
        Ok((Op::Load(self.plain_access(ty, is_atomic, volatile, offset)?), ty))
    }

    pub(super) fn store(&mut self) -> Result<Op> {
        let (is_atomic, volatile) = (self.eat_word("atomic"), self.eat_word("volatile"));
        let (offset, ty) = (self.token.offset, self.typed_operand()?);
        self.next_operand()?;
        self.plain_access(ty, is_atomic, volatile, offset).map(Op::Store)
    }

    pub(super) fn cmpxchg(&mut self) -> Result<(Op, TypeId)> {
        let (weak, volatile) = (self.eat_word("weak"), self.eat_word("volatile"));
        let offset = self.token.offset;
        self.typed_operand()?;
        let (ty, new) = (self.next_operand()?, self.next_operand()?);
        self.check_type(offset, ty, new)?;
        let (atomic, failure) = (self.atomic()?, self.ordering()?);
        let access = self.exchange_access(ty, atomic, volatile)?;
        Ok((Op::CmpXchg(CmpXchg { access, failure, weak }), self.module.cmpxchg_type(ty)))
    }

    pub(super) fn atomicrmw(&mut self) -> Result<(Op, TypeId)> {
        let (volatile, offset) = (self.eat_word("volatile"), self.token.offset);
        let elementwise = self.eat_word("elementwise");
        let operation = self.expect_keyword(RmwOp::from_keyword, "an operation, such as `xchg`")?;
        self.typed_operand()?;
        let (ty, atomic) = (self.next_operand()?, self.atomic()?);
        let op = Op::AtomicRmw(operation, Access { elementwise, ..self.exchange_access(ty, atomic, volatile)? });
        self.refuse_misfit(Misfit::of_op(&op, self.release), offset)?;
        Ok((op, ty))
    }

    pub(super) fn alloca(&mut self) -> Result<(Op, TypeId)> {
        let (inalloca, swifterror) = (self.eat_word("inalloca"), self.eat_word("swifterror"));
        let (offset, allocated) = (self.token.offset, self.ty()?);
        let (mut align, mut space) = (None, None);
        while self.more() {
            if align.is_none() && self.eat_word("align") {
                align = Some(self.alignment()?);
            } else if space.is_none() && self.at_word("addrspace") {
                space = self.address_space()?;
            } else if self.operands.is_empty() && align.is_none() && space.is_none() {
                self.typed_operand()?;
            } else {
                return Err(self.expected("`align`, `addrspace` or an attachment"));
            }
        }
        if self.operands.is_empty() {
            self.operands.push(self.module.int(TypeId::I32, 1));
        }
        if align.is_none() {
            align = self.implied_alignment(allocated, |layout| layout.preferred_align);
        }
        let layout_space = self.layouts.data_layout().alloca_address_space();
        let space = match self.has(TextChange::AllocaSpaceIsZero) {
            true => space.unwrap_or(0),
            false if space.is_none_or(|space| space == layout_space) => layout_space,
            false => return Err(self.lacks(offset, "`alloca` outside the data layout's address space")),
        };
        Ok((Op::Alloca(Alloca { allocated, align, inalloca, swifterror }), self.module.pointer_type(allocated, space)))
    }
}
