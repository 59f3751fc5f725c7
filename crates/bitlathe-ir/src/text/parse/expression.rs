//! The operations that instructions and constant expressions share: their words, their flags and the types they yield.

use smallvec::SmallVec;

use super::error::{Result, TextFault};
use super::parser::Parser;
use crate::text::syntax::release::TextChange;
use crate::{BinOp, CastOp, Const, Flags, FloatPredicate, Gep, IntPredicate, Misfit, Op, Release, TypeId, Value};

/// The operation that a word names, with placeholders for its flags, predicate and source type.
#[inline]
pub(super) fn shared_operation(word: &str) -> Option<Op> {
    let none = Flags::empty();
    Some(match word {
        "getelementptr" => Op::Gep(Gep::new(TypeId::VOID, none)),
        "icmp" => Op::ICmp(IntPredicate::Eq, none),
        "fcmp" => Op::FCmp(FloatPredicate::False, none),
        "select" => Op::Select(none),
        "fneg" => Op::FNeg(none),
        "extractelement" => Op::ExtractElement,
        "insertelement" => Op::InsertElement,
        "shufflevector" => Op::ShuffleVector,
        _ => match BinOp::from_keyword(word) {
            Some(op) => Op::Binary(op, none),
            None => Op::Cast(CastOp::from_keyword(word)?, none),
        },
    })
}

/// How many operands an operation takes. `getelementptr` may take more.
pub(super) fn arity(op: &Op) -> usize {
    match op {
        Op::Gep(_) | Op::FNeg(_) | Op::Cast(..) => 1,
        Op::Select(_) | Op::InsertElement | Op::ShuffleVector => 3,
        _ => 2,
    }
}

impl Parser<'_> {
    pub(super) fn at_expression(&self) -> bool {
        shared_operation(self.token.word_str()).is_some()
    }

    #[inline]
    pub(super) fn flags(&mut self, allowed: Flags) -> Flags {
        let mut flags = Flags::empty();
        while let Some(flag) = Flags::from_keyword(self.token.word()).filter(|&flag| allowed.contains(flag)) {
            flags |= flag;
            self.skip();
        }
        if flags.contains(Flags::INBOUNDS) { flags - Flags::NUSW } else { flags }
    }

    /// Reads the flags and the predicate that follow the word of `op`, which is at `offset`.
    #[inline]
    pub(super) fn modifiers(&mut self, op: Op, offset: usize) -> Result<Op> {
        let flags = self.flags(op.allowed_flags(Release::NEWEST));
        let op = match op {
            Op::Gep(gep) => Op::Gep(Gep { flags, ..gep }),
            Op::ICmp(..) => {
                Op::ICmp(self.expect_keyword(IntPredicate::from_keyword, "a predicate, such as `eq`")?, flags)
            }
            Op::FCmp(..) => {
                Op::FCmp(self.expect_keyword(FloatPredicate::from_keyword, "a predicate, such as `oeq`")?, flags)
            }
            Op::Select(_) => Op::Select(flags),
            Op::FNeg(_) => Op::FNeg(flags),
            Op::Binary(op, _) => Op::Binary(op, flags),
            Op::Cast(op, _) => Op::Cast(op, flags),
            other => other,
        };
        self.refuse_misfit(Misfit::of_op(&op, self.release), offset)?;
        Ok(op)
    }

    /// The result type of an operation other than a cast. The caller has checked that there are at least `arity`
    /// operands.
    #[inline]
    pub(super) fn yielded(&mut self, op: &Op, types: &[TypeId], operands: &[Value], offset: usize) -> Result<TypeId> {
        Ok(match op {
            Op::ICmp(..) | Op::FCmp(..) => self.module.shaped_like(types[0], TypeId::I1),
            Op::Select(_) => types[1],
            Op::ExtractElement => self.module.scalar_type(types[0]),
            Op::ShuffleVector => self.module.shaped_like(types[2], self.module.scalar_type(types[0])),
            Op::Gep(gep) => self.module.gep_type(gep.source, types, &operands[1..]).ok_or_else(|| {
                TextFault::new(offset, "`getelementptr` needs a pointer, and indices that lead into its type")
            })?,
            _ => types[0],
        })
    }

    /// Reads a constant expression up to its first operand, if one is next.
    pub(super) fn open_expression(&mut self) -> Result<Option<Op>> {
        let offset = self.token.offset;
        let Some(op) = self.keyword(shared_operation) else { return Ok(None) };
        if !self.release.has_constant_expression(&op) {
            return Err(self.lacks(offset, format_args!("constant `{}`", op.mnemonic())));
        }
        let mut op = self.modifiers(op, offset)?;
        let Op::Gep(gep) = &mut op else {
            // The record of a constant expression can store only `nuw`, `nsw` and `exact`, and only on arithmetic.
            if !(op.flags() - Flags::NUW - Flags::NSW - Flags::EXACT).is_empty()
                || matches!(op, Op::Cast(_, f) if !f.is_empty())
            {
                return Err(TextFault::new(offset, "a constant cannot have these flags"));
            }
            return self.expect(b'(').map(|()| Some(op));
        };
        let bounds = self.token.offset;
        let has_bounds = self.eat_word("inrange");
        if has_bounds {
            self.require(self.has(TextChange::InRangeBounds), bounds)?;
            self.skip_group()?;
        }
        self.expect(b'(')?;
        gep.source = self.ty()?;
        self.expect(b',')?;
        if has_bounds {
            gep.in_range = Some(self.in_range_bounds(bounds)?);
        }
        Ok(Some(op))
    }

    /// Goes back to read the `inrange(..)` at `offset`. Its bounds are as wide as the index of the base pointer, whose
    /// type is written later and is the next thing in the text.
    fn in_range_bounds(&mut self, offset: usize) -> Result<crate::WordsId> {
        let (base, ty) = (self.token.offset, self.ty()?);
        let space = self.module.address_space(self.module.scalar_type(ty)).unwrap_or(0);
        let bits = self.layouts.data_layout().index_bits(space);
        self.seek(offset);
        self.skip();
        let range = self.parenthesised(|parser| parser.range(bits))?;
        self.seek(base);
        Ok(range)
    }

    /// Takes an `inrange` before the operand at `position`.
    pub(super) fn in_range_index(&mut self, gep: &mut Gep, position: usize) -> Result<()> {
        let offset = self.token.offset;
        if position > 0 && self.eat_word("inrange") {
            if self.has(TextChange::InRangeBounds) {
                return Err(self.lacks(offset, "`inrange` on an index"));
            }
            let index = u16::try_from(position - 1).map_err(|_| TextFault::new(offset, "too many indices"))?;
            gep.in_range_index = Some(index);
        }
        Ok(())
    }

    pub(super) fn close_expression(
        &mut self,
        op: Op,
        operands: &[Value],
        target: Option<TypeId>,
        offset: usize,
    ) -> Result<Value> {
        let wanted = arity(&op);
        if operands.len() < wanted || (operands.len() > wanted && !matches!(op, Op::Gep(_))) {
            return Err(TextFault::new(offset, format_args!("expected {wanted} operands, found {}", operands.len())));
        }
        let types: SmallVec<[TypeId; 4]> = operands.iter().map(|&operand| self.module.type_of(operand)).collect();
        self.check_alike(&op, &types, offset)?;
        let ty = match target {
            Some(target) => target,
            None => self.yielded(&op, &types, operands, offset)?,
        };
        Ok(self.module.intern_const(ty, Const::Expr(op, operands)))
    }

    /// Checks the operands whose type must follow from that of another operand. Bitcode does not store their types, so
    /// a mismatch could not be written.
    #[inline]
    pub(super) fn check_alike(&self, op: &Op, types: &[TypeId], offset: usize) -> Result<()> {
        match op {
            Op::Binary(..) | Op::ICmp(..) | Op::FCmp(..) | Op::ShuffleVector => {
                self.check_type(offset, types[0], types[1])
            }
            Op::Select(_) => self.check_type(offset, types[1], types[2]),
            Op::InsertElement => self.check_type(offset, self.module.scalar_type(types[0]), types[1]),
            _ => Ok(()),
        }
    }
}
