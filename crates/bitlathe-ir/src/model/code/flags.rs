//! The flags of an operation, such as `nsw` and `fast`.

use core::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// The promises that an operation makes about its operands. Join them with `|`.
// The word is private, so that it can widen when LLVM outgrows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(Bits);

macro_rules! flags {
    ($($(#[$doc:meta])* $name:ident = $bits:expr,)*) => {
        bitflags::bitflags! {
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            struct Bits: u16 { $(const $name = $bits;)* }
        }

        impl Flags {
            $($(#[$doc])* pub const $name: Self = Self(Bits::$name);)*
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

impl Flags {
    /// No flags.
    #[inline]
    pub const fn empty() -> Self {
        Self(Bits::empty())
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

    #[doc(hidden)]
    #[inline]
    pub const fn bits(self) -> u16 {
        self.0.bits()
    }

    #[doc(hidden)]
    #[inline]
    pub const fn from_bits_retain(bits: u16) -> Self {
        Self(Bits::from_bits_retain(bits))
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
