//! The keywords that pick one operation out of a family: which arithmetic, which cast, which comparison.

use crate::model::storage::keyword::{dated_keywords, keywords};

dated_keywords! {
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

dated_keywords! {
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

dated_keywords! {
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

dated_keywords! {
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

impl DebugRecord {
    /// The record that replaces calls of the intrinsic with this name, and has their arguments as its operands.
    ///
    /// There is none for `llvm.dbg.addr`, which was removed before there were records.
    ///
    /// ```
    /// use bitlathe_ir::DebugRecord;
    ///
    /// assert_eq!(DebugRecord::of_intrinsic(b"llvm.dbg.label"), Some(DebugRecord::Label));
    /// assert_eq!(DebugRecord::Label.operand_count(), 1);
    /// ```
    #[inline]
    pub fn of_intrinsic(name: &[u8]) -> Option<Self> {
        match name.strip_prefix(b"llvm.dbg.")? {
            b"value" => Some(Self::Value),
            b"declare" => Some(Self::Declare),
            b"assign" => Some(Self::Assign),
            b"label" => Some(Self::Label),
            _ => None,
        }
    }

    /// How many operands such a record has, not counting its location.
    pub fn operand_count(self) -> usize {
        match self {
            Self::Label => 1,
            Self::Value | Self::Declare | Self::DeclareValue => 3,
            Self::Assign => 6,
        }
    }
}
