//! The spellings that the printer and the parser share.

pub(super) mod attrs;
pub(super) mod debug;
pub(super) mod dwarf;
pub(super) mod escape;
pub(super) mod float;
pub(super) mod integer;
pub(super) mod release;

use crate::{BinOp, CastOp, Flags, Op, Sanitizer};

/// The flags of operations, in the order they print. `fast` comes first, as it stands for those after it.
pub(super) const FLAG_WORDS: &[(Flags, &str)] = &[
    (Flags::FAST, "fast"),
    (Flags::REASSOC, "reassoc"),
    (Flags::NNAN, "nnan"),
    (Flags::NINF, "ninf"),
    (Flags::NSZ, "nsz"),
    (Flags::ARCP, "arcp"),
    (Flags::CONTRACT, "contract"),
    (Flags::AFN, "afn"),
    (Flags::INBOUNDS, "inbounds"),
    (Flags::NUSW, "nusw"),
    (Flags::NUW, "nuw"),
    (Flags::NSW, "nsw"),
    (Flags::EXACT, "exact"),
    (Flags::DISJOINT, "disjoint"),
    (Flags::NNEG, "nneg"),
    (Flags::SAMESIGN, "samesign"),
];

/// The flags that an operation takes in the newest release.
pub(super) fn flags_of(op: &Op) -> Flags {
    match op {
        Op::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Shl, _) => Flags::NUW | Flags::NSW,
        Op::Binary(BinOp::UDiv | BinOp::SDiv | BinOp::LShr | BinOp::AShr, _) => Flags::EXACT,
        Op::Binary(BinOp::Or, _) => Flags::DISJOINT,
        Op::Binary(op, _) if op.is_float() => Flags::FAST,
        Op::Cast(CastOp::Trunc, _) => Flags::NUW | Flags::NSW,
        Op::Cast(CastOp::ZExt, _) => Flags::NNEG,
        Op::Cast(CastOp::UiToFp, _) => Flags::NNEG | Flags::FAST,
        Op::Cast(CastOp::FpTrunc | CastOp::FpExt | CastOp::SiToFp, _) => Flags::FAST,
        Op::FNeg(_) | Op::FCmp(..) | Op::Select(_) | Op::Phi(_) | Op::Call(_) => Flags::FAST,
        Op::ICmp(..) => Flags::SAMESIGN,
        Op::Gep(_) => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
        _ => Flags::empty(),
    }
}

pub(super) const SANITIZER_WORDS: &[(Sanitizer, &str)] = &[
    (Sanitizer::NO_ADDRESS, "no_sanitize_address"),
    (Sanitizer::NO_HWADDRESS, "no_sanitize_hwaddress"),
    (Sanitizer::MEMTAG, "sanitize_memtag"),
    (Sanitizer::ADDRESS_DYNINIT, "sanitize_address_dyninit"),
];

/// The value that a table of words gives `word`.
#[inline]
pub(super) fn lookup<T: Copy>(table: &[(T, &str)], word: &[u8]) -> Option<T> {
    table.iter().find(|row| row.1.as_bytes() == word).map(|row| row.0)
}
