//! The flags of an operation, such as `nsw` and `fast`.

use core::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::ReleaseRange;
use crate::model::release::range::releases;

/// The promises that an operation makes about its operands. Join them with `|`.
// The integer that holds the bits is private, so that it can be widened when LLVM adds more flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(FlagBits);

macro_rules! flags {
    ($($(#[$doc:meta])* $name:ident = $bits:expr,)*) => {
        bitflags::bitflags! {
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            struct FlagBits: u16 { $(const $name = $bits;)* }
        }

        impl Flags {
            $($(#[$doc])* pub const $name: Self = Self(FlagBits::$name);)*
        }
    };
}

flags! {
    /// `nuw`
    NUW = 1 << 0,
    /// `nsw`
    NSW = 1 << 1,
    /// `exact`
    EXACT = 1 << 2,
    /// `disjoint`
    DISJOINT = 1 << 3,
    /// `nneg`
    NNEG = 1 << 4,
    /// `samesign`
    SAMESIGN = 1 << 5,
    /// `inbounds`. It implies `nusw`, and `NUSW` is then left clear.
    INBOUNDS = 1 << 6,
    /// `nusw`
    NUSW = 1 << 7,
    /// `nnan`
    NNAN = 1 << 9,
    /// `ninf`
    NINF = 1 << 10,
    /// `nsz`
    NSZ = 1 << 11,
    /// `arcp`
    ARCP = 1 << 12,
    /// `contract`
    CONTRACT = 1 << 13,
    /// `afn`
    AFN = 1 << 14,
    /// `reassoc`
    REASSOC = 1 << 15,
    /// `fast`: all the floating-point flags.
    FAST = 0x7f << 9,
}

/// In the order that they print. `fast` comes first, because it stands for the seven after it.
#[rustfmt::skip]
const KEYWORDS: [(Flags, &str); 16] = [
    (Flags::FAST, "fast"), (Flags::REASSOC, "reassoc"), (Flags::NNAN, "nnan"), (Flags::NINF, "ninf"),
    (Flags::NSZ, "nsz"), (Flags::ARCP, "arcp"), (Flags::CONTRACT, "contract"), (Flags::AFN, "afn"),
    (Flags::INBOUNDS, "inbounds"), (Flags::NUSW, "nusw"), (Flags::NUW, "nuw"), (Flags::NSW, "nsw"),
    (Flags::EXACT, "exact"), (Flags::DISJOINT, "disjoint"), (Flags::NNEG, "nneg"), (Flags::SAMESIGN, "samesign"),
];

impl Flags {
    /// No flags.
    #[inline]
    pub const fn empty() -> Self {
        Self(FlagBits::empty())
    }

    /// Whether no flag is set.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// Whether all of `flags` are set.
    #[inline]
    pub const fn contains(self, flags: Self) -> bool {
        self.0.contains(flags.0)
    }

    /// Whether any of `flags` is set.
    #[inline]
    pub const fn intersects(self, flags: Self) -> bool {
        self.0.intersects(flags.0)
    }

    /// Each flag that is set.
    pub fn iter(self) -> impl Iterator<Item = Self> {
        self.0.iter().map(Self)
    }

    /// `self | flags`, for constants.
    #[inline]
    #[must_use]
    pub const fn union(self, flags: Self) -> Self {
        Self(self.0.union(flags.0))
    }

    /// The words that spell these flags in IR text, in the order that they print, each with the flags it stands for.
    pub fn keywords(self) -> impl Iterator<Item = (Self, &'static str)> {
        let (mut rest, mut keywords) = (self, KEYWORDS.iter());
        core::iter::from_fn(move || {
            if rest.is_empty() {
                return None;
            }
            keywords.find(|&&(flags, _)| rest.contains(flags)).copied().inspect(|&(flags, _)| rest = rest - flags)
        })
    }

    /// The flags that IR text spells `word`.
    #[inline]
    pub fn from_keyword(word: impl AsRef<[u8]>) -> Option<Self> {
        KEYWORDS.iter().find(|(_, own)| own.as_bytes() == word.as_ref()).map(|&(flags, _)| flags)
    }

    /// The releases that can spell this set of flags at all. [`Op::flag_releases`](crate::Op::flag_releases) narrows
    /// that down to one operation.
    #[inline]
    pub fn releases(self) -> ReleaseRange {
        match self {
            // `fast` existed before `contract`, `afn` and `reassoc` could be written on their own.
            _ if self.contains(Self::FAST) => releases!(),
            _ if self.intersects(Self::REASSOC.union(Self::AFN)) => releases!(6..),
            _ if self.contains(Self::CONTRACT) => releases!(5..),
            _ => releases!(),
        }
    }

    /// The flags as a number, with one bit for each. Which bit a flag has may change between versions of this crate,
    /// so take that from the constants.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        self.0.bits() as u64
    }

    /// The reverse of [`to_bits`](Self::to_bits). Bits that stand for no flag are dropped.
    #[inline]
    pub const fn from_bits_truncate(bits: u64) -> Self {
        Self(FlagBits::from_bits_truncate(bits as u16))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Flags {
            type Output = Self;

            #[inline]
            fn $method(self, flags: Self) -> Self {
                Self(self.0.$method(flags.0))
            }
        }
    )*};
}

operators!(BitOr bitor, BitAnd bitand, Sub sub);

impl BitOrAssign for Flags {
    #[inline]
    fn bitor_assign(&mut self, flags: Self) {
        self.0 |= flags.0;
    }
}
