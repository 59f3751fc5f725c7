//! How the small enums, flags and numbers of the IR are spelled in records, in both directions.

use core::fmt::Debug;

use bitlathe_ir::{
    Align, AttrKind, BinOp, CastOp, CodeModel, ComdatSelection, DebugRecord, DllStorage, Flags, FloatKind,
    FloatPredicate, IntPredicate, Linkage, Module, Op, Ordering, RmwOp, Slot, TlsModel, Type, UnnamedAddr, Visibility,
};

use crate::codes::{function, ty};
use crate::error::{Result, ensure, error};

/// The values of an enum that records number consecutively.
pub(crate) struct CodeTable<T: 'static> {
    /// What the values are called in messages.
    what: &'static str,
    /// The number of the first row.
    first: u64,
    rows: &'static [T],
    /// For each value's `discriminant`, the first row that holds the value.
    positions: &'static [Option<u8>; 32],
    discriminant: fn(T) -> usize,
}

impl<T: Copy + Debug> CodeTable<T> {
    #[inline]
    pub(crate) fn get(&self, code: u64) -> Option<T> {
        self.rows.get(usize::try_from(code.wrapping_sub(self.first)).ok()?).copied()
    }

    #[inline]
    pub(crate) fn decode(&self, code: u64) -> Result<T> {
        self.get(code).ok_or_else(|| error!(Unknown, "unknown {} {code}", self.what))
    }

    /// Decodes a field in which 0 means none. The table must start at 1.
    #[inline]
    pub(crate) fn decode_optional(&self, code: u64) -> Result<Option<T>> {
        (code != 0).then(|| self.decode(code)).transpose()
    }

    #[inline(always)]
    pub(crate) fn encode(&self, value: T) -> Result<u64> {
        let position = self.positions.get((self.discriminant)(value)).copied().flatten();
        position
            .map(|position| self.first + u64::from(position))
            .ok_or_else(|| error!(Unwritable, "no {} is {value:?}", self.what))
    }

    pub(crate) fn encode_optional(&self, value: Option<T>) -> Result<u64> {
        value.map_or(Ok(0), |value| self.encode(value))
    }
}

const fn first_positions(discriminants: &[usize]) -> [Option<u8>; 32] {
    let (mut positions, mut row) = ([None; 32], discriminants.len());
    while row > 0 {
        row -= 1;
        positions[discriminants[row]] = Some(row as u8);
    }
    positions
}

macro_rules! tables {
    ($($name:ident: $ty:ident, $what:literal, from $first:literal = [$($row:ident),* $(,)?];)*) => {
        $(pub(crate) const $name: CodeTable<$ty> = CodeTable {
            what: $what,
            first: $first,
            rows: &[$($ty::$row),*],
            positions: &first_positions(&[$($ty::$row as usize),*]),
            discriminant: |value| value as usize,
        };)*
    };
}

tables! {
    INT_OPS: BinOp, "integer operation", from 0 = [Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor];
    CASTS: CastOp, "cast", from 0 = [
        Trunc, ZExt, SExt, FpToUi, FpToSi, UiToFp, SiToFp, FpTrunc, FpExt, PtrToInt, IntToPtr, BitCast, AddrSpaceCast,
        PtrToAddr,
    ];
    FLOAT_PREDICATES: FloatPredicate, "comparison", from 0 = [
        False, Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, Ugt, Uge, Ult, Ule, Une, True,
    ];
    INT_PREDICATES: IntPredicate, "comparison", from 32 = [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle];
    RMW_OPS: RmwOp, "atomicrmw operation", from 0 = [
        Xchg, Add, Sub, And, Nand, Or, Xor, Max, Min, UMax, UMin, FAdd, FSub, FMax, FMin, UIncWrap, UDecWrap, USubCond,
        USubSat, FMaximum, FMinimum, FMaximumNum, FMinimumNum,
    ];
    ORDERINGS: Ordering, "atomic ordering", from 1 = [Unordered, Monotonic, Acquire, Release, AcqRel, SeqCst];
    VISIBILITIES: Visibility, "visibility", from 0 = [Default, Hidden, Protected];
    DLL_STORAGES: DllStorage, "DLL storage class", from 1 = [Import, Export];
    TLS_MODELS: TlsModel, "thread-local model", from 1 = [GeneralDynamic, LocalDynamic, InitialExec, LocalExec];
    UNNAMED_ADDRS: UnnamedAddr, "kind of unnamed_addr", from 1 = [Global, Local];
    CODE_MODELS: CodeModel, "code model", from 1 = [Tiny, Small, Kernel, Medium, Large];
    COMDAT_SELECTIONS: ComdatSelection, "comdat selection", from 1 = [Any, ExactMatch, Largest, NoDeduplicate, SameSize];
    // The weak and linkonce linkages have an old and a new number: see `implies_comdat`. The other repeated rows are
    // linkages that LLVM has retired, each given as the linkage that its reader turns it into.
    LINKAGES: Linkage, "linkage", from 0 = [
        External, Weak, Appending, Internal, LinkOnce, External, External, ExternWeak, Common, Private, WeakOdr,
        LinkOnceOdr, AvailableExternally, Private, Private, External, Weak, WeakOdr, LinkOnce, LinkOnceOdr,
    ];
    LINKAGES_WITHOUT_COMDAT: Linkage, "linkage", from 16 = [Weak, WeakOdr, LinkOnce, LinkOnceOdr];
}

/// Whether this is an old number of a weak or linkonce linkage. If a global's record has no field for a comdat, such a
/// linkage puts the global in a comdat of its own name.
pub(crate) fn implies_comdat(linkage: u64) -> bool {
    matches!(linkage, 1 | 4 | 10 | 11)
}

/// Up to release 3.4, DLL storage is a linkage.
pub(crate) const DLL_LINKAGES: CodeTable<DllStorage> = CodeTable { first: 5, ..DLL_STORAGES };

/// The types whose record has no operands.
pub(crate) const PLAIN_TYPES: [(u32, Type<'static>); 13] = [
    (ty::VOID, Type::Void),
    (ty::FLOAT, Type::Float(FloatKind::Float)),
    (ty::DOUBLE, Type::Float(FloatKind::Double)),
    (ty::LABEL, Type::Label),
    (ty::HALF, Type::Float(FloatKind::Half)),
    (ty::X86_FP80, Type::Float(FloatKind::X86Fp80)),
    (ty::FP128, Type::Float(FloatKind::Fp128)),
    (ty::PPC_FP128, Type::Float(FloatKind::PpcFp128)),
    (ty::METADATA, Type::Metadata),
    (ty::X86_MMX, Type::X86Mmx),
    (ty::TOKEN, Type::Token),
    (ty::BFLOAT, Type::Float(FloatKind::BFloat)),
    (ty::X86_AMX, Type::X86Amx),
];

pub(crate) const DEBUG_RECORDS: [(u32, DebugRecord); 6] = [
    (function::DEBUG_VALUE, DebugRecord::Value),
    (function::DEBUG_DECLARE, DebugRecord::Declare),
    (function::DEBUG_ASSIGN, DebugRecord::Assign),
    (function::DEBUG_PLAIN_VALUE, DebugRecord::Value),
    (function::DEBUG_LABEL, DebugRecord::Label),
    (function::DEBUG_DECLARE_VALUE, DebugRecord::DeclareValue),
];

/// Floating-point operations share their numbers with integer ones; the operands' type tells them apart.
#[inline]
pub(crate) fn decode_binary(code: u64, is_float: bool) -> Result<BinOp> {
    match INT_OPS.decode(code)? {
        op if !is_float => Ok(op),
        BinOp::Add => Ok(BinOp::FAdd),
        BinOp::Sub => Ok(BinOp::FSub),
        BinOp::Mul => Ok(BinOp::FMul),
        BinOp::SDiv => Ok(BinOp::FDiv),
        BinOp::SRem => Ok(BinOp::FRem),
        op => Err(error!(Malformed, "{op} is applied to floating-point values")),
    }
}

#[inline]
pub(crate) fn encode_binary(op: BinOp) -> Result<u64> {
    INT_OPS.encode(match op {
        BinOp::FAdd => BinOp::Add,
        BinOp::FSub => BinOp::Sub,
        BinOp::FMul => BinOp::Mul,
        BinOp::FDiv => BinOp::SDiv,
        BinOp::FRem => BinOp::SRem,
        op => op,
    })
}

#[inline]
pub(crate) fn decode_compare(predicate: u64) -> Result<Op> {
    Ok(match predicate < INT_PREDICATES.first {
        true => Op::FCmp(FLOAT_PREDICATES.decode(predicate)?, Flags::empty()),
        false => Op::ICmp(INT_PREDICATES.decode(predicate)?, Flags::empty()),
    })
}

/// The flags that an operation can have in any release.
///
/// Except for the sets named below, they are neighbours in [`Flags`] and have the order of the bits in the record, so a
/// shift converts between the two.
#[inline(always)]
fn possible_flags(op: &Op) -> Flags {
    match op {
        Op::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Shl, _) | Op::Cast(CastOp::Trunc, _) => {
            Flags::NUW | Flags::NSW
        }
        Op::Binary(BinOp::UDiv | BinOp::SDiv | BinOp::LShr | BinOp::AShr, _) => Flags::EXACT,
        Op::Binary(BinOp::Or, _) => Flags::DISJOINT,
        Op::Binary(op, _) if op.is_float() => Flags::FAST,
        Op::Cast(CastOp::ZExt, _) => Flags::NNEG,
        Op::Cast(CastOp::UiToFp, _) => UITOFP_FLAGS,
        Op::Cast(CastOp::FpTrunc | CastOp::FpExt | CastOp::SiToFp, _) => Flags::FAST,
        Op::ICmp(..) => Flags::SAMESIGN,
        Op::Gep(_) => GEP_FLAGS,
        Op::FNeg(_) | Op::FCmp(..) | Op::Select(_) | Op::Phi(_) | Op::Call(_) => Flags::FAST,
        _ => Flags::empty(),
    }
}

/// A `getelementptr` record has `inbounds` in bit 0, `nusw` in bit 1 and `nuw` in bit 2.
const GEP_FLAGS: Flags = Flags::INBOUNDS.union(Flags::NUSW).union(Flags::NUW);
const GEP_SHIFT: u32 = Flags::INBOUNDS.to_bits().trailing_zeros();
/// A `uitofp` record has `nneg` in bit 0. From release 23 the fast-math flags follow, one bit higher than elsewhere.
const UITOFP_FLAGS: Flags = Flags::NNEG.union(Flags::FAST);
/// In a record the fast-math flags start at bit 1. Up to release 5, bit 0 stands for all of them.
const FAST_SHIFT: u32 = Flags::FAST.to_bits().trailing_zeros() - 1;

/// `op` with the flags that `bits` encodes for it.
#[inline(always)]
pub(crate) fn decode_flags(op: Op, bits: u64) -> Result<Op> {
    if bits == 0 {
        return Ok(op);
    }
    let possible = possible_flags(&op);
    let known = possible.to_bits().count_ones() + u32::from(possible.contains(Flags::FAST));
    ensure!(bits >> known == 0, Unknown, "unknown flags {bits:#x} on {}", op.mnemonic());
    Ok(op.with_flags(match possible {
        Flags::FAST => decode_fast_math(bits),
        UITOFP_FLAGS if bits & 1 != 0 => Flags::NNEG | decode_fast_math(bits >> 1),
        UITOFP_FLAGS => decode_fast_math(bits >> 1),
        // `inbounds` implies `nusw`, which is then left clear.
        GEP_FLAGS => Flags::from_bits_truncate((bits & 3 & !(bits << 1)) << GEP_SHIFT | bits >> 2),
        _ => Flags::from_bits_truncate(bits << possible.to_bits().trailing_zeros()),
    }))
}

#[inline(always)]
fn decode_fast_math(bits: u64) -> Flags {
    if bits & 1 != 0 { Flags::FAST } else { Flags::from_bits_truncate(bits << FAST_SHIFT) }
}

/// The flags operand of `op`. With `split_fast`, `fast` is written as its seven parts, and otherwise as bit 0.
#[inline(always)]
pub(crate) fn encode_flags(op: &Op, split_fast: bool) -> Result<u64> {
    let flags = op.flags();
    if flags.is_empty() {
        return Ok(0);
    }
    let (possible, bits) = (possible_flags(op), flags.to_bits());
    ensure!(possible.contains(flags), Unwritable, "{} cannot have {:?}", op.mnemonic(), flags - possible);
    Ok(match possible {
        Flags::FAST if flags == Flags::FAST && !split_fast => 0b1_1111,
        Flags::FAST => bits >> FAST_SHIFT,
        UITOFP_FLAGS => (flags & Flags::FAST).to_bits() >> FAST_SHIFT << 1 | u64::from(flags.contains(Flags::NNEG)),
        GEP_FLAGS => bits >> GEP_SHIFT | (bits & Flags::NUW.to_bits()) << 2,
        _ => bits >> possible.to_bits().trailing_zeros(),
    })
}

/// The data layout's address spaces for functions and for `alloca`, which apply where a record names none.
///
/// Only the two items that give them are parsed, since a whole layout takes a twentieth of a small link. A space is 0 if
/// its item is malformed. The verifier reports such a layout.
pub(crate) fn implied_address_spaces(module: &Module) -> (u32, u32) {
    let (mut program, mut alloca) = (0, 0);
    for item in module.header().data_layout.split(|&byte| byte == b'-') {
        let (space, digits) = match item {
            [b'P', digits @ ..] => (&mut program, digits),
            [b'A', digits @ ..] => (&mut alloca, digits),
            _ => continue,
        };
        let number = str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok());
        *space = number.filter(|&number| number <= Type::MAX_ADDRESS_SPACE).unwrap_or(0);
    }
    (program, alloca)
}

/// An alignment is stored as its exponent plus one, with 0 for none.
#[inline]
pub(crate) fn decode_align(word: u64) -> Result<Option<Align>> {
    let Some(log2) = word.checked_sub(1) else { return Ok(None) };
    let align = u32::try_from(log2).ok().and_then(Align::from_log2);
    align.map(Some).ok_or_else(|| error!(Malformed, "an alignment of 2^{log2} is too large"))
}

#[inline]
pub(crate) fn encode_align(align: Option<Align>) -> u64 {
    align.map_or(0, |align| u64::from(align.log2()) + 1)
}

/// A signed number is stored as its magnitude, with the sign in bit 0. Minus zero stands for `i64::MIN`.
#[inline]
pub(crate) fn decode_signed(word: u64) -> i64 {
    match word {
        1 => i64::MIN,
        _ if word & 1 == 0 => (word >> 1) as i64,
        _ => -((word >> 1) as i64),
    }
}

#[inline]
pub(crate) fn encode_signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

/// Encodes an integer of up to 64 `bits`, which is first sign-extended to 64.
#[inline]
pub(crate) fn encode_int(value: u64, bits: u32) -> u64 {
    let unused = 64 - bits.clamp(1, 64);
    encode_signed((value << unused) as i64 >> unused)
}

/// What a group of attributes applies to: all ones for the function, 0 for its result, and from 1 its parameters.
pub(crate) fn decode_slot(word: u64) -> Result<Slot> {
    Ok(match u32::try_from(word).map_err(|_| error!(Malformed, "attributes are given for parameter {word}"))? {
        u32::MAX => Slot::Function,
        0 => Slot::Return,
        position => Slot::Param(position - 1),
    })
}

pub(crate) fn encode_slot(slot: Slot) -> u64 {
    match slot {
        Slot::Function => u32::MAX.into(),
        Slot::Return => 0,
        Slot::Param(position) => u64::from(position) + 1,
    }
}

/// Release 3.2 keeps the attributes of a slot in one word.
pub(crate) mod attribute_mask {
    use super::AttrKind as K;

    /// The alignment in bytes.
    pub(crate) const ALIGN: u64 = 0xffff << 16;
    /// The stack alignment, as its exponent plus one.
    pub(crate) const ALIGN_STACK: u64 = 7 << 37;

    /// The bit of each flag.
    #[rustfmt::skip]
    pub(crate) const FLAGS: [(u32, K); 33] = [
        (0, K::ZEROEXT), (1, K::SIGNEXT), (2, K::NORETURN), (3, K::INREG), (4, K::SRET), (5, K::NOUNWIND),
        (6, K::NOALIAS), (7, K::BYVAL), (8, K::NEST), (9, K::READNONE), (10, K::READONLY), (11, K::NOINLINE),
        (12, K::ALWAYSINLINE), (13, K::OPTSIZE), (14, K::SSP), (15, K::SSPREQ), (32, K::NOCAPTURE), (33, K::NOREDZONE),
        (34, K::NOIMPLICITFLOAT), (35, K::NAKED), (36, K::INLINEHINT), (40, K::RETURNS_TWICE), (41, K::UWTABLE),
        (42, K::NONLAZYBIND), (43, K::SANITIZE_ADDRESS), (44, K::MINSIZE), (45, K::NODUPLICATE), (46, K::SSPSTRONG),
        (47, K::SANITIZE_THREAD), (48, K::SANITIZE_MEMORY), (49, K::NOBUILTIN), (50, K::RETURNED), (51, K::COLD),
    ];
}
