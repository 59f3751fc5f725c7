//! Operations, shared by instructions and constant expressions. An [`Op`] never holds a [`Value`].

use crate::model::storage::keyword::keywords;
use crate::{BlockId, Call, Flags, StrId, TypeId, Value, WordsId};

/// An operation and its immediate parts. Each variant lists its operands, which follow the order of IR text.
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
        /// Whether the last operand is there; if not, it unwinds to the caller.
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
    /// Its location is the instruction's. Operands, here and where a callee takes `metadata`, are metadata, a local value
    /// as it is, or an [`Op::ArgList`].
    DebugRecord(DebugRecord),
    /// `!DIArgList(...)`: `[value...]`, each a local value or [`Meta::Value`](crate::Meta::Value). It has type
    /// `metadata`, is in no block, and is part of the instruction that uses it.
    ArgList,
}

impl Op {
    /// Whether this ends a block.
    #[inline]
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
    #[inline]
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

    /// The word that names this operation in IR text.
    pub fn mnemonic(&self) -> &'static str {
        match self {
            Op::Ret => "ret",
            Op::Br => "br",
            Op::Switch => "switch",
            Op::IndirectBr => "indirectbr",
            Op::Resume => "resume",
            Op::Unreachable => "unreachable",
            Op::CleanupRet => "cleanupret",
            Op::CatchRet => "catchret",
            Op::CatchSwitch { .. } => "catchswitch",
            Op::FNeg(_) => "fneg",
            Op::Binary(op, _) => op.keyword(),
            Op::Cast(op, _) => op.keyword(),
            Op::ICmp(..) => "icmp",
            Op::FCmp(..) => "fcmp",
            Op::Select(_) => "select",
            Op::Freeze => "freeze",
            Op::Phi(_) => "phi",
            Op::ExtractElement => "extractelement",
            Op::InsertElement => "insertelement",
            Op::ShuffleVector => "shufflevector",
            Op::ExtractValue(_) => "extractvalue",
            Op::InsertValue(_) => "insertvalue",
            Op::Alloca(_) => "alloca",
            Op::Load(_) => "load",
            Op::Store(_) => "store",
            Op::Fence(_) => "fence",
            Op::CmpXchg(_) => "cmpxchg",
            Op::AtomicRmw(..) => "atomicrmw",
            Op::Gep(_) => "getelementptr",
            Op::Call(call) => call.form.mnemonic(),
            Op::VaArg => "va_arg",
            Op::LandingPad { .. } => "landingpad",
            Op::CatchPad => "catchpad",
            Op::CleanupPad => "cleanuppad",
            Op::DebugRecord(record) => record.keyword(),
            Op::ArgList => "!DIArgList",
        }
    }
}

keywords! {
    /// An operation on two values of one type.
    BinOp {
        Add = "add", Sub = "sub", Mul = "mul", UDiv = "udiv", SDiv = "sdiv", URem = "urem", SRem = "srem",
        Shl = "shl", LShr = "lshr", AShr = "ashr", And = "and", Or = "or", Xor = "xor",
        FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv", FRem = "frem",
    }
}

impl BinOp {
    /// Whether this works on floating-point numbers rather than integers.
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem)
    }
}

keywords! {
    /// A conversion.
    CastOp {
        Trunc = "trunc", ZExt = "zext", SExt = "sext",
        FpToUi = "fptoui", FpToSi = "fptosi", UiToFp = "uitofp", SiToFp = "sitofp", FpTrunc = "fptrunc", FpExt = "fpext",
        PtrToInt = "ptrtoint", IntToPtr = "inttoptr", BitCast = "bitcast", AddrSpaceCast = "addrspacecast" (3.4..),
        PtrToAddr = "ptrtoaddr" (22..),
    }
}

keywords! {
    /// A comparison of integers or pointers.
    IntPredicate {
        Eq = "eq", Ne = "ne", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule",
        Sgt = "sgt", Sge = "sge", Slt = "slt", Sle = "sle",
    }
}

keywords! {
    /// A comparison of floating-point numbers.
    FloatPredicate {
        False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole", One = "one", Ord = "ord",
        Uno = "uno", Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule", Une = "une", True = "true",
    }
}

keywords! {
    /// What `atomicrmw` does to memory.
    RmwOp {
        Xchg = "xchg", Add = "add", Sub = "sub", And = "and", Nand = "nand", Or = "or", Xor = "xor",
        Max = "max", Min = "min", UMax = "umax", UMin = "umin",
        FAdd = "fadd" (9..), FSub = "fsub" (9..), FMax = "fmax" (15..), FMin = "fmin" (15..),
        UIncWrap = "uinc_wrap" (16..), UDecWrap = "udec_wrap" (16..),
        USubCond = "usub_cond" (20..), USubSat = "usub_sat" (20..),
        FMaximum = "fmaximum" (21..), FMinimum = "fminimum" (21..),
        FMaximumNum = "fmaximumnum" (23..), FMinimumNum = "fminimumnum" (23..),
    }
}

keywords! {
    /// The ordering of an atomic operation.
    Ordering {
        Unordered = "unordered", Monotonic = "monotonic", Acquire = "acquire", Release = "release",
        AcqRel = "acq_rel", SeqCst = "seq_cst",
    }
}

keywords! {
    /// The kind of a debug record.
    DebugRecord {
        /// `[value, variable, expression]`
        Value = "#dbg_value" (19..),
        /// `[address, variable, expression]`
        Declare = "#dbg_declare" (19..),
        /// `[value, variable, expression]`
        DeclareValue = "#dbg_declare_value" (22..),
        /// `[value, variable, expression, assignment id, address, address expression]`
        Assign = "#dbg_assign" (19..),
        /// `[label]`
        Label = "#dbg_label" (19..),
    }
}

/// An alignment: a power of two, up to 2^32 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Align(core::num::NonZeroU8);

impl Align {
    /// One byte.
    pub const ONE: Self = Self(core::num::NonZeroU8::MIN);

    /// The alignment of `2^log2` bytes.
    #[inline]
    pub fn from_log2(log2: u32) -> Option<Self> {
        (log2 <= 32).then(|| Self(Self::ONE.0.saturating_add(log2 as u8)))
    }

    /// The alignment of `bytes`, if that is a power of two.
    pub fn from_bytes(bytes: u64) -> Option<Self> {
        Self::from_log2(bytes.trailing_zeros()).filter(|_| bytes.is_power_of_two())
    }

    /// The exponent.
    #[inline]
    pub fn log2(self) -> u32 {
        u32::from(self.0.get()) - 1
    }

    /// The alignment in bytes.
    pub fn bytes(self) -> u64 {
        1 << self.log2()
    }
}

/// How an operation synchronises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Atomic {
    /// The ordering.
    pub ordering: Ordering,
    /// The name in `syncscope("..")`, empty for the whole system.
    pub scope: StrId,
}

impl Atomic {
    /// Synchronises with `ordering` within `scope`.
    pub fn new(ordering: Ordering, scope: StrId) -> Self {
        Self { ordering, scope }
    }
}

/// How an operation touches memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Access {
    /// The alignment. Without one, it is the data layout's for the type, or an atomic operation's size.
    pub align: Option<Align>,
    /// `volatile`
    pub volatile: bool,
    /// Present on atomic operations.
    pub atomic: Option<Atomic>,
    /// `elementwise`, on an `atomicrmw` from LLVM 23: each element of the vector is atomic on its own.
    pub elementwise: bool,
}

impl Access {
    /// An access that is neither volatile nor atomic.
    #[inline]
    pub fn new(align: Option<Align>) -> Self {
        Self { align, volatile: false, atomic: None, elementwise: false }
    }
}

/// The immediate parts of `cmpxchg`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CmpXchg {
    /// The access, whose ordering applies on success.
    pub access: Access,
    /// The ordering on failure.
    pub failure: Ordering,
    /// `weak`
    pub weak: bool,
}

impl CmpXchg {
    /// A strong exchange.
    pub fn new(access: Access, failure: Ordering) -> Self {
        Self { access, failure, weak: false }
    }
}

/// The immediate parts of `alloca`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Alloca {
    /// The type of one element.
    pub allocated: TypeId,
    /// The alignment. Without one, it is the data layout's preferred one.
    pub align: Option<Align>,
    /// `inalloca`
    pub inalloca: bool,
    /// `swifterror`
    pub swifterror: bool,
}

impl Alloca {
    /// An ordinary stack slot.
    pub fn new(allocated: TypeId, align: Option<Align>) -> Self {
        Self { allocated, align, inalloca: false, swifterror: false }
    }
}

/// The immediate parts of `getelementptr`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Gep {
    /// The type that the base points to.
    pub source: TypeId,
    /// `inbounds`, `nusw` and `nuw`.
    pub flags: Flags,
    /// In a constant up to release 18: which index is marked `inrange`, from 0.
    pub in_range_index: Option<u16>,
    /// In a constant from release 19: `inrange(lower, upper)`, as [`Ranges`](crate::Ranges).
    pub in_range: Option<WordsId>,
}

impl Gep {
    /// An address computation without `inrange`.
    #[inline]
    pub fn new(source: TypeId, flags: Flags) -> Self {
        Self { source, flags, in_range_index: None, in_range: None }
    }
}
