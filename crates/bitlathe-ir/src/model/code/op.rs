//! Operations, shared by instructions and constant expressions. An [`Op`] never holds a [`Value`].

use crate::{
    Access, Alloca, Atomic, BinOp, BlockId, Call, CastOp, CmpXchg, DebugRecord, Flags, FloatPredicate, Gep,
    IntPredicate, RmwOp, Value, WordsId,
};

/// An operation with its immediate parts: everything about it that is not an operand, such as flags and alignment.
///
/// The operands are stored beside the operation, in the order of IR text. Each variant lists its own in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Op {
    /// `[]` or `[value]`
    Ret,
    /// `[target]` or `[condition, then, else]`
    Br,
    /// `[value, default, (case, target)...]`
    Switch,
    /// `[address, target...]`
    IndirectBr,
    /// `[exception]`
    Resume,
    /// `[]`
    Unreachable,
    /// `[pad]` or `[pad, unwind target]`
    CleanupRet,
    /// `[pad, target]`
    CatchRet,
    /// `[parent pad, handler..., unwind target]`
    CatchSwitch {
        /// Whether the last operand is an unwind target. If not, the `catchswitch` unwinds to the caller.
        unwinds: bool,
    },
    /// `[value]`
    FNeg(Flags),
    /// `[left, right]`
    Binary(BinOp, Flags),
    /// `[value]`, converted to the result type.
    Cast(CastOp, Flags),
    /// `[left, right]`
    ICmp(IntPredicate, Flags),
    /// `[left, right]`
    FCmp(FloatPredicate, Flags),
    /// `[condition, then, else]`
    Select(Flags),
    /// `[value]`
    Freeze,
    /// `[(value, predecessor)...]`
    Phi(Flags),
    /// `[vector, index]`
    ExtractElement,
    /// `[vector, element, index]`
    InsertElement,
    /// `[left, right, mask]`
    ShuffleVector,
    /// `[aggregate]`, with the path to the member.
    ExtractValue(WordsId),
    /// `[aggregate, member]`, with the path to the member.
    InsertValue(WordsId),
    /// `[count]`. The address space is that of the result type.
    Alloca(Alloca),
    /// `[pointer]`
    Load(Access),
    /// `[value, pointer]`
    Store(Access),
    /// `[]`
    Fence(Atomic),
    /// `[pointer, expected, new]`
    CmpXchg(CmpXchg),
    /// `[pointer, value]`
    AtomicRmw(RmwOp, Access),
    /// `[base, index...]`
    Gep(Gep),
    /// `call`, `invoke` and `callbr`; see [`Call`] for the operands.
    Call(Call),
    /// `[list]`
    VaArg,
    /// `[clause...]`. A clause of array type is a filter, and any other a catch.
    LandingPad {
        /// Whether it is also a cleanup.
        cleanup: bool,
    },
    /// `[catchswitch, argument...]`
    CatchPad,
    /// `[parent pad, argument...]`
    CleanupPad,
    /// A `#dbg_` record. It sits in the block just before the instruction it belongs to, but is never executed.
    ///
    /// Its source location is [`Inst::location`](crate::Inst::location). An operand is metadata, or a local value that
    /// is not wrapped in metadata, or an [`Op::ArgList`]. The same holds for a call's arguments of type `metadata`.
    DebugRecord(DebugRecord),
    /// `!DIArgList(...)`: `[value...]`, each a local value or [`Meta::Value`](crate::Meta::Value). It has type
    /// `metadata`, is in no block, and is part of the instruction that uses it.
    ArgList,
}

impl Op {
    /// Whether this ends a block.
    #[inline(always)]
    pub fn is_terminator(&self) -> bool {
        match self {
            Op::Ret | Op::Br | Op::Switch | Op::IndirectBr | Op::Resume | Op::Unreachable => true,
            Op::CleanupRet | Op::CatchRet | Op::CatchSwitch { .. } => true,
            Op::Call(call) => call.form.successor_count() > 0,
            _ => false,
        }
    }

    /// Whether this must come first in its block, after the phis.
    pub fn is_exception_pad(&self) -> bool {
        matches!(self, Op::LandingPad { .. } | Op::CatchPad | Op::CleanupPad | Op::CatchSwitch { .. })
    }

    /// The blocks that this operation passes control to, given its operands, with repeats.
    pub fn successors<'a>(&self, operands: &'a [Value]) -> impl DoubleEndedIterator<Item = BlockId> + use<'a> {
        let count = match self {
            Op::Call(call) => call.form.successor_count(),
            _ if self.is_terminator() => operands.len(),
            _ => 0,
        };
        operands[operands.len().saturating_sub(count)..].iter().filter_map(|operand| operand.as_block())
    }

    /// The flags, which are empty where the operation takes none.
    #[inline(always)]
    pub fn flags(&self) -> Flags {
        match *self {
            Op::FNeg(flags) | Op::Binary(_, flags) | Op::Cast(_, flags) | Op::Select(flags) | Op::Phi(flags) => flags,
            Op::ICmp(_, flags) | Op::FCmp(_, flags) => flags,
            Op::Gep(gep) => gep.flags,
            Op::Call(call) => call.flags,
            _ => Flags::empty(),
        }
    }

    /// The same operation with other flags, if it takes any.
    #[inline]
    #[must_use]
    pub fn with_flags(mut self, new: Flags) -> Self {
        match &mut self {
            Op::FNeg(flags) | Op::Binary(_, flags) | Op::Cast(_, flags) | Op::Select(flags) | Op::Phi(flags) => {
                *flags = new
            }
            Op::ICmp(_, flags) | Op::FCmp(_, flags) | Op::Gep(Gep { flags, .. }) | Op::Call(Call { flags, .. }) => {
                *flags = new
            }
            _ => {}
        }
        self
    }
}
